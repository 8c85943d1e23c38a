#error "<hip/hip_fp4.h> exists only on the amd platform; put its use under #ifdef __HIP_PLATFORM_AMD__"
