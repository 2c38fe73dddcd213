// Compiles the built-in library into one SPIR-V module for each function, and writes them as C++.

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>
#include <stdexcept>

#include "shaders/library/packer/libclc.hpp"
#include "translator/frontend/clc/optimize.hpp"
#include "translator/frontend/clc/parse.hpp"
#include "translator/frontend/clc/write_spirv.hpp"

namespace scoria::library {
namespace {

using Modules = std::map<std::string, std::vector<uint32_t>>;

std::unique_ptr<llvm::Module> compile(const std::string& folder, unsigned bits, llvm::LLVMContext& context) {
  const frontend::Request request{
      .source = "#include \"library.cl\"\n",
      .arguments = {"-Wall", "-Wno-bitwise-op-parentheses", "-Werror", "-DBITS=" + std::to_string(bits)},
      .target = translator::Target::desktop()};
  clc::Parsed parsed = clc::parse({request, folder}, context);
  if (!parsed.module) throw std::runtime_error(parsed.log);
  return std::move(parsed.module);
}

/// A module with the function, its tables, and declarations of what it calls.
std::vector<uint32_t> extract(const llvm::Function& function) {
  llvm::ValueToValueMapTy copies;
  const std::unique_ptr<llvm::Module> module =
      llvm::CloneModule(*function.getParent(), copies, [&](const llvm::GlobalValue* global) {
        return global == &function || llvm::isa<llvm::GlobalVariable>(global);
      });
  for (llvm::GlobalObject& object : llvm::make_early_inc_range(module->global_objects())) {
    object.removeDeadConstantUsers();
    if (object.use_empty() && object.getName() != function.getName()) object.eraseFromParent();
  }
  return clc::writeSpirv(*module);
}

void addPrecision(Modules& modules, const std::string& folder, const std::string& libclc, unsigned bits) {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = compile(folder, bits, context);
  addFromLibclc(*module, libclc, bits);
  if (llvm::verifyModule(*module, &llvm::errs())) throw std::runtime_error("the library is malformed");
  clc::optimize(*module);
  for (const llvm::Function& function : *module) {
    if (function.isDeclaration()) continue;
    if (function.hasLocalLinkage()) throw std::runtime_error(function.getName().str() + " was not inlined");
    modules[function.getName().str()] = extract(function);
  }
}

void writeIndex(llvm::raw_ostream& out, const Modules& modules) {
  out << "#include \"shaders/library/index.hpp\"\n\nnamespace scoria::library {\n\n";
  for (const auto& [name, words] : modules) {
    out << "constexpr uint32_t " << name << "[] = {";
    for (const uint32_t word : words) out << word << ',';
    out << "};\n";
  }
  out << "\nconstexpr IndexEntry entries[] = {\n";
  for (const auto& entry : modules) out << "{\"" << entry.first << "\", " << entry.first << "},\n";
  out << "};\n\nstd::span<const IndexEntry> index() { return entries; }\n\n}\n";
}

}  // namespace
}  // namespace scoria::library

int main(int count, char** arguments) try {
  if (count != 4) throw std::runtime_error("usage: scoria_library_packer SOURCE_FOLDER LIBCLC.bc OUTPUT.cpp");
  scoria::library::Modules modules;
  for (const unsigned bits : {32U, 64U})
    scoria::library::addPrecision(modules, arguments[1], arguments[2], bits);
  llvm::ExitOnError()(llvm::writeToOutput(arguments[3], [&](llvm::raw_ostream& out) {
    scoria::library::writeIndex(out, modules);
    return llvm::Error::success();
  }));
  return 0;
} catch (const std::exception& error) {
  llvm::errs() << error.what() << '\n';
  return 1;
}
