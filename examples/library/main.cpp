// Translates a kernel with the library: translate-kernel KERNEL.cl NAME SHADER.spv REFLECTION.json

#include <cstdio>
#include <fstream>
#include <scoria/translator.hpp>
#include <sstream>

namespace {

void save(const char* path, const void* bytes, size_t size) {
  std::ofstream file(path, std::ios::binary);
  file.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(size));
  if (!file.flush()) throw std::runtime_error(std::string("cannot write ") + path);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5)
    throw std::runtime_error("usage: translate-kernel KERNEL.cl NAME SHADER.spv REFLECTION.json");
  std::ostringstream source;
  if (!(source << std::ifstream(argv[1]).rdbuf()))
    throw std::runtime_error(std::string("cannot read ") + argv[1]);

  scoria::Translator::Options options;
  options.path = argv[1];
  options.target = "vulkan1.2";
  const scoria::Translator program(source.str(), options);
  const scoria::Translator::Shader shader = program.translate(argv[2]);

  save(argv[3], shader.spirv.data(), shader.spirv.size() * sizeof(uint32_t));
  save(argv[4], shader.reflection.data(), shader.reflection.size());
} catch (const scoria::Translator::Error& error) {
  std::fprintf(stderr, "%s%s: %s\n", error.log().c_str(), argv[1], error.what());
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
