// Where each part of nvcc's dialect hooks into Clang's front end.
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/Support/CommandLine.h>

#include "compiler/dialect/declarations.h"
#include "compiler/dialect/entities.h"
#include "compiler/dialect/host_calls.h"
#include "compiler/dialect/lambdas.h"
#include "compiler/dialect/macros.h"
#include "compiler/dialect/mender.h"
#include "compiler/plugin_protocol.h"

using namespace clang;

namespace cuweft::compiler {
namespace {

namespace cl = llvm::cl;

cl::opt<std::string> remedyFile("cuweft-remedies", cl::desc("See plugin_protocol.h"));
cl::opt<std::string> ourHeaders("cuweft-headers", cl::desc("Their folder, with a last slash"));
cl::opt<bool> hidesEntities("cuweft-hidden-entities", cl::desc("See hideDefinition"));
cl::opt<bool> staticStubs("cuweft-static-template-stubs", cl::desc("See markTemplateStub"));

// They tune nvcc's own front end, and the host's compiler never sees them.
constexpr const char *kIgnoredPragmas[] = {
    "nv_diag_suppress", "nv_diag_warning", "nv_diag_error",         "nv_diag_default",
    "nv_diag_once",     "nv_diagnostic",   "nv_exec_check_disable", "hd_warning_disable",
};

// UTF-16 and UTF-32 without a byte-order mark, whose NULs Clang would take for spaces.
struct WideFileCheck : PPCallbacks {
  explicit WideFileCheck(Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind,
                        FileID, SourceLocation) override {
    const SourceManager &sources = preprocessor.getSourceManager();
    const auto text = sources.getBufferDataIfLoaded(file);
    if (reason != LexedFileChangeReason::EnterFile || !text || !text->take_front(4).contains('\0'))
      return;
    DiagnosticsEngine &engine = preprocessor.getDiagnostics();
    engine.Report(engine.getCustomDiagID(DiagnosticsEngine::Fatal,
                                         "'%0' holds NUL bytes, as UTF-16 without a byte-order "
                                         "mark does: save it as UTF-8"))
        << sources.getBufferName(sources.getLocForStartOfFile(file));
  }

  Preprocessor &preprocessor;
};

class Dialect : public SemaConsumer {
public:
  explicit Dialect(CompilerInstance &compiler)
      : tokens_(compiler.getPreprocessor(), compiler.getLangOpts()),
        faults_(new FaultLog(compiler.getDiagnostics(), tokens_)) {
    compiler.getDiagnostics().setClient(faults_);
    Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<MacroShield>(preprocessor, ourHeaders));
    preprocessor.addPPCallbacks(std::make_unique<WideFileCheck>(preprocessor));
    for (const char *name : kIgnoredPragmas)
      preprocessor.AddPragmaHandler(new EmptyPragmaHandler(name));
    readRemedies();
  }

  void InitializeSema(Sema &sema) override {
    faults_->attach(sema_ = &sema);
    if (!sema.getLangOpts().CUDAIsDevice) return;
    // Any earlier, Clang would take it for a precompiled header, and set up no builtins.
    hostCalls_ = llvm::makeIntrusiveRefCnt<HostCalls>(sema);
    sema.Context.setExternalSource(hostCalls_);
    sema.addExternalSource(hostCalls_);
  }

  ASTMutationListener *GetASTMutationListener() override { return &lambdas_; }

  // These come just before the code generator's.
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) prepare(declaration);
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override { prepare(variable); }

  void HandleTranslationUnit(ASTContext &context) override {
    const std::string remedies = Mender(*sema_, tokens_, faults_->faults(), known_).findRemedies();
    if (!remedies.empty()) {
      appendRemedies(remedies);
    } else if (hostCalls_) {
      hostCalls_->markCallers();
      checkDeferredTemplates(*sema_);
      const bool isNvrtc = sema_->getPreprocessor().isMacroDefined("__CUDACC_RTC__");
      forEachDeclaration(context.getTranslationUnitDecl(), [&](const Decl &declaration) {
        checkDeviceName(declaration);
        if (isNvrtc) refuseHostEntity(declaration);
      });
    } else if (staticStubs) {
      forEachDeclaration(context.getTranslationUnitDecl(), warnOfAbsentInstances);
    }
    faults_->attach(nullptr);
  }

private:
  void prepare(Decl *outer) {
    if (hostCalls_) return hostCalls_->markCallers();
    forEachDeclaration(outer, [](Decl &declaration) {
      if (hidesEntities) hideDefinition(declaration);
      if (staticStubs) markTemplateStub(declaration);
    });
  }

  void readRemedies() {
    const auto file = llvm::MemoryBuffer::getFile(remedyFile, true, true, /*IsVolatile=*/true);
    if (!file) return;
    for (StringRef line : llvm::split((*file)->getBuffer(), '\n'))
      if (known_.insert(line).second && line.consume_front(kEditLine)) tokens_.load(line);
  }

  // In one write, since the other side may do so too. The error stops the code generator.
  void appendRemedies(const std::string &lines) {
    std::error_code error;
    llvm::raw_fd_ostream file(remedyFile, error, llvm::sys::fs::OF_Append);
    file.SetUnbuffered();
    if (!error) file << lines;
    complain(sema_->getDiagnostics(), {}, "the source needs the remedies in '%0'") << remedyFile;
  }

  Tokens tokens_;
  FaultLog *faults_; // The diagnostics engine owns it.
  Lambdas lambdas_;
  IntrusiveRefCntPtr<HostCalls> hostCalls_; // On the device's side.
  Sema *sema_ = nullptr;
  llvm::StringSet<> known_;
};

struct DialectAction : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    return std::make_unique<Dialect>(compiler);
  }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<DialectAction> kDialect("cuweft", "nvcc's dialect");

} // namespace
} // namespace cuweft::compiler
