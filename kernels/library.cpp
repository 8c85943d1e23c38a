// The kernels of hip-kernels. library.rs declares them, and lists the types to compile.
#include "column_sums.hpp"
#include "elementwise.hpp"
#include "row_sums.hpp"

using namespace hip_kernels;
