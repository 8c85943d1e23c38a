#error "<hip/hip_ext_ocp.h> exists only on the amd platform; put its use under #ifdef __HIP_PLATFORM_AMD__"
