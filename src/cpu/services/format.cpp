#include "cpu/services/format.h"

#include "support/alignment.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace cuweft::cpu {
namespace {

constexpr int kWidestField = 1 << 20;

class Arguments {
public:
  Arguments(const ThreadView &view, uint64_t pointer) : view_(view), pointer_(pointer) {}

  template <class T> T next() {
    offset_ = roundUp(offset_, sizeof(T));
    T value;
    std::memcpy(&value, view_.resolve(pointer_ + offset_), sizeof value);
    offset_ += sizeof value;
    ++count_;
    return value;
  }

  const char *nextString() {
    const auto pointer = next<uint64_t>();
    return pointer ? view_.resolve(pointer) : "(null)";
  }

  int count() const { return count_; }

private:
  const ThreadView &view_;
  uint64_t pointer_, offset_ = 0;
  int count_ = 0;
};

// %[flags][width][.precision][size]type
struct Conversion {
  std::string_view flags, size;
  int width = 0, precision = -1;
  char type = '\0';

  bool isLong() const { return !size.empty() && size[0] != 'h'; }
};

std::string_view takeAnyOf(const char *&format, const char *characters, size_t most) {
  const std::string_view taken(format, std::strspn(format, characters));
  format += taken.size();
  return taken.substr(0, most);
}

int takeNumber(const char *&format, Arguments &arguments) {
  long number = 0;
  if (*format == '*') {
    ++format;
    number = arguments.next<int32_t>();
  } else {
    for (const char digit : takeAnyOf(format, "0123456789", 9)) number = number * 10 + digit - '0';
  }
  return int(std::clamp<long>(number, -kWidestField, kWidestField));
}

Conversion takeConversion(const char *&format, Arguments &arguments) {
  Conversion conversion;
  conversion.flags = takeAnyOf(format, "-+ #0", 5);
  conversion.width = takeNumber(format, arguments);
  if (*format == '.') conversion.precision = takeNumber(++format, arguments);
  conversion.size = takeAnyOf(format, "hlLzjt", 2);
  conversion.type = *format;
  if (*format) ++format;
  return conversion;
}

template <class T>
void append(std::string &text, const Conversion &conversion, std::string_view size, T value) {
  char format[16];
  std::snprintf(format, sizeof format, "%%%.*s*.*%.*s%c", int(conversion.flags.size()),
                conversion.flags.data(), int(size.size()), size.data(), conversion.type);
  const auto print = [&](char *to, size_t room) {
    return std::snprintf(to, room, format, conversion.width, conversion.precision, value);
  };
  const size_t start = text.size(), length = std::max(print(nullptr, 0), 0);
  text.resize(start + length);
  print(text.data() + start, length + 1);
}

bool isOneOf(char c, std::string_view characters) {
  return characters.find(c) != std::string_view::npos;
}

} // namespace

int appendFormatted(std::string &text, const ThreadView &view, uint64_t formatPointer,
                    uint64_t argumentPointer) {
  Arguments arguments(view, argumentPointer);
  for (const char *format = view.resolve(formatPointer); *format;) {
    const char *const start = format++;
    if (*start != '%') {
      text += *start;
      continue;
    }
    const Conversion conversion = takeConversion(format, arguments);
    if (isOneOf(conversion.type, "diuoxX") && conversion.isLong())
      append(text, conversion, "ll", arguments.next<long long>());
    else if (isOneOf(conversion.type, "diuoxX"))
      append(text, conversion,
             conversion.size == "hh"   ? "hh"
             : conversion.size.empty() ? ""
                                       : "h",
             arguments.next<int32_t>());
    else if (isOneOf(conversion.type, "fFeEgGaA"))
      append(text, conversion, "", arguments.next<double>());
    else if (conversion.type == 'c')
      append(text, conversion, "", arguments.next<int32_t>());
    else if (conversion.type == 's')
      append(text, conversion, "", arguments.nextString());
    else if (conversion.type == 'p')
      append(text, conversion, "", arguments.next<void *>());
    else if (conversion.type == '%')
      text += '%';
    else
      text.append(start, format);
  }
  return arguments.count();
}

} // namespace cuweft::cpu
