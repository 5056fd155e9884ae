#include "cpu/base/identity.h"

#include "platform/machine.h"

#include <fmt/format.h>

#include <vector>

namespace cuweft::cpu {

std::string deviceName() {
  const std::optional<std::string> processor = processorName();
  return processor ? "cuweft CPU (" + *processor + ")" : "cuweft CPU";
}

std::array<char, 16> uuidOf(int device) {
  std::array<char, 16> uuid = {"?cuweft CPU"};
  uuid[0] = char(0xc0 + device);
  return uuid;
}

std::string uuidText(int device) {
  std::string text = "GPU";
  for (int index = 0; const char byte : uuidOf(device)) {
    if (index == 0 || (index >= 4 && index <= 10 && index % 2 == 0)) text += '-';
    text += fmt::format("{:02x}", uint8_t(byte));
    ++index;
  }
  return text;
}

std::optional<BusId> BusId::parse(const char *text) {
  std::vector<unsigned long> fields;
  for (char *end = nullptr; !end || *end == ':'; text = end + 1) {
    fields.push_back(std::strtoul(text, &end, 16));
    if (end == text) return std::nullopt;
  }
  if (fields.size() == 2) return BusId{0, fields[0], fields[1]};
  if (fields.size() == 3) return BusId{fields[0], fields[1], fields[2]};
  return std::nullopt;
}

std::string busIdText(int device, int domainDigits) {
  return fmt::format("{:0{}}:{:02X}:00.0", 0, domainDigits, device);
}

} // namespace cuweft::cpu
