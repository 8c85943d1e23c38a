/// Prints a line for each thread.
fn hello();
