#include "translator/frontend/clc/parse.hpp"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>

#include "translator/frontend/clc/builtin_lookup.hpp"
#include "translator/frontend/clc/growth.hpp"
#include "translator/frontend/clc/source_files.hpp"
#include "translator/frontend/clc/write_spirv.hpp"
#include "translator/frontend/language.hpp"
#include "translator/frontend/limits.hpp"

namespace scoria::clc {
namespace {

std::vector<std::string> commandLine(const frontend::Request& request) {
  std::string extensions = "-cl-ext=-all";
  for (const auto& items :
       {frontend::languageExtensions(request.target), frontend::languageFeatures(request.target)}) {
    for (const frontend::LanguageItem& item : items) extensions.append(",+").append(item.name);
  }
  // clang-format off
  std::vector<std::string> words = {
      "-triple", "spir64-unknown-unknown", "-x", "cl", "-cl-std=CL1.2", extensions, "-DCL_VERSION_3_1=310",
      frontend::isOpenCl31(request.target) ? "-D__OPENCL_VERSION__=310" : "-D__OPENCL_VERSION__=300",
      "-fdeclare-opencl-builtins", "-nostdsysteminc", "-nobuiltininc", "-include", preludePath,
      "-cl-kernel-arg-info", "-ferror-limit", "50", "-disable-lifetime-markers",
      // Unless it expects to optimise, clang leaves out the bodies of `inline` functions and forbids unrolling.
      "-O2",
      // Kernels pun types, spin on other work-items' stores, and pass on variables that they have not set.
      "-relaxed-aliasing", "-fno-finite-loops", "-no-enable-noundef-analysis",
      "-fc++-static-destructors=none", "-fno-threadsafe-statics"};
  // clang-format on
  if (request.checked) {
    words.insert(words.end(),
                 {"-debug-info-kind=line-tables-only", "-gembed-source", "-fdebug-compilation-dir=."});
  } else {
    words.emplace_back("-discard-value-names");
  }
  for (const std::string_view name : frontend::macrosOfEveryVersion(request.target))
    words.push_back("-D" + std::string(name));
  if (!llvm::is_contained(request.arguments, "-Werror")) {
    // Other OpenCL compilers accept these, so programs have them.
    words.insert(words.end(), {"-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion",
                               "-Wno-error=implicit-int"});
  }
  // Embedded headers lie in the current directory, and come before those of -I.
  if (!request.headers.empty()) words.emplace_back("-I.");
  words.insert(words.end(), request.arguments.begin(), request.arguments.end());
  words.emplace_back("-I.");
  return words;
}

class ClockWatcher : public clang::PPCallbacks {
 public:
  explicit ClockWatcher(bool& readsClock) : readsClock_(readsClock) {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override {
    const clang::IdentifierInfo* macro = name.getIdentifierInfo();
    readsClock_ |= macro->isStr("__DATE__") || macro->isStr("__TIME__") || macro->isStr("__TIMESTAMP__");
  }

 private:
  bool& readsClock_;
};

#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char mipmapWrites[] = {
#embed "mipmap_writes.h" suffix(, 0)
};

/// Includes mipmap_writes.h where a program enables the extension, which spares all others its 2 ms.
class MipmapWritesIncluder : public clang::PPCallbacks {
 public:
  explicit MipmapWritesIncluder(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void PragmaOpenCLExtension(clang::SourceLocation at, const clang::IdentifierInfo* name,
                             clang::SourceLocation, unsigned state) override {
    if (state != 1 || !name->isStr("cl_khr_mipmap_image_writes")) return;
    const clang::FileID file = preprocessor_.getSourceManager().createFileID(
        llvm::MemoryBufferRef(mipmapWrites, "mipmap_writes.h"), clang::SrcMgr::C_System, 0, 0, at);
    preprocessor_.EnterSourceFile(file, nullptr, at);
  }

 private:
  clang::Preprocessor& preprocessor_;
};

bool turnsContractionOff(const clang::Token& token) {
  return token.is(clang::tok::annot_pragma_fp_contract) &&
         reinterpret_cast<uintptr_t>(token.getAnnotationValue()) == clang::tok::OOS_OFF;
}

class GenerateModule : public clang::ASTFrontendAction {
 public:
  GenerateModule(Parsed& parsed, llvm::LLVMContext& context) : parsed_(parsed), context_(context) {}

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef path) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<ClockWatcher>(parsed_.readsClock));
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<MipmapWritesIncluder>(compiler.getPreprocessor()));
    const auto builtins = llvm::makeIntrusiveRefCnt<BuiltinLookup>(compiler.getLangOpts());
    compiler.setExternalSemaSource(builtins);
    compiler.getPreprocessor().setTokenWatcher(
        [this, builtins,
         limits = PreprocessorLimits(compiler.getPreprocessor())](const clang::Token& token) mutable {
          limits.count(token);
          builtins->follow();
          contractionOff_ |= turnsContractionOff(token);
        });
    std::unique_ptr<clang::CodeGenerator> generator(clang::CreateLLVMCodeGen(
        compiler.getDiagnostics(), path, compiler.getVirtualFileSystemPtr(), compiler.getHeaderSearchOpts(),
        compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(), context_));
    generator_ = generator.get();
    return generator;
  }

  void EndSourceFileAction() override {
    if (getCompilerInstance().getDiagnostics().hasErrorOccurred()) return;
    parsed_.module = std::unique_ptr<llvm::Module>(generator_->ReleaseModule());
    if (contractionOff_) parsed_.module->addModuleFlag(llvm::Module::Max, contractionOffFlag, 1);
  }

  Parsed& parsed_;
  llvm::LLVMContext& context_;
  clang::CodeGenerator* generator_ = nullptr;
  bool contractionOff_ = false;
};

/// Leaves out the warnings past the limit, with their notes.
class LogPrinter : public clang::TextDiagnosticPrinter {
 public:
  using TextDiagnosticPrinter::TextDiagnosticPrinter;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    if (level != clang::DiagnosticsEngine::Note)
      isLeftOut_ = level == clang::DiagnosticsEngine::Warning && getNumWarnings() >= frontend::maxWarnings;
    if (!isLeftOut_) TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
  }

 private:
  bool isLeftOut_ = false;
};

void runClang(const frontend::Job& job, llvm::LLVMContext& context, Parsed& parsed) {
  llvm::raw_string_ostream log(parsed.log);
  clang::DiagnosticOptions diagnosticOptions;
  LogPrinter printer(log, diagnosticOptions);
  clang::DiagnosticsEngine argumentDiagnostics(clang::DiagnosticIDs::create(), diagnosticOptions, &printer,
                                               false);

  const std::vector<std::string> words = commandLine(job.request);
  std::vector<const char*> arguments;
  for (const std::string& word : words) arguments.push_back(word.c_str());
  clang::CompilerInstance compiler;
  if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, argumentDiagnostics))
    return;
  auto& inputs = compiler.getFrontendOpts().Inputs;
  inputs = {clang::FrontendInputFile(job.request.path, inputs.front().getKind())};

  compiler.setVirtualFileSystem(sourceFiles(job, parsed.dependencies));
  compiler.createDiagnostics(&printer, false);
  compiler.setVerboseOutputStream(log);
  context.setDiscardValueNames(!job.request.checked);
  GenerateModule action(parsed, context);
  compiler.ExecuteAction(action);
}

}  // namespace

Parsed parse(const frontend::Job& job, llvm::LLVMContext& context) {
  Parsed parsed;
  runClang(job, context, parsed);
  return parsed;
}

}  // namespace scoria::clc
