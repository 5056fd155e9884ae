// Writes JSON that is valid whatever bytes a program's names hold, and safe inside an HTML page.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cuweft::prof {

class Json {
public:
  using Members = std::vector<std::pair<std::string_view, Json>>;

  Json() : text_("null") {}
  Json(std::string_view value);
  Json(const std::string &value) : Json(std::string_view(value)) {}
  Json(const char *value) : Json(std::string_view(value)) {}
  Json(double value);
  template <std::integral T> Json(T value) : text_(std::to_string(value)) {}

  static Json object(const Members &members);
  static Json array(const std::vector<Json> &elements);

  static Json array(const auto &range, const auto &convert) {
    std::vector<Json> elements;
    elements.reserve(std::size(range));
    for (const auto &element : range) elements.push_back(convert(element));
    return array(elements);
  }

  const std::string &text() const { return text_; }

private:
  std::string text_;
};

} // namespace cuweft::prof
