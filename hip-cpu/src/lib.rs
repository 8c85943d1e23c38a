//! The HIP C API on the CPU, as a strict stand-in for a GPU.
