#error "<hip/hip_fp8.h> exists only on the amd platform; put its use under #ifdef __HIP_PLATFORM_AMD__"
