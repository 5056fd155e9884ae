// Linking. What it makes is PTX again, which is an image like any other to the CPU device.
#include "driver/api/api.h"
#include "driver/code/image.h"
#include "driver/core/context.h"
#include "ptx/link.h"

#include <deque>

namespace cuweft::driver {
namespace {

class Linker final : public Handled<Linker, CUlinkState> {
public:
  explicit Linker(const JitOptions &options) : options_(options) {}

  void add(CUjitInputType type, std::string_view image, const char *name) {
    require(unsigned(type) < CU_JIT_NUM_INPUT_TYPES && !image.empty());
    if (type == CU_JIT_INPUT_OBJECT || type == CU_JIT_INPUT_LIBRARY || type == CU_JIT_INPUT_NVVM) {
      // libcudadevrt.a has no members, as the device's runtime is all in headers.
      if (image == "!<arch>\n") return;
      refuse("linking objects, libraries or NVVM at run time: pass PTX");
    }
    inputs_.push_back({name ? name : "input " + std::to_string(inputs_.size() + 1),
                       texts_.emplace_back(ptxOf(image, options_))});
  }

  std::string &complete() {
    require(!inputs_.empty());
    options_.compile([&] { output_ = ptx::link(inputs_); });
    return output_;
  }

private:
  JitOptions options_;
  std::deque<std::string> texts_;
  std::vector<ptx::LinkInput> inputs_;
  std::string output_;
};

} // namespace

void api::cuLinkCreate(unsigned optionCount, CUjit_option *options, void **values,
                       CUlinkState *state) {
  Context::current();
  require(state);
  *state = std::make_shared<Linker>(JitOptions(optionCount, options, values))->publish();
}

// The options of one input could only tune NVIDIA's compiler.
void api::cuLinkAddData(CUlinkState state, CUjitInputType type, void *data, size_t bytes,
                        const char *name, unsigned, CUjit_option *, void **) {
  require(data);
  Linker::from(state).add(type, {static_cast<const char *>(data), bytes}, name);
}

void api::cuLinkAddFile(CUlinkState state, CUjitInputType type, const char *path, unsigned,
                        CUjit_option *, void **) {
  Linker::from(state).add(type, readImageFile(path), path);
}

void api::cuLinkComplete(CUlinkState state, void **image, size_t *bytes) {
  std::string &linked = Linker::from(state).share()->complete();
  required(image) = linked.data();
  setOptional(bytes, linked.size() + 1);
}

void api::cuLinkDestroy(CUlinkState state) { Linker::from(state).withdraw(); }

} // namespace cuweft::driver
