/// Prints a line for each thread. It touches no memory, so any launch is safe.
safe fn hello();
