#include "driver/code/image_format.h"

#include "abi/module_image.h"

#include <algorithm>

namespace cuweft::driver {
namespace {

using State = abi::ModuleImage::State;

// An ELF file, a fat binary, and the wrapper in which host code keeps one.
constexpr std::string_view kMachineCodeMagics[] = {"\177ELF", "\x50\xed\x55\xba",
                                                   "\xb1\x43\x62\x46"};

// Whether its first token is a directive.
bool looksLikePtx(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\f\v"), text.size()));
    const std::string_view end = text.starts_with("//") ? "\n" : text.starts_with("/*") ? "*/" : "";
    if (end.empty()) return text.starts_with('.');
    const size_t place = text.find(end, 2);
    if (place == std::string_view::npos) return false;
    text.remove_prefix(place + end.size());
  }
}

ImageContents contentsOfText(std::string_view text) {
  for (const std::string_view magic : kMachineCodeMagics)
    if (text.starts_with(magic))
      return {CUDA_ERROR_NO_BINARY_FOR_GPU,
              "the CPU device runs PTX, not cubins or fat binaries: build with cuweft's nvcc, or "
              "pass the output of nvcc -ptx"};
  if (!looksLikePtx(text)) return {CUDA_ERROR_INVALID_IMAGE, "the image is not PTX"};
  return {.ptx = text};
}

ImageContents contentsOfOurs(const abi::ModuleImage &image) {
  if (image.state == State::Sound) return contentsOfText(image.ptx);
  return {CUDA_ERROR_INVALID_IMAGE, image.state == State::Newer
                                        ? "the device code was built by a newer cuweft"
                                        : "the device code is damaged or cut short"};
}

} // namespace

ImageContents contentsOf(std::string_view image) {
  const abi::ModuleImage ours = abi::readModuleImage(image.data(), image.size());
  if (ours.state != State::Foreign) return contentsOfOurs(ours);
  return contentsOfText(image.substr(0, image.find('\0')));
}

ImageContents contentsAt(const char *image) {
  const abi::ModuleImage ours = abi::readModuleImage(image);
  return ours.state == State::Foreign ? contentsOfText(image) : contentsOfOurs(ours);
}

} // namespace cuweft::driver
