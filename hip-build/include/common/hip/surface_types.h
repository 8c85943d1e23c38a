#error "<hip/surface_types.h> exists only on the amd platform; put its use under #ifdef __HIP_PLATFORM_AMD__"
