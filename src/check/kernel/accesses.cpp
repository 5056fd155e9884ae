#include "check/kernel/accesses.h"

namespace cuweft::check {

AccessChecker::AccessChecker(GridChecker &grid, Ordering &ordering)
    : filters_(grid.kernel().sites.size()), patterns_(filters_.size()), races_(grid, ordering),
      reporter(grid, ordering), global(grid, reporter, races_, filters_),
      shared(grid, reporter, races_, filters_), local(grid, reporter),
      memo(grid, shared, races_, [this, &sites = grid.kernel().sites](const abi::Event &event) {
        check(event, sites[event.site], event.warp);
      }) {}

void AccessChecker::start() {
  global.start();
  shared.start();
  memo.startBlock();
}

void AccessChecker::syncBlock(unsigned block) {
  shared.syncBlock(block);
  memo.startStretch();
}

} // namespace cuweft::check
