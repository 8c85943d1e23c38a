//! Safe functions over tuned HIP kernels.
