#include "mpi/binding.h"

#include "support/environment.h"
#include "support/rank.h"

#include <algorithm>

namespace cuweft::mpi {
namespace {

// What mpirun's options for placing ranks leave in their environment.
constexpr const char *kPlacements[] = {"OMPI_MCA_hwloc_base_binding_policy",
                                       "OMPI_MCA_hwloc_base_cpu_list",
                                       "OMPI_MCA_hwloc_base_cpu_set",
                                       "OMPI_MCA_hwloc_base_bind_to_core",
                                       "OMPI_MCA_rmaps_base_mapping_policy",
                                       "OMPI_MCA_rmaps_base_cpus_per_proc",
                                       "OMPI_MCA_rmaps_base_cpus_per_rank",
                                       "OMPI_MCA_rmaps_rank_file_path",
                                       "OMPI_MCA_orte_rankfile"};

} // namespace

void liftDefaultBinding() {
  const auto rank = thisRank();
  const Cores own = coresOf();
  if (!rank || !environmentValue("OMPI_MCA_orte_bound_at_launch") ||
      std::ranges::any_of(kPlacements, [](auto name) { return bool(environmentValue(name)); }) ||
      own.none())
    return;
  const Cores all = coresOfJob();
  if (own.count() < rank->shareOf(all.count())) bindThisThreadTo(all);
}

} // namespace cuweft::mpi
