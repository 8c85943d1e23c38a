//! Raw bindings to the HIP runtime of ROCm and Hygon DTK.
