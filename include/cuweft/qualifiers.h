/* CUDA's qualifiers. Outside a CUDA source, those that say where code and data live mean nothing.
 */
#pragma once

/* Without this mark, Thrust 1.x undefines the qualifiers. */
#define __HOST_DEFINES_H__

#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __no_return__ __attribute__((noreturn))
#define __nv_pure__ __attribute__((pure))
#define __device_builtin__
#define __cudart_builtin__

#define CUDARTAPI
#define CUDARTAPI_CDECL
#define CUDART_CB

#if defined(__CUDA__)

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __inline_hint__ __inline__
#define __device_builtin_texture_type__ __attribute__((device_builtin_texture_type))
#define __device_builtin_surface_type__ __attribute__((device_builtin_surface_type))

/* Clang has no counterpart of these three, so a pass of the compiler driver reads them. */
#define __managed__ __attribute__((device, section("cuweft.managed")))
#define __maxnreg__(registers) __attribute__((annotate("cuweft.maxnreg", registers)))
/* It has up to three arguments: the sizes that are left out are 1. */
#undef __cluster_dims__
#define __cluster_dims__(...) __attribute__((annotate("cuweft.cluster_dims", ##__VA_ARGS__)))

#else

#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#define __shared__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(registers)
#define __cluster_dims__(...)
#define __inline_hint__
#define __device_builtin_texture_type__
#define __device_builtin_surface_type__

#endif

/* For the small functions of our headers. Without debug information of their own, their
 * instructions get the caller's line. */
#if defined(__CUDA__)
#define __CUWEFT_HOST_DEVICE static __inline__ __attribute__((host, device, always_inline, nodebug))
#else
#define __CUWEFT_HOST_DEVICE static __inline__
#endif

/* The same for members, operators and templates, which cannot or need not be static. */
#if defined(__CUDA__)
#define __CUWEFT_DEVICE_INLINE __inline__ __attribute__((device, always_inline, nodebug))
#define __CUWEFT_HOST_DEVICE_INLINE __inline__ __attribute__((host, device, always_inline, nodebug))
#else
#define __CUWEFT_HOST_DEVICE_INLINE __inline__
#endif
