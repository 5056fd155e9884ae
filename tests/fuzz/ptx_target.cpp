// PTX is refused with its line, or becomes machine code.
//
// A first line that begins with "//!" lists settings from the table below. Without one, the first
// kernel goes through both executors.
#include "jit/native/link.h"
#include "jit/pipeline.h"
#include "jit/translate/translate.h"
#include "ptx_checks.h"
#include "ptx_mutator.h"
#include "target.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Object/ObjectFile.h>

#include <csignal>
#include <dlfcn.h>
#include <sys/time.h>

using namespace cuweft;

namespace {

struct Settings : jit::Options {
  std::vector<abi::ExecutorChoice> executors = {abi::ExecutorChoice::Warp,
                                                abi::ExecutorChoice::Thread};
  bool makesMachineCode = true;
};

// clang-format off
constexpr std::pair<std::string_view, void (*)(Settings &)> kSettings[] = {
    {"translate",   [](Settings &s) { s.executors = {}; }},
    {"warp",        [](Settings &s) { s.executors = {abi::ExecutorChoice::Warp}; }},
    {"thread",      [](Settings &s) { s.executors = {abi::ExecutorChoice::Thread}; }},
    {"no-code",     [](Settings &s) { s.makesMachineCode = false; }},
    {"any-block",   [](Settings &s) { s.variant.block = abi::Variant::kAnyBlock; }},
    {"16x16",       [](Settings &s) { s.variant.block = {16, 16, 1}; }},
    {"3x5x7",       [](Settings &s) { s.variant.block = {3, 5, 7}; }},
    {"clusters",    [](Settings &s) { s.variant.hasClusters = true; }},
    {"host",        [](Settings &s) { s.variant.reachesHost = true; }},
    {"observed",    [](Settings &s) { s.variant.observedEvents = ~abi::EventSet{0}; }},
    {"unoptimised", [](Settings &s) { s.disabled.set(); }},
#if defined(__x86_64__)
    {"sse",         [](Settings &s) { s.cpu = "x86-64-v2"; }},
#endif
};
// clang-format on
constexpr size_t kFirstVariant = 4;
constexpr std::string_view kMark = "//!";

Settings settingsOf(std::string_view text) {
  Settings settings;
  settings.variant.block = {128, 1, 1};
  for (auto line = text.starts_with(kMark) ? ptx::takeUntil(text, '\n') : ""; !line.empty();) {
    const std::string_view word = ptx::takeUntil(line, ' ');
    for (const auto &[name, apply] : kSettings)
      if (name == word) apply(settings);
  }
  return settings;
}

// Each later stage costs several times the one before, so fewer mutants go on to it.
std::string randomSettings(std::mt19937 &random) {
  std::string line(kMark);
  line += random() % 5 ? " translate" : random() % 4 ? " warp" : " thread";
  if (random() % 2) line += " no-code";
  for (const auto &[name, apply] : std::span(kSettings).subspan(kFirstVariant))
    if (random() % 6 == 0) line.append(" ").append(name);
  return line + '\n';
}

void compile(const ptx::Module &module, const std::string &kernel, Settings settings) {
  llvm::LLVMContext context;
  fuzz::expect(
      !llvm::verifyModule(*jit::translate(module, kernel, context, settings.variant.observedEvents),
                          &llvm::errs()),
      "translation makes valid IR");
  struct Done {};
  const jit::Inspector inspector{[&](std::string_view stage) {
    if (stage == "optimised" && !settings.makesMachineCode) throw Done{};
    return false;
  }};
  for (const abi::ExecutorChoice executor : settings.executors) {
    settings.variant.executor = executor;
    try {
      const abi::KernelCode code = jit::prepare(module, kernel, settings, inspector);
      if (code.object.empty()) jit::optimise(code.bitcode, std::nullopt, settings, inspector);
    } catch (const jit::Refusal &refusal) {
      fuzz::expect(executor == abi::ExecutorChoice::Warp, "threads can run it", refusal.what());
    } catch (const Done &) { // NOLINT(bugprone-empty-catch)
    }
  }
}

// libFuzzer's own limit is on wall time, which says little on a busy machine.
void limitProcessorTime(time_t seconds) {
  std::signal(SIGVTALRM, [](int) { fuzz::expect(false, "a small input compiles quickly"); });
  const itimerval limit{.it_value = {seconds, 0}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
}

} // namespace

// In place of native/link.cpp, whose linker is not ours and would take most of the time.
std::string jit::linkSharedObject(std::string_view object) {
  static void *const libraries[] = {dlopen("libm.so.6", RTLD_LAZY),
                                    dlopen("libgcc_s.so.1", RTLD_LAZY)};
  const auto file = cantFail(llvm::object::ObjectFile::createObjectFile({object, "kernel"}));
  for (const llvm::object::SymbolRef &symbol : file->symbols()) {
    const std::string name = cantFail(symbol.getName()).str();
    fuzz::expect(
        !(cantFail(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined) ||
            name == "_GLOBAL_OFFSET_TABLE_" ||
            std::ranges::any_of(libraries, [&](void *in) { return dlsym(in, name.c_str()); }),
        "the code can be loaded", name);
  }
  return std::string(object);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const std::string_view text = fuzz::textOf(data, size);
  limitProcessorTime(60);
  const std::optional<ptx::Module> module = fuzz::load(text);
  if (!module) return 0;
  const auto kernel = std::ranges::find_if(module->functions, [](const ptx::Function &function) {
    return function.isKernel && function.isDefined;
  });
  try {
    if (kernel != module->functions.end()) compile(*module, kernel->name, settingsOf(text));
  } catch (const ptx::Error &error) {
    fuzz::expectLine(error);
  }
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  std::mt19937 random(seed);
  std::string_view text = fuzz::textOf(data, size);
  if (text.starts_with(kMark)) ptx::takeUntil(text, '\n');
  const std::string settings = randomSettings(random);
  return fuzz::deliver(settings + fuzz::mutatePtx(text, random), data, room);
}
