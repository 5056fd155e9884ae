#include "check/code/facts.h"

#include "check/base/reporter.h"
#include "check/code/control_flow.h"
#include "check/code/data_flow.h"
#include "debug/dwarf/frame_variables.h"
#include "ptx/error.h"
#include "support/demangle.h"

#include <fmt/core.h>

#include <deque>
#include <map>
#include <mutex>
#include <utility>

namespace cuweft::check {
namespace {

using abi::EventKind;
using abi::MemorySpace;
using ptx::Operation;

struct Analyses {
  Origins origins;
  std::vector<Use> uses;
  std::vector<Polling> polls;
  std::vector<bool> guesses, callees; // What a compare-and-swap expects, and what is called.
};

// A function's static variable is named as `function(int)::name`.
std::string sourceNameOf(const ptx::Variable &variable) {
  const std::string name = demangled(variable.name);
  return name.substr(name.rfind(':') + 1);
}

Location locate(const ptx::Module &module, const ptx::Function &function, uint32_t position) {
  Location location{.function = demangled(function.name)};
  // The compiler gives line 0 to code that it has merged from several lines.
  for (position = std::min<size_t>(position + 1, function.body.size()); position-- > 0;) {
    const uint32_t index = function.body[position].location;
    if (index == ptx::kNoIndex || !module.locations[index].line) continue;
    const ptx::Location &place = module.locations[index];
    if (const auto file = module.files.find(place.file); file != module.files.end())
      location.file = file->second;
    location.line = place.line;
    location.column = place.column;
    break;
  }
  return location;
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

void describe(SiteFacts &site, const ptx::Instruction &instruction, const Analyses &analyses) {
  const ptx::Mnemonic &mnemonic = *instruction.mnemonic;
  const Operation operation = mnemonic.operation;
  site.isNarrow = mnemonic.has("cta") || mnemonic.has("cluster");
  site.isUnchecked = operation == Operation::LoadSurface || operation == Operation::StoreSurface ||
                     (operation == Operation::Call && site.space == MemorySpace::Global);
  site.onlyArrives = mnemonic.has("arrive");
  site.mustBeUniform = mnemonic.has("bar") || mnemonic.has("aligned");
  site.ordersMemory = operation == Operation::WarpBarrier || mnemonic.has("aligned");
  if (!site.isAccess()) return;

  const bool reads = operation == Operation::Load || operation == Operation::Atomic ||
                     operation == Operation::CompareAndSwap;
  if (reads || operation == Operation::Store)
    for (const ptx::Operand &operand : instruction.operands)
      if (operand.kind == ptx::Operand::Kind::Address) site.origin = analyses.origins.of(operand);
  if (reads || operation == Operation::TestBarrier) describeResult(site, instruction, analyses);
}

std::optional<LocalArray> localArrayOf(Origin origin, const Origins &origins,
                                       const debug::FrameVariables &described) {
  if (!origin.arrayStart) return std::nullopt;
  const uint32_t start = *origin.arrayStart;
  const auto found = described.find({origin.index, start});
  if (found == described.end() || !found->second.bytes)
    return LocalArray{{start, origins.endOfArray(start)}};
  return LocalArray{{start, start + found->second.bytes}, found->second.name};
}

// What decides a loop may come from a function that was not inlined.
void markPollingCallees(const ptx::Module &module,
                        std::map<const ptx::Function *, Analyses> &analyses) {
  for (bool changed = true; std::exchange(changed, false);)
    for (const auto &[caller, facts] : analyses)
      for (size_t position = 0; position < caller->body.size(); ++position) {
        const Polling kind = facts.polls[position];
        if (kind == Polling::No) continue;
        for (const ptx::Operand &operand : caller->body[position].operands) {
          if (operand.kind != ptx::Operand::Kind::Function) continue;
          const auto callee = analyses.find(&module.functions[operand.index]);
          if (callee == analyses.end()) continue;
          for (Polling &each : callee->second.polls)
            changed |= std::exchange(each, std::max(each, kind)) < kind;
        }
      }
}

// The compiler often takes the first trip out of a polling loop.
void markPeeledPolls(KernelFacts &facts, const ptx::Module &module) {
  const auto addressOf = [&](const SiteFacts &site) {
    const ptx::Operand &address =
        module.functions[site.function].body[site.instruction].operands[1];
    const ptx::Operand &base = address.elements[0];
    return std::tuple(site.function, base.kind, base.index, address.value);
  };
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

void markQuietLoads(KernelFacts &facts, const ptx::Function &kernel) {
  std::vector<bool> writesShared(kernel.body.size());
  for (const SiteFacts &site : facts.sites)
    if (site.isAccess() && site.writes() &&
        (site.space == MemorySpace::Shared || site.space == MemorySpace::Generic))
      writesShared[site.instruction] = true;
  const std::vector<bool> isNoisy = sharesStretchWith(kernel, writesShared);
  for (SiteFacts &site : facts.sites)
    site.isQuiet = site.kind == EventKind::Load && !isNoisy[site.instruction];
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

KernelFacts analyse(const ptx::Module &module, const debug::FrameVariables &frameVariables,
                    const ptx::Function &kernel, std::span<const abi::Site> sites) {
  KernelFacts facts{demangled(kernel.name)};
  const ptx::KernelLayout layout = ptx::layOut(module, kernel);
  describeVariables(facts, module, layout);
  std::map<const ptx::Function *, Analyses> analyses;
  for (const ptx::Function *function : layout.functions)
    analyses.emplace(function, Analyses{{module, layout, *function},
                                        findUses(*function),
                                        findPolls(*function),
                                        findSources(*function, Operation::CompareAndSwap, 2),
                                        findSources(*function, Operation::Call, 1)});
  markPollingCallees(module, analyses);

  for (const abi::Site &given : sites) {
    const ptx::Function &function = module.functions[given.function];
    SiteFacts &site =
        facts.sites.emplace_back(SiteFacts{given, locate(module, function, given.instruction)});
    const Location &location = site.location;
    site.place = std::hash<std::string>()(
        location.line ? fmt::format("{}:{}", location.file, location.line) : function.name);
    if (given.instruction >= function.body.size()) continue;
    const ptx::Instruction &instruction = function.body[given.instruction];
    describe(site, instruction, analyses.at(&function));
    site.localArray = localArrayOf(site.origin, analyses.at(&function).origins, frameVariables);
    const bool isStrongWrite = site.isAccess() && site.writes() && site.isStrong();
    const bool isGlobal = site.space != MemorySpace::Shared;
    facts.polls |= site.isPoll && isGlobal;
    facts.hasStrongWrites |= isStrongWrite;
    facts.mayRelease |= site.releases();
    facts.signalsHost |= (site.kind == EventKind::Fence || (isStrongWrite && isGlobal)) &&
                         (instruction.mnemonic->has("sys") || site.order == abi::Order::Volatile);
  }
  markPeeledPolls(facts, module);
  markBitDefinitions(facts, module);
  if (layout.functions.size() == 1) markQuietLoads(facts, kernel);
  return facts;
}

// A GPU runs a module whose debug information is damaged.
debug::FrameVariables frameVariablesOf(const ptx::Module &module) try {
  return debug::findFrameVariables(module);
} catch (const ptx::Error &) {
  return {};
}

} // namespace

struct KernelAnalyses::Known {
  struct Entry {
    std::weak_ptr<cpu::KernelCode> code; // The sites' address means nothing once this has gone.
    const KernelFacts *facts = nullptr;
  };

  std::mutex mutex;
  std::map<const abi::Site *, Entry> kernels;
  std::deque<KernelFacts> all;
  std::string lastPtx;
  ptx::Module lastModule;
  debug::FrameVariables frameVariables;
};

KernelAnalyses::KernelAnalyses() : known_(std::make_unique<Known>()) {}
KernelAnalyses::~KernelAnalyses() = default;

const KernelFacts &KernelAnalyses::of(const cpu::Kernel &kernel, std::span<const abi::Site> sites) {
  Known &known = *known_;
  const std::scoped_lock lock(known.mutex);
  Known::Entry &entry = known.kernels[sites.data()];
  if (!entry.code.expired()) return *entry.facts;
  if (known.lastPtx != kernel.program->ptx()) {
    known.lastModule = ptx::parse(kernel.program->ptx());
    known.frameVariables = frameVariablesOf(known.lastModule);
    known.lastPtx = kernel.program->ptx();
  }
  entry = {kernel.code,
           &known.all.emplace_back(analyse(known.lastModule, known.frameVariables,
                                           *known.lastModule.findKernel(kernel.name), sites))};
  return *entry.facts;
}

} // namespace cuweft::check
