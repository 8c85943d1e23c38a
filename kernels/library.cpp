// Fills and `add`. library.rs declares them, and lists the types to compile.
#include "elementwise.hpp"

using namespace hip_kernels;
