#include "driver/core/launch_attributes.h"

#include "driver/core/device.h"

#include <algorithm>

namespace cuweft::driver {
namespace {

bool isValid(const CUaccessPolicyWindow &window) {
  return window.hitRatio >= 0 && window.hitRatio <= 1 &&
         window.num_bytes <=
             size_t(attributeOf(CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE)) &&
         unsigned(window.hitProp) <= CU_ACCESS_PROPERTY_PERSISTING &&
         unsigned(window.missProp) <= CU_ACCESS_PROPERTY_STREAMING;
}

bool isValid(CUlaunchAttributeID id, const CUlaunchAttributeValue &value) {
  const int domains = attributeOf(CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT);
  switch (id) {
  case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW: return isValid(value.accessPolicyWindow);
  case CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY:
    return value.syncPolicy >= CU_SYNC_POLICY_AUTO &&
           value.syncPolicy <= CU_SYNC_POLICY_BLOCKING_SYNC;
  case CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
    return unsigned(value.clusterSchedulingPolicyPreference) <=
           CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING;
  case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
    return unsigned(value.memSyncDomain) <= CU_LAUNCH_MEM_SYNC_DOMAIN_REMOTE;
  case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
    return value.memSyncDomainMap.default_ < domains && value.memSyncDomainMap.remote < domains;
  case CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE:
    if (value.deviceUpdatableKernelNode.deviceUpdatable) refuse("updating a graph from a kernel");
    return true;
  default: return unsigned(id) <= CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING;
  }
}

} // namespace

LaunchAttributes::LaunchAttributes(const CUlaunchConfig &config) {
  require(config.attrs || !config.numAttrs);
  for (const CUlaunchAttribute &attribute : std::span(config.attrs, config.numAttrs))
    set(attribute.id, attribute.value);
}

void LaunchAttributes::set(CUlaunchAttributeID id, const CUlaunchAttributeValue &value) {
  require(isValid(id, value));
  std::erase_if(attributes_, [&](const CUlaunchAttribute &old) { return old.id == id; });
  attributes_.push_back({.id = id, .value = value});
}

CUlaunchAttributeValue LaunchAttributes::get(CUlaunchAttributeID id) const {
  const auto found = std::ranges::find(attributes_, id, &CUlaunchAttribute::id);
  if (found != attributes_.end()) return found->value;
  CUlaunchAttributeValue value = {};
  if (id == CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY) value.syncPolicy = CU_SYNC_POLICY_AUTO;
  if (id == CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP) value.memSyncDomainMap = {0, 1};
  return value;
}

} // namespace cuweft::driver
