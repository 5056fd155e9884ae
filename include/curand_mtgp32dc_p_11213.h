/* The parameters of cuRAND's MTGP32. All states have the same set here, and differ by their seeds.
 */
#pragma once

#include "cuweft/random/mtgp.h"

namespace __cuweft {
namespace random {

inline mtgp32_kernel_params_t &mtgpSets() {
  static mtgp32_kernel_params_t all = [] {
    mtgp32_kernel_params_t filled;
    for (mtgp32_params_fast_t &set : filled.sets) set = mtgpParameters();
    return filled;
  }();
  return all;
}

} // namespace random
} // namespace __cuweft

#define mtgp32dc_params_fast_11213 (::__cuweft::random::mtgpSets().sets)
static const int mtgpdc_params_11213_num = CURAND_NUM_MTGP32_PARAMS;
