// The attributes that a launch, a kernel node or a stream has been given.
#pragma once

#include "driver/core/errors.h"

#include <span>
#include <vector>

namespace cuweft::driver {

class LaunchAttributes {
public:
  LaunchAttributes() = default;
  explicit LaunchAttributes(const CUlaunchConfig &config);

  // Fails if the value is not valid.
  void set(CUlaunchAttributeID id, const CUlaunchAttributeValue &value);
  // Its default, if it has not been set.
  CUlaunchAttributeValue get(CUlaunchAttributeID id) const;

private:
  std::vector<CUlaunchAttribute> attributes_;
};

} // namespace cuweft::driver
