//! A safe HIP runtime for Hygon DCU and AMD GPUs.
