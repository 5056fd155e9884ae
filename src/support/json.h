// JSON for the reports of our commands.
#pragma once

#include <nlohmann/json.hpp>

namespace cuweft {

using Json = nlohmann::ordered_json;

Json jsonArray(const auto &range, const auto &convert) {
  Json array = Json::array();
  for (const auto &element : range) array.push_back(convert(element));
  return array;
}

// On one line, unless it is indented. A program's names and paths need not be UTF-8.
inline std::string textOf(const Json &value, int indent = -1) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

} // namespace cuweft
