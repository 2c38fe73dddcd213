// SPIR-V modules, as clCreateProgramWithIL takes them.

#include "tests/fuzz/target.hpp"
#include "tests/fuzz/translate.hpp"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::vector<uint32_t> words = scoria::fuzz::wordsOf({data, size});
  const scoria::translator::Input input{words};
  // The header's word for the generator means nothing to the translator.
  scoria::fuzz::translateAll({&input, 1}, words.size() > 2 ? words[2] : 0);
  return 0;
}
