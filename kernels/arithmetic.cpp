#include "arithmetic.hpp"

using namespace hip_kernels;
