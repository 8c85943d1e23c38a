#error "<hip/hip_gl_interop.h> exists only on the amd platform; put its use under #ifdef __HIP_PLATFORM_AMD__"
