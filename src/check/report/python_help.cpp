#include "check/report/python_help.h"

#include <algorithm>

namespace cuweft::check {
namespace {

struct Advice {
  Language language;
  Kind kind;
  std::string_view inMessage, help;
};

// The first row that fits counts.
constexpr Advice kAdvice[] = {
    {Language::Triton, Kind::OutOfBounds, "",
     "a block may reach past the end of its tensor: give tl.load and tl.store a mask, such as "
     "mask=offsets < n, and check the strides"},
    {Language::Triton, Kind::InvalidPointer, "",
     "check the offsets and the mask, and that every tensor is on the device"},
    {Language::Triton, Kind::Race, "by different blocks",
     "programs run at the same time: use tl.atomic_add or its like, or let each program write "
     "elements of its own"},
    {Language::Triton, Kind::Race, "nothing orders this",
     "a program's elements are shared among threads: put tl.debug_barrier() between the two, and "
     "check that no offset occurs twice"},
    {Language::Numba, Kind::OutOfBounds, "",
     "a grid is often larger than its array: test the index first, as in `if i < array.size:`"},
    {Language::Numba, Kind::Uninitialized, "local memory",
     "cuda.local.array starts with any values: set each element before it is read"},
    {Language::Numba, Kind::Race, "by different blocks",
     "cuda.syncthreads() does not reach other blocks: use cuda.atomic.add or its like, write to a "
     "second array, or split the kernel in two"},
    {Language::Python, Kind::Uninitialized, "a device allocation",
     "empty() and device_array() do not clear memory: use zeros(), or check that the kernel's grid "
     "covers the whole array"},
    {Language::Python, Kind::UseAfterFree, "",
     "memory is freed with the last reference to its array: keep one until the work is done, and "
     "tell PyTorch of other streams with record_stream()"},
    {Language::Python, Kind::Race, "may still be using it",
     "launches and asynchronous copies return at once: first call synchronize()"},
    {Language::Python, Kind::Race, "both touch",
     "put both in one stream, or make one stream wait for the other with an event"},
};

constexpr std::pair<std::string_view, std::string_view> kNumbaWords[] = {
    {"__syncthreads()", "cuda.syncthreads()"},
    {"__syncwarp()", "cuda.syncwarp()"},
    {"__threadfence()", "cuda.threadfence()"},
    {"__activemask()", "cuda.activemask()"},
    {", even with volatile", ""}};

} // namespace

void adviseInUsersLanguage(Finding &finding) {
  const auto isIn = [&](Language language) {
    return std::ranges::count(finding.locations, language, &Location::language) > 0;
  };
  const auto *advice = std::ranges::find_if(kAdvice, [&](const Advice &row) {
    return row.kind == finding.kind && isIn(row.language) && !finding.isNote &&
           finding.message.find(row.inMessage) != std::string::npos;
  });
  if (advice != std::end(kAdvice)) finding.help = advice->help;
  if (!isIn(Language::Numba)) return;
  for (const auto [cuda, numba] : kNumbaWords)
    for (size_t at = 0; (at = finding.help.find(cuda)) != std::string::npos;)
      finding.help.replace(at, cuda.size(), numba);
}

} // namespace cuweft::check
