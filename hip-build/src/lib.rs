//! Finds the HIP toolkit and compiles kernels from a build script.
