// The macros by which source tells cards apart, and device code from host code. They are a DCU's.
// hip-build's src/cpu/preprocess.rs tries the other settings to learn what a source makes of them.
#pragma once

#ifdef HIP_CPU_FORBID_MACROS
#pragma GCC poison __GFX9__ __AMDGCN_WAVEFRONT_SIZE __AMDGCN_WAVEFRONT_SIZE__
#pragma GCC poison __HIP_DEVICE_COMPILE__ __HIP_PLATFORM_AMD__
#else

#ifdef HIP_CPU_AS_NARROW
#define __AMDGCN_WAVEFRONT_SIZE 32
#else
#define __AMDGCN_WAVEFRONT_SIZE 64
#define __GFX9__ 1
#endif
#define __AMDGCN_WAVEFRONT_SIZE__ __AMDGCN_WAVEFRONT_SIZE

#ifndef HIP_CPU_AS_HOST
#define __HIP_DEVICE_COMPILE__ 1
#endif

// A source that names this platform has chosen for it, and so fails this setting.
#ifdef HIP_CPU_AS_AMD
#define __HIP_PLATFORM_AMD__ 1
#undef __HIP_PLATFORM_CPU__
#pragma GCC poison __HIP_PLATFORM_CPU__
#endif

#endif
