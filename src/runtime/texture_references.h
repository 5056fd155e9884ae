#pragma once

namespace cuweft::runtime {

// A program may change how a texture reference samples at any time, by assigning to its fields.
// Before a launch, this passes such changes on to the driver.
void refreshTextureReferences();

} // namespace cuweft::runtime
