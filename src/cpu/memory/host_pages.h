// The pages of the host's ordinary memory that programs have registered, and kernels may so reach.
#pragma once

#include "abi/host_pages.h"

namespace cuweft::cpu {

// While it lives, kernels of all devices reach the pages that these bytes touch, as on a GPU.
class OpenHostPages {
public:
  // Throws std::bad_alloc.
  OpenHostPages(uint64_t start, uint64_t bytes, bool isWritable);
  OpenHostPages(const OpenHostPages &) = delete;
  ~OpenHostPages();

private:
  uint64_t firstPage_, endPage_;
  uint32_t access_;
};

// Has no entries while no page is open.
abi::HostPageTable hostPageTable();

} // namespace cuweft::cpu
