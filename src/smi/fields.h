// The figures that nvidia-smi can show, under the names that --query-gpu knows them by.
#pragma once

#include "smi/readings.h"

#include <span>
#include <string_view>

namespace cuweft::smi {

// A device, or one process on it.
struct Subject {
  int device;
  Process process{};
};

using Value = std::optional<std::string>;

struct Field {
  std::string_view name, alias, unit;
  std::string_view section, label; // Its place in the report of -q, if it has a label.
  Value (*read)(const Subject &);  // Null for what only a GPU has.

  Value valueFor(const Subject &subject, bool withUnit) const;
};

std::span<const Field> deviceFields();
std::span<const Field> processFields();
const Field *findField(std::span<const Field> fields, std::string_view name);

} // namespace cuweft::smi
