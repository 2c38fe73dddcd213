// fuzz-seeds FOLDER: fills a folder for each fuzz target with the inputs in tests/fuzz/corpus, and with those
// that it makes from the tests' kernels and SPIR-V cases, and from random kernels.

#include <cstdio>
#include <filesystem>

#include "layer/base/hash.hpp"
#include "layer/base/serialize.hpp"
#include "layer/core/program_binary.hpp"
#include "tests/fuzz/kernels/generator.hpp"
#include "tests/support/process.hpp"
#include "tests/support/spirv_cases.hpp"
#include "translator/frontend/compiler.hpp"
#include "translator/program.hpp"

namespace {

using namespace scoria;
namespace fs = std::filesystem;

/// A larger module takes too long to translate, time after time.
constexpr size_t mostWords = 4000;
constexpr uint32_t checkedVariant = 2;

class Seeds {
 public:
  explicit Seeds(fs::path folder) : folder_(std::move(folder)) {
    fs::create_directories(folder_);
    fs::copy(SCORIA_SOURCE_DIR "/tests/fuzz/corpus", folder_,
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  }

  /// The variant is that of translateAll.
  void addModule(const std::string& name, std::vector<uint32_t> words, uint32_t variant) const {
    if (words.size() > mostWords) return;
    words[2] = variant;
    write("spirv", name, std::as_bytes(std::span(words)));
  }

  void addSource(const std::string& name, const std::string& source, uint32_t variant) const {
    const frontend::Result result = frontend::compile({.source = source,
                                                       .arguments = {"-cl-std=CL3.0", "-w"},
                                                       .target = translator::Target::desktop(),
                                                       .checked = (variant & checkedVariant) != 0});
    if (result.ok) addModule(name, result.spirv, variant);
  }

  /// Two modules that are linked, and all that the cache keeps of them.
  void addProgram() const {
    core::ProgramBinary binary{.type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE};
    for (const char* source :
         {"constant int table[] = {1, 2}; constant int* constant at = table; int f(int i) { return at[i]; }",
          "int f(int); kernel void k(global float* p, local int* l, read_only image2d_t image) {"
          "printf(\"%d\", *l = f(*p)); *p = sin(read_imagef(image, (int2)0).x); }"}) {
      const frontend::Result result =
          frontend::compile({.source = source, .target = translator::Target::desktop(), .separate = true});
      if (!result.ok) throw std::runtime_error(result.log);
      binary.modules.push_back({.specializations = {{1, 4, 2}}, .spirv = result.spirv});
      addValue("source", result);
    }
    const std::vector<uint8_t> bytes = core::encodeBinary(binary);
    write("binary", "linked", std::as_bytes(std::span(bytes).first(bytes.size() - sizeof(Hash))));

    const translator::Input inputs[] = {{binary.modules[0].spirv}, {binary.modules[1].spirv}};
    const translator::Program program(inputs, {.checksBounds = true}, translator::Target::desktop());
    addValue("declarations", program.kernels(), program.data());
    addValue("shader", program.translate(0));
  }

 private:
  void write(const char* target, const std::string& name, std::span<const std::byte> bytes) const {
    fs::create_directories(folder_ / target);
    test::writeFile(folder_ / target / name, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }

  template <class... Values>
  void addValue(const std::string& name, const Values&... values) const {
    const std::vector<uint8_t> bytes = serialize(values...);
    write("cache", name, std::as_bytes(std::span(bytes)));
  }

  fs::path folder_;
};

}  // namespace

int main(int count, char** arguments) try {
  if (count != 2) throw std::runtime_error("usage: fuzz-seeds FOLDER");
  const Seeds seeds(arguments[1]);
  uint32_t number = 0;
  for (const test::SpirvCase& entry : test::spirvCases("results.spvasm")) {
    ++number;
    seeds.addModule("case-" + std::to_string(number), test::spirvWith(entry.fragment), number);
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(SCORIA_SOURCE_DIR "/tests/kernels")) {
    if (entry.path().extension() != ".cl") continue;
    const std::string name = entry.path().stem();
    seeds.addSource(name, test::readFile(entry.path()), 0);
    seeds.addSource(name + "-checked", test::readFile(entry.path()), checkedVariant);
  }
  for (uint32_t seed = 0; seed < 64; ++seed)
    seeds.addSource("random-" + std::to_string(seed), fuzz::generateKernel(seed), seed);
  seeds.addProgram();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fuzz-seeds: %s\n", error.what());
  return 1;
}
