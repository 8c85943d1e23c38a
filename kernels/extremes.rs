// extremes.cpp exports its reductions by name, for src/reduction/built_in.rs.
