#include "check/code/facts.h"

#include "support/demangle.h"

#include <fmt/core.h>

#include <utility>

namespace cuweft::check {
namespace {

using abi::EventKind;
using abi::MemorySpace;
using analysis::Polling;
using ptx::Operation;

struct Analyses : analysis::FunctionFacts {
  std::vector<bool> guesses, callees; // What a compare-and-swap expects, and what is called.
};

// A function's static variable is named as `function(int)::name`.
std::string sourceNameOf(const ptx::Variable &variable) {
  if (variable.name.starts_with("_cudapy_smem") ||
      variable.name.starts_with("static_shared_memory_"))
    return "cuda.shared.array";
  const std::string name = demangled(variable.name);
  return name.substr(name.rfind(':') + 1);
}

bool isInCubsNamespace(std::string_view function) {
  return qualifiedName(function).starts_with("cub::");
}

// CUDA C++ may stand in a script too, but only Triton fixes the size of each kernel's blocks.
Language languageOf(const ptx::Function &kernel, std::string_view file) {
  if (numbaNameOf(kernel.name)) return Language::Numba;
  return file.ends_with(".py") && kernel.requiredBlock ? Language::Triton : Language::Cuda;
}

void describeResult(SiteFacts &site, const ptx::Instruction &instruction,
                    const Analyses &analyses) {
  const ptx::Mnemonic &mnemonic = *instruction.mnemonic;
  unsigned elements = 0;
  if (mnemonic.operands[0].isResult)
    forEachLeaf(instruction.operands[0], [&](const ptx::Operand &leaf) {
      const Use use =
          leaf.kind == ptx::Operand::Kind::Register ? analyses.uses[leaf.index] : Use::Dead;
      site.use = std::max(site.use, use);
      site.computedElements |= unsigned{use == Use::Computed} << elements++;
    });
  if (site.isFragment) elements = 1, site.computedElements = site.use == Use::Computed;
  site.elementBytes = site.bytes / std::max(elements, 1U);
  if (!site.isStrong() && instruction.usedBytes) site.usedBytes = instruction.usedBytes;
  site.needsValue = site.use >= Use::Copied;
  site.isNonCoherent = mnemonic.has("nc");
  site.findsCallee = analyses.callees[site.instruction];
  if (site.kind == EventKind::Atomic && !mnemonic.has("exch")) {
    site.needsValue = true;
    site.computedElements |= 1;
  }
  const Polling polling = analyses.polls[site.instruction];
  site.isPoll = polling != Polling::No && site.isStrong();
  site.onlyWaits = polling == Polling::Waits;
  // A stale first guess only costs the loop one more trip.
  if (site.kind == EventKind::Load && site.order <= abi::Order::Volatile &&
      analyses.guesses[site.instruction]) {
    site.order = abi::Order::Relaxed;
    site.isNonCoherent = false;
  }
}

Provenance provenanceOf(Origin origin, const analysis::Origins &origins,
                        const debug::FrameVariables &described) {
  if (!origin.arrayStart) return {origin};
  const uint32_t start = *origin.arrayStart;
  const auto found = described.find({origin.index, start});
  if (found == described.end() || !found->second.bytes)
    return {origin, LocalArray{{start, origins.endOfArray(start)}}};
  return {origin, LocalArray{{start, start + found->second.bytes}, found->second.name}};
}

// The JIT gives the order that it needs, which may be more than PTX promises.
abi::Order promisedOrder(const SiteFacts &site, const ptx::Mnemonic &mnemonic) {
  using enum abi::Order;
  switch (mnemonic.operation) {
  case Operation::InitialiseBarrier: return Weak;
  case Operation::ClusterBarrier:
    return mnemonic.has("relaxed") ? Relaxed : mnemonic.has("arrive") ? Release : Acquire;
  case Operation::ArriveAtBarrier:
  case Operation::TestBarrier:
    if (mnemonic.has("relaxed")) return Relaxed;
    [[fallthrough]];
  case Operation::ArriveAfterCopies:
  case Operation::CountTransactions:
  case Operation::AsyncStore:
  case Operation::BulkCopy:
  case Operation::TensorLoad: return site.order == AcquireRelease ? Release : site.order;
  default: return site.order;
  }
}

// `hasAccessed` says whether an access of the same instruction has come before this site.
void describe(SiteFacts &site, const ptx::Instruction &instruction, const Analyses &analyses,
              bool hasAccessed) {
  using enum Operation;
  const ptx::Mnemonic &mnemonic = *instruction.mnemonic;
  const auto isAnyOf = [&](auto... operations) {
    return ((mnemonic.operation == operations) || ...);
  };
  const bool loadsFragment = isAnyOf(LoadFragment, LoadMatrix),
             storesFragment = isAnyOf(StoreFragment, StoreMatrix);
  site.order = promisedOrder(site, mnemonic);
  site.isNarrow = mnemonic.has("cta") || mnemonic.has("cluster");
  site.isUnchecked =
      isAnyOf(LoadSurface, StoreSurface) || (isAnyOf(Call) && site.space == MemorySpace::Global);
  site.onlyArrives = mnemonic.has("arrive");
  site.mustBeUniform = mnemonic.has("bar") || mnemonic.has("aligned");
  // A warp has read all of a fragment before it goes on, and reads no more once it stores one.
  site.ordersMemory = loadsFragment    ? hasAccessed
                      : storesFragment ? !hasAccessed
                                       : isAnyOf(WarpBarrier) || mnemonic.has("aligned");
  site.awaitsProducts = isAnyOf(AwaitProducts);
  site.isOutOfTurn = site.kind == EventKind::AsyncSourceRead ||
                     site.kind == EventKind::AsyncCompletion || site.kind == EventKind::PhaseEnd ||
                     (site.releases() && isAnyOf(ArriveAfterCopies, BulkCopy, TensorLoad));
  if (site.kind == EventKind::UnsetValue)
    site.purpose = isAnyOf(Store, StoreFragment, StoreMatrix) ? "is used by this write"
                   : isAnyOf(Load)                            ? "is used by this read"
                   : isAnyOf(Atomic, CompareAndSwap)          ? "is used by this atomic update"
                                                              : "decides this branch";
  if (!site.isAccess()) return;

  site.isFragment = loadsFragment || storesFragment;
  site.isArrival = site.kind == EventKind::Atomic && !isAnyOf(Atomic, CompareAndSwap);
  site.isOfWarpgroup = isAnyOf(WarpgroupProduct);
  site.usesAsyncProxy = isAnyOf(BulkCopy, TensorLoad, TensorStore, WarpgroupProduct, AsyncStore);
  const bool reads = loadsFragment || isAnyOf(Load, Atomic, CompareAndSwap);
  if (site.isAsync && isAnyOf(AsyncCopy, BulkCopy))
    site.origin = analyses.origins.of(instruction.operands[site.writes() ? 0 : 1]);
  if (reads || storesFragment || isAnyOf(Store))
    for (const ptx::Operand &operand : instruction.operands)
      if (operand.kind == ptx::Operand::Kind::Address) site.origin = analyses.origins.of(operand);
  if (reads || isAnyOf(TestBarrier)) describeResult(site, instruction, analyses);
  // A test may fail, so one whose answer is ignored tells of nothing.
  if (isAnyOf(TestBarrier) && site.use == Use::Dead) site.order = abi::Order::Relaxed;
  site.needsValue |= isAnyOf(ArriveAtBarrier, TestBarrier);
  if (isAnyOf(ArriveAtBarrier)) site.elementBytes = site.bytes, site.computedElements = 1;
}

void describeCall(SiteFacts &site, const analysis::Kernel &kernel, const ptx::Function &caller) {
  const ptx::Operand &named = caller.body[site.instruction].operands[1];
  if (named.kind != ptx::Operand::Kind::Function) return;
  const ptx::Function &callee = kernel.module.functions[site.callee = named.index];
  if (callee.isAddressTaken || ptx::isRecursive(kernel.module, callee)) return;
  const analysis::Origins &origins = kernel.functions.at(&caller).origins;
  for (const Origin origin : origins.ofArguments(site.instruction))
    site.arguments.push_back(provenanceOf(origin, origins, kernel.frameVariables));
}

bool isSplitClusterArrival(const SiteFacts &site, const ptx::Function &function) {
  const auto isWait = [](const ptx::Instruction &next) {
    return next.mnemonic->operation == Operation::ClusterBarrier;
  };
  return site.kind == EventKind::ClusterArrival &&
         !(site.releases() && site.instruction + 1 < function.body.size() &&
           isWait(function.body[site.instruction + 1]));
}

void markFollowersOfTrigger(KernelFacts &facts, const analysis::Kernel &kernel) {
  std::vector<bool> triggers;
  triggers.reserve(kernel.entry.body.size());
  for (const ptx::Instruction &instruction : kernel.entry.body)
    triggers.push_back(instruction.mnemonic->has("launch_dependents"));
  const std::vector<bool> follows = analysis::mayFollow(kernel.entry, triggers);
  for (SiteFacts &site : facts.sites)
    site.followsTrigger =
        &kernel.module.functions[site.function] == &kernel.entry && follows[site.instruction];
}

auto addressOperandOf(const SiteFacts &site, const ptx::Module &module) {
  const ptx::Operand &address =
      module.functions[site.function].body[site.instruction].operands[site.writes() ? 0 : 1];
  const ptx::Operand &base = address.elements[0];
  return std::tuple(site.function, base.kind, base.index, address.value);
}

// Where a tensor has fewer elements than its program has threads, all load and only some store. If
// two threads meet at a load and a store through one register, they hold the same element.
void markReplicatedLoads(KernelFacts &facts, const ptx::Module &module) {
  const auto performs = [&](const SiteFacts &site, Operation operation) {
    return site.location.language == Language::Triton && site.isAccess() &&
           site.space != MemorySpace::Shared &&
           module.functions[site.function].body[site.instruction].mnemonic->operation == operation;
  };
  std::map<decltype(addressOperandOf({}, module)), uint32_t> lastStores;
  for (const SiteFacts &site : facts.sites)
    if (performs(site, Operation::Store)) {
      uint32_t &last = lastStores[addressOperandOf(site, module)];
      last = std::max(last, site.instruction);
    }
  for (SiteFacts &site : facts.sites)
    site.isReplicated = performs(site, Operation::Load) &&
                        site.instruction < lastStores[addressOperandOf(site, module)];
}

// The compiler often takes the first trip out of a polling loop.
void markPeeledPolls(KernelFacts &facts, const ptx::Module &module) {
  const auto addressOf = [&](const SiteFacts &site) { return addressOperandOf(site, module); };
  std::vector<SiteFacts *> loads;
  for (SiteFacts &site : facts.sites)
    if (site.kind == EventKind::Load && site.order == abi::Order::Volatile) loads.push_back(&site);
  for (const SiteFacts *poll : loads)
    if (poll->isPoll)
      for (SiteFacts *load : loads) load->isPoll |= addressOf(*load) == addressOf(*poll);
}

// A kernel that both sets and clears an array's bits defines them one by one.
void markBitDefinitions(KernelFacts &facts, const ptx::Module &module) {
  std::vector<SiteFacts *> setters, clearers;
  for (SiteFacts &site : facts.sites) {
    if (site.kind != EventKind::Atomic || site.use != Use::Dead) continue;
    const ptx::Mnemonic &mnemonic =
        *module.functions[site.function].body[site.instruction].mnemonic;
    if (mnemonic.has("or")) setters.push_back(&site);
    if (mnemonic.has("and")) clearers.push_back(&site);
  }
  for (SiteFacts *setter : setters)
    for (SiteFacts *clearer : clearers)
      if (setter->origin == clearer->origin) setter->needsValue = clearer->needsValue = false;
}

// Those of include/cuweft/groups/barriers.h.
void markGroupBarriers(KernelFacts &facts, const ptx::Module &module) {
  for (SiteFacts &site : facts.sites)
    if (site.kind == EventKind::Atomic && site.origin.kind == Origin::Kind::Variable &&
        module.variables[site.origin.index].name.ends_with("cuweft_barriers")) {
      site.isArrival = true;
      site.endsPhase = module.functions[site.function].body[site.instruction].mnemonic->has("exch");
    }
}

// Loads do not race with loads, nor atomics with atomics.
void markQuietAccesses(KernelFacts &facts, const ptx::Function &kernel) {
  if (std::ranges::any_of(facts.sites, &SiteFacts::isAsync)) return;
  for (const EventKind kind : {EventKind::Load, EventKind::Atomic}) {
    const auto isAlike = [&](const SiteFacts &site) {
      return site.kind == kind && (kind == EventKind::Load || site.synchronises());
    };
    std::vector<bool> isOther(kernel.body.size());
    for (const SiteFacts &site : facts.sites)
      if (site.isAccess() && !isAlike(site) &&
          (site.space == MemorySpace::Shared || site.space == MemorySpace::Generic))
        isOther[site.instruction] = true;
    const std::vector<bool> isNoisy = analysis::sharesStretchWith(kernel, isOther);
    for (SiteFacts &site : facts.sites) site.isQuiet |= isAlike(site) && !isNoisy[site.instruction];
  }
}

bool mayOrder(const SiteFacts &site, const KernelFacts &facts) {
  using enum EventKind;
  if (site.isAccess())
    return site.observes() || (site.isStrong() && site.writes() && facts.mayRelease);
  if (site.kind == Barrier) return site.words > 0;
  if (site.kind == WarpDeparture) return site.ordersMemory;
  return !(abi::setOf(site.kind) &
           abi::setOf(WarpArrival, Call, LocalVariable, UnsetValue, Malloc, Free));
}

void markShortcuts(KernelFacts &facts) {
  // A copy must be compared with every access, and a wait is no deadlock while any goes on.
  const bool copies = std::ranges::any_of(facts.sites, &SiteFacts::isAsync);
  for (SiteFacts &site : facts.sites) {
    site.mayOrder = mayOrder(site, facts);
    site.mayBeFiltered = site.isAccess() && !site.mayOrder && !copies && !facts.waits;
    site.isPlainAccess = site.isAccess() && !site.isStrong() && !site.onlyWaits && !copies;
  }
}

void findLines(KernelFacts &facts, const analysis::Kernel &kernel, const ptx::Function &function) {
  const uint32_t index = &function - kernel.module.functions.data();
  const std::string name = demangled(function.name);
  Location *last = nullptr;
  for (uint32_t position = 0; position < function.body.size(); ++position) {
    const uint32_t given = function.body[position].location;
    const analysis::SourcePlace place =
        given != ptx::kNoIndex && kernel.module.locations[given].line
            ? kernel.locate(function, position)
            : analysis::SourcePlace();
    if (last && last->line == place.line && last->file == place.file) continue;
    last = &facts.lines[{index, position}];
    *last = {"", place.file, name, place.line};
  }
}

void describeVariables(KernelFacts &facts, const ptx::Module &module,
                       const ptx::KernelLayout &layout) {
  facts.variables.resize(module.variables.size());
  const auto name = [&](uint32_t index) {
    facts.variables[index].name = sourceNameOf(module.variables[index]);
    facts.variables[index].space = MemorySpace(module.variables[index].space);
  };
  for (const ptx::Function *function : layout.functions)
    std::ranges::for_each(function->variables, name);
  for (const auto [index, offset] : layout.offsets) {
    const ptx::Variable &variable = module.variables[index];
    if (variable.space != ptx::Space::Shared) continue;
    name(index);
    facts.variables[index].isDynamicShared = variable.isDynamicShared();
    if (variable.isDynamicShared()) continue;
    facts.variables[index].shared = {offset, offset + variable.bytes};
    facts.staticShared.push_back(facts.variables[index].shared);
  }
}

} // namespace

KernelFacts::KernelFacts(const analysis::Kernel &kernel, std::span<const abi::Site> given)
    : name(demangled(kernel.entry.name)), isOfCub(isInCubsNamespace(name)) {
  const ptx::Module &module = kernel.module;
  describeVariables(*this, module, kernel.layout);
  std::map<const ptx::Function *, Analyses> analyses;
  for (const auto &[function, facts] : kernel.functions)
    analyses.emplace(function,
                     Analyses{facts, analysis::findSources(*function, Operation::CompareAndSwap, 2),
                              analysis::findSources(*function, Operation::Call, 1)});

  for (const ptx::Function *function : kernel.layout.functions)
    if (!function->unsetRegisters.empty()) findLines(*this, kernel, *function);

  const ptx::Instruction *lastAccess = nullptr;
  for (const abi::Site &each : given) {
    const ptx::Function &function = module.functions[each.function];
    const auto [file, line, column, isInCub] = kernel.locate(function, each.instruction);
    SiteFacts &site =
        sites.emplace_back(SiteFacts{each, {}, {"", file, demangled(function.name), line, column}});
    site.isInCub = isInCub || isInCubsNamespace(site.location.function);
    site.location.language = languageOf(kernel.entry, file);
    if (site.location.language == Language::Numba) site.location.column = 0; // It always says 1.
    site.place = std::hash<std::string>()(line ? fmt::format("{}:{}", file, line) : function.name);
    if (each.instruction >= function.body.size()) continue;
    const ptx::Instruction &instruction = function.body[each.instruction];
    const Analyses &facts = analyses.at(&function);
    describe(site, instruction, facts, lastAccess == &instruction);
    if (site.isAccess()) lastAccess = &instruction;
    if (site.kind == EventKind::Call) describeCall(site, kernel, function);
    static_cast<Provenance &>(site) =
        provenanceOf(site.origin, facts.origins, kernel.frameVariables);

    const bool isStrongWrite = site.isAccess() && site.writes() && site.isStrong();
    const bool isGlobal = site.space != MemorySpace::Shared;
    polls |= site.isPoll && isGlobal;
    waits |= site.onlyWaits;
    hasStrongWrites |= isStrongWrite;
    mayRelease |= site.releases();
    signalsHost |= (site.kind == EventKind::Fence || (isStrongWrite && isGlobal)) &&
                   (instruction.mnemonic->has("sys") || site.order == abi::Order::Volatile);
    splitsClusterBarrier |= isSplitClusterArrival(site, function);
    for (const Provenance &argument : site.arguments)
      passesLocalArrays |= bool(argument.localArray);
  }
  markPeeledPolls(*this, module);
  markReplicatedLoads(*this, module);
  markBitDefinitions(*this, module);
  markGroupBarriers(*this, module);
  markFollowersOfTrigger(*this, kernel);
  if (kernel.functions.size() == 1) markQuietAccesses(*this, kernel.entry);
  markShortcuts(*this);
}

} // namespace cuweft::check
