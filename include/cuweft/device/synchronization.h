// Barriers, fences, and other control over a thread's progress. __syncthreads is Clang's own.
#pragma once

#include "common.h"

__CUWEFT_INTRINSIC int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
__CUWEFT_INTRINSIC int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
__CUWEFT_INTRINSIC int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }
__CUWEFT_INTRINSIC void __syncwarp(unsigned mask = 0xffffffff) { __nvvm_bar_warp_sync(mask); }
__CUWEFT_INTRINSIC void __barrier_sync(unsigned id) { __nvvm_barrier_sync(id); }
__CUWEFT_INTRINSIC void __barrier_sync_count(unsigned id, unsigned threads) {
  __nvvm_barrier_sync_cnt(id, threads);
}

__CUWEFT_INTRINSIC void __threadfence_block() { __nvvm_membar_cta(); }
__CUWEFT_INTRINSIC void __threadfence() { __nvvm_membar_gl(); }
__CUWEFT_INTRINSIC void __threadfence_system() { __nvvm_membar_sys(); }

#if __CUWEFT_ARCH_AT_LEAST(900)
__CUWEFT_INTRINSIC void __threadfence_cluster() { __nvvm_fence_sc_cluster(); }
__CUWEFT_INTRINSIC void __cluster_barrier_arrive() { __nvvm_barrier_cluster_arrive(); }
__CUWEFT_INTRINSIC void __cluster_barrier_arrive_relaxed() {
  __nvvm_barrier_cluster_arrive_relaxed();
}
__CUWEFT_INTRINSIC void __cluster_barrier_wait() { __nvvm_barrier_cluster_wait(); }
#endif

#if __CUWEFT_ARCH_AT_LEAST(700)
__CUWEFT_INTRINSIC void __nanosleep(unsigned nanoseconds) { __nvvm_nanosleep(nanoseconds); }
#endif

/* For a kernel that may start before the one ahead of it in its stream has ended. */
__CUWEFT_INTRINSIC void cudaGridDependencySynchronize() {
  asm volatile("griddepcontrol.wait;" ::: "memory");
}
__CUWEFT_INTRINSIC void cudaTriggerProgrammaticLaunchCompletion() {
  asm volatile("griddepcontrol.launch_dependents;");
}

__CUWEFT_INTRINSIC __attribute__((noreturn)) void __trap() { __builtin_trap(); }
__CUWEFT_INTRINSIC void __brkpt(int = 0) { __builtin_debugtrap(); }
#define __prof_trigger(counter) __asm__ volatile("pmevent %0;" : : "n"(counter))
