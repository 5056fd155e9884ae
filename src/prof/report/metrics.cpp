#include "prof/report/metrics.h"

#include "command/error.h"
#include "prof/report/findings.h"

namespace cuweft::prof {
namespace {

double efficiencyOf(const KernelProfile &kernel, AccessProfile::Action action) {
  uint64_t ideal = 0, cost = 0;
  for (const AccessProfile &access : kernel.accesses)
    if (!access.kind.isShared && access.kind.action == action)
      ideal += access.idealCost, cost += access.cost;
  return 100 * ratio(ideal, cost);
}

// Between 0 and 1. A small grid leaves room unused on the multiprocessors that it reaches.
double achievedOccupancy(const LaunchShape &shape) {
  const cpu::Occupancy occupancy = occupancyOf(shape);
  const uint64_t blocks = divideRoundingUp(shape.grid.volume(), cpu::kH100Multiprocessors);
  return ratio(std::min(blocks, occupancy.blocks()) * occupancy.blockWarps, cpu::Occupancy::kWarps);
}

} // namespace

#define ROW(name, unit, value)                                                                     \
  {name, unit, []([[maybe_unused]] const KernelProfile &k, [[maybe_unused]] const Counters &c) {   \
     using enum Metric;                                                                            \
     return double(value);                                                                         \
   }}

const Metrics &basicMetrics() {
  static const Metrics metrics = {
#define METRIC(name, text) ROW(text, "", c[name]),
#include "prof/data/metrics.def"
      ROW("launch__grid_dim_x", "", k.shape.grid.x),
      ROW("launch__grid_dim_y", "", k.shape.grid.y),
      ROW("launch__grid_dim_z", "", k.shape.grid.z),
      ROW("launch__block_dim_x", "", k.shape.block.x),
      ROW("launch__block_dim_y", "", k.shape.block.y),
      ROW("launch__block_dim_z", "", k.shape.block.z),
      ROW("launch__shared_mem_per_block_static", "byte/block", k.shape.staticSharedBytes),
      ROW("launch__shared_mem_per_block_dynamic", "byte/block", k.shape.dynamicSharedBytes),
      ROW("launch__registers_per_thread", "register/thread", k.shape.registers),
      ROW("sm__maximum_warps_per_active_cycle_pct", "%", occupancyOf(k.shape).percent())};
  return metrics;
}

const Metrics &allMetrics() {
  static const Metrics all = [] {
    Metrics metrics = {
        ROW("gpu__time_duration.sum", "ns", uint64_t(k.predictedNanoseconds)),
        ROW("dram__bytes.sum", "byte", uint64_t(k.dramBytes)),
        ROW("launch__grid_size", "", k.shape.grid.volume()),
        ROW("launch__block_size", "", k.shape.block.volume()),
        ROW("l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio",
            "sector/request", ratio(c[LoadSectors], c[LoadRequests])),
        ROW("l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_st.ratio",
            "sector/request", ratio(c[StoreSectors], c[StoreRequests])),
        ROW("achieved_occupancy", "", achievedOccupancy(k.shape)),
        ROW("branch_efficiency", "%", 100 - 100 * ratio(c[DivergentBranches], c[Branches])),
        ROW("warp_execution_efficiency", "%",
            100 * ratio(c[ThreadInstructions], c[WarpInstructions] * abi::kWarpSize)),
        ROW("gld_efficiency", "%", efficiencyOf(k, AccessProfile::Action::Load)),
        ROW("gst_efficiency", "%", efficiencyOf(k, AccessProfile::Action::Store)),
        ROW("gld_transactions", "", c[LoadSectors]),
        ROW("gst_transactions", "", c[StoreSectors]),
        ROW("gld_transactions_per_request", "", ratio(c[LoadSectors], c[LoadRequests])),
        ROW("gst_transactions_per_request", "", ratio(c[StoreSectors], c[StoreRequests])),
        ROW("shared_load_transactions", "", c[LoadWavefronts]),
        ROW("shared_store_transactions", "", c[StoreWavefronts]),
        ROW("flop_count_sp", "", c[FloatAdds] + c[FloatProducts] + 2 * c[FloatFmas]),
        ROW("flop_count_dp", "", c[DoubleAdds] + c[DoubleProducts] + 2 * c[DoubleFmas])};
    metrics.insert(metrics.begin(), basicMetrics().begin(), basicMetrics().end());
    return metrics;
  }();
  return all;
}

#undef ROW

Metrics findMetrics(const std::vector<std::string> &names) {
  Metrics found;
  for (const std::string &name : names) {
    const size_t before = found.size();
    for (const NamedMetric &metric : allMetrics())
      if (name == "all" || metric.name == name || metric.name.starts_with(name + '.'))
        found.push_back(metric);
    if (found.size() == before)
      throw Error("there is no metric '{}'; ncu --query-metrics lists those that there are", name);
  }
  return found;
}

} // namespace cuweft::prof
