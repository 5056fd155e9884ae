#include "cpu/program/program.h"

#include "cpu/memory/heap.h"
#include "ptx/layout.h"
#include "ptx/register_pressure.h"

#include <algorithm>
#include <cstring>

namespace cuweft::cpu {
namespace {

template <class T> const T *findByName(std::span<const T> items, std::string_view name) {
  const auto found =
      std::find_if(items.begin(), items.end(), [&](const T &item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

bool makesGenericSharedAddress(const ptx::Instruction &instruction) {
  const ptx::Mnemonic &mnemonic = *instruction.mnemonic;
  return mnemonic.operation == ptx::Operation::ConvertAddress && !mnemonic.has("to") &&
         std::ranges::count(mnemonic.spaces, ptx::Space::Shared);
}

Kernel describeKernel(const ptx::Module &module, const ptx::Function &function,
                      std::span<const uint64_t> addresses) {
  const ptx::KernelLayout layout = ptx::layOut(module, function);
  Kernel kernel;
  kernel.name = function.name;
  for (const ptx::Operand &parameter : function.parameters)
    kernel.parameters.push_back(
        {layout.offsets.at(parameter.index), uint32_t(module.variables[parameter.index].bytes)});
  kernel.parameterBytes = layout.parameterBytes;
  kernel.staticSharedBytes = layout.staticSharedBytes;
  kernel.dynamicSharedOffset = layout.dynamicSharedOffset;
  kernel.localBytes = layout.localBytes;
  kernel.registers = ptx::estimateRegisters(function);
  kernel.leastRegisters = ptx::leastRegisters(function);
  kernel.asksIfCooperative = std::ranges::any_of(layout.functions, &ptx::Function::readsWorkspace);
  for (const ptx::Function *each : layout.functions)
    kernel.seesSharedWindow |= std::ranges::any_of(each->body, makesGenericSharedAddress);
  kernel.maxThreads = ptx::maxThreadsOf(function);
  kernel.requiredBlock = function.requiredBlock;
  kernel.requiredCluster = function.requiredCluster;
  kernel.reach = ptx::Reach(module, layout);
  for (const uint32_t index : ptx::deviceVariablesOf(module, layout))
    kernel.symbolAddresses.push_back(addresses[index]);
  return kernel;
}

std::shared_ptr<Memory> allocate(const ptx::Variable &variable, int device) {
  const MemoryKind kind = variable.isManaged                       ? MemoryKind::Managed
                          : variable.space == ptx::Space::Constant ? MemoryKind::Constant
                                                                   : MemoryKind::Device;
  // Programs that read a plain array as float4 get away with it on a GPU.
  constexpr uint32_t kLeastAlignment = 256;
  return std::make_shared<Memory>(kind, device, std::max<uint64_t>(variable.bytes, 1),
                                  std::max(variable.alignment, kLeastAlignment));
}

void initialise(Memory &memory, const ptx::Variable &variable,
                std::span<const uint64_t> addresses) {
  memory.clear();
  std::copy(variable.initialBytes.begin(), variable.initialBytes.end(),
            reinterpret_cast<uint8_t *>(memory.data()));
  for (const auto &[offset, bytes, firstByte, target] : variable.relocations) {
    const uint64_t address = target.kind == ptx::Operand::Kind::Function
                                 ? ptx::functionAddress(target.index)
                                 : addresses[target.index] + target.value;
    const uint64_t part = address >> 8 * firstByte;
    std::memcpy(memory.data() + offset, &part, bytes);
  }
}

} // namespace

Program::Program(std::string ptx, int device, std::span<const Variable> managed)
    : ptx_(std::move(ptx)) {
  const ptx::Module module = ptx::parse(ptx_);
  if (constexpr unsigned kDeviceArchitecture = 90; module.architecture > kDeviceArchitecture)
    throw ptx::Error(0, "the target " + module.target + " is newer than the device's sm_90");
  ptx::requireDefinitions(module);
  target_ = module.architecture;

  // Initialisers may hold addresses, so they wait until every variable has one.
  std::vector<std::pair<Memory *, const ptx::Variable *>> fresh;
  symbolAddresses_.resize(module.variables.size());
  for (size_t index = 0; index < module.variables.size(); ++index) {
    const ptx::Variable &variable = module.variables[index];
    if (!variable.isInDeviceMemory() || !variable.isDefined) continue;
    const Variable *earlier = variable.isManaged ? findByName(managed, variable.name) : nullptr;
    const std::shared_ptr<Memory> memory = earlier ? earlier->memory : allocate(variable, device);
    if (!earlier) fresh.emplace_back(memory.get(), &variable);
    if (variable.space == ptx::Space::Constant) constantBytes_ += variable.bytes;
    symbolAddresses_[index] = memory->pointer();
    const Variable::Kind kind = variable.type == ptx::Type::TexRef    ? Variable::Kind::Texture
                                : variable.type == ptx::Type::SurfRef ? Variable::Kind::Surface
                                                                      : Variable::Kind::Data;
    variables_.push_back({variable.name, memory->pointer(), variable.bytes, memory, kind});
  }
  for (const auto &[memory, variable] : fresh) initialise(*memory, *variable, symbolAddresses_);

  for (const ptx::Function &function : module.functions)
    if (function.isKernel && function.isDefined)
      kernels_.emplace_back(describeKernel(module, function, symbolAddresses_)).program = this;
}

const Kernel *Program::findKernel(std::string_view name) const {
  return findByName(kernels(), name);
}

const Variable *Program::findVariable(std::string_view name) const {
  return findByName(variables(), name);
}

} // namespace cuweft::cpu
