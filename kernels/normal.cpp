#include "normal.hpp"

using namespace hip_kernels;
