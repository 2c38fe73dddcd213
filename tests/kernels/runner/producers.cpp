#include "tests/kernels/runner/producers.hpp"

#include <filesystem>
#include <iterator>
#include <sstream>

#include "tests/support/process.hpp"

namespace scoria::test {
namespace {

void mustExecute(const std::vector<std::string>& command) {
  const Outcome outcome = execute(command);
  if (outcome.status != 0) throw std::runtime_error(command[0] + " failed: " + outcome.err.substr(0, 600));
}

}  // namespace

const std::vector<Producer>& producers() {
  static const std::vector<Producer> all = {{"clang-22-O0", Producer::Route::LlvmBackEnd, "-O0"},
                                            {"clang-22-O2", Producer::Route::LlvmBackEnd, "-O2"},
                                            {"llvm-spirv-15-O0", Producer::Route::KhronosTranslator, "-O0"},
                                            {"llvm-spirv-15-O2", Producer::Route::KhronosTranslator, "-O2"}};
  return all;
}

std::string produce(const Producer& producer, const std::string& casePath, const std::string& buildOptions) {
  const ScratchFolder folder;
  const std::string module = folder / "case.spv";
  const auto compile = [&](std::vector<std::string> command) {
    command.insert(command.end(), {"-c", "-w", "-fno-crash-diagnostics", producer.optimization, casePath});
    std::istringstream options(buildOptions);
    command.insert(command.end(), std::istream_iterator<std::string>(options), {});
    mustExecute(command);
  };
  if (producer.route == Producer::Route::LlvmBackEnd) {
    compile({"clang-22", "--target=spirv64v1.4", "-fintegrated-objemitter", "-o", module});
  } else {
    compile({"clang-15", "--target=spir64", "-Xclang", "-no-opaque-pointers", "-emit-llvm", "-o",
             folder / "case.bc"});
    mustExecute({"llvm-spirv-15", folder / "case.bc", "-o", module});
  }
  return readFile(module);
}

std::optional<std::string> knownFault(const Producer& producer, const std::string& casePath) {
  std::istringstream table(readFile(SCORIA_SOURCE_DIR "/tests/kernels/producer-faults.tsv"));
  const std::string caseName = std::filesystem::path(casePath).stem();
  for (std::string name, prefix, reason;
       std::getline(table, name, '\t') && std::getline(table, prefix, '\t') && std::getline(table, reason);) {
    if (name == caseName && producer.name.starts_with(prefix)) return reason;
  }
  return std::nullopt;
}

}  // namespace scoria::test
