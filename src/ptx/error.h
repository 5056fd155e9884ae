#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace cuweft::ptx {

// PTX that cannot be used. what() is the whole message, and starts with the line if there is one.
class Error : public std::runtime_error {
public:
  enum class Kind { Invalid, NewerVersion, UndefinedSymbol };

  Error(unsigned line, const std::string &message, Kind kind = Kind::Invalid)
      : std::runtime_error(line ? "line " + std::to_string(line) + ": " + message : message),
        line_(line), kind_(kind) {}

  unsigned line() const { return line_; }
  Kind kind() const { return kind_; }

private:
  unsigned line_;
  Kind kind_;
};

// A piece of the input, fit for a message: in quotes, printable and short.
std::string quote(std::string_view text);

} // namespace cuweft::ptx
