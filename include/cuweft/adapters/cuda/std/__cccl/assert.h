// With NDEBUG, CCCL's header of this name declares __assert_fail as one function for host and
// device. Clang has one for each, so the declaration is made the host's.
#pragma once
#pragma clang system_header

#include <cuda/std/__cccl/execution_space.h>
// What it includes must see the macro unchanged.
#include <cuda/std/__cccl/attributes.h>
#include <cuda/std/__cccl/builtin.h>
#include <nv/target>

#pragma push_macro("_CCCL_HOST_DEVICE")
#undef _CCCL_HOST_DEVICE
#define _CCCL_HOST_DEVICE
#include_next <cuda/std/__cccl/assert.h>
#pragma pop_macro("_CCCL_HOST_DEVICE")
