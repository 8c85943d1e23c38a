// Fills and `add`. library.rs declares them, and lists the types to compile.
#include "arithmetic.hpp"
#include "random.hpp"

using namespace hip_kernels;
