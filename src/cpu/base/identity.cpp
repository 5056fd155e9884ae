#include "cpu/base/identity.h"

#include <fmt/format.h>

#include <fstream>
#include <vector>

namespace cuweft::cpu {

std::string deviceName() {
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);)
    if (const size_t colon = line.find(": "); line.starts_with("model name") && colon < line.size())
      return "cuweft CPU (" + line.substr(colon + 2, line.find_last_not_of(' ') - colon - 1) + ")";
  return "cuweft CPU";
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
