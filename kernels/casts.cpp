#include "casts.hpp"

using namespace hip_kernels;
