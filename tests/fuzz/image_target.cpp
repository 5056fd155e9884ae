// An image, as the runtime and the driver read it, and then the PTX inside as far as loading goes.
#include "abi/module_image.h"
#include "driver/code/image_format.h"
#include "ptx_checks.h"
#include "ptx_mutator.h"
#include "target.h"

using namespace cuweft;
using Header = abi::ModuleImageHeader;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const std::string_view image = fuzz::textOf(data, size);
  const driver::ImageContents contents = driver::contentsOf(image);
  const bool isAccepted = contents.result == CUDA_SUCCESS;
  fuzz::expect(isAccepted == contents.cause.empty(), "a failure has a cause");
  if (isAccepted) fuzz::load(contents.ptx);

  // Without its length, an image must at least hold a header and two NULs.
  std::vector<char> ended(std::max(size, sizeof(Header)) + 2);
  image.copy(ended.data(), size);
  const driver::ImageContents unsized = driver::contentsAt(ended.data());
  fuzz::expect(!isAccepted || unsized.ptx == contents.ptx, "both readers find the same PTX");
  return 0;
}

// Half of the mutants are sound images of other PTX.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  std::mt19937 random(seed);
  const std::string_view image = fuzz::textOf(data, size);
  const driver::ImageContents contents = driver::contentsOf(image);
  if (contents.result != CUDA_SUCCESS || random() % 4 == 0)
    return LLVMFuzzerMutate(data, size, room);
  if (random() % 3 == 0) {
    const size_t front = std::min(size, sizeof(Header));
    LLVMFuzzerMutate(data, front, front);
    return size;
  }
  const std::string texts =
      std::string("/root") + '\0' + fuzz::mutatePtx(contents.ptx, random) + '\0';
  Header header{{}, Header::kVersion, 0, sizeof "/root", texts.size() - sizeof "/root"};
  std::ranges::copy(Header::kMagic, header.magic);
  return fuzz::deliver(std::string(reinterpret_cast<const char *>(&header), sizeof header) + texts,
                       data, room);
}
