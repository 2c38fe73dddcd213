#include "tests/kernels/runner/case_file.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "tests/kernels/runner/images.hpp"

namespace scoria::test {
namespace {

using Words = std::vector<std::string>;

Words split(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::string trim(const std::string& text) {
  const size_t first = text.find_first_not_of(" \t\r");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

/// The lines between `/*!` and `!*/`, with continuations joined and without comments or blanks.
Words configurationLines(const std::string& source) {
  const size_t begin = source.find("/*!");
  const size_t end = source.find("!*/");
  if (begin == std::string::npos || end == std::string::npos) throw std::runtime_error("no /*! !*/ comment");
  std::istringstream stream(source.substr(begin + 3, end - begin - 3));
  Words lines;
  bool continued = false;
  for (std::string line; std::getline(stream, line);) {
    line = trim(line.substr(0, line.find('#')));
    if (line.empty()) continue;
    if (!continued) lines.emplace_back();
    continued = line.ends_with('\\');
    if (continued) line.back() = ' ';
    lines.back() += line;
  }
  return lines;
}

/// `[buffer] TYPE[[COUNT]] (NULL | [repeat] VALUE...) [tolerance AMOUNT [ulp]]`, an image or a sampler.
CaseArgument parseArgument(Words words) {
  const auto take = [&](const char* keyword) {
    const bool present = !words.empty() && words.front() == keyword;
    if (present) words.erase(words.begin());
    return present;
  };
  CaseArgument argument;
  size_t count = 1;
  if (take("sampler")) return parseSampler(words);
  if (take("image")) {
    count = takeImageProperties(words, argument);
  } else if (take("buffer")) {
    argument.kind = CaseArgument::Kind::Buffer;
    count = std::stoul(words.at(0).substr(words.at(0).find('[') + 1));
  }
  argument.type = parseType(words.at(0).substr(0, words.at(0).find('[')));
  words.erase(words.begin());

  if (const auto keyword = std::ranges::find(words, "tolerance"); keyword != words.end()) {
    argument.tolerance = {std::stod(words.at(keyword - words.begin() + 1)), words.back() == "ulp"};
    words.erase(keyword, words.end());
  }
  if (take("NULL")) {
    argument.kind = CaseArgument::Kind::Null;
    argument.bytes.resize(count * argument.type.size());
    return argument;
  }
  if (!take("repeat") && words.size() != count * argument.type.lanes) {
    throw std::runtime_error(std::to_string(words.size()) + " values is the wrong number");
  }
  argument.bytes = encode(argument.type, count, words);
  return argument;
}

/// What [config] gives every test, and a [test] may change.
struct Section {
  CaseTest test{.range = {.global = {1, 1, 1}}};
  size_t dimensions = 1;

  void set(const std::string& key, const std::string& value) {
    const Words words = split(value);
    const auto sizes = [&] {
      std::vector<size_t> result;
      if (value == "NULL") return result;
      for (const std::string& word : words) result.push_back(std::stoull(word));
      return result;
    };
    if (key == "name") {
      test.name = value;
    } else if (key == "kernel_name") {
      test.kernelName = value;
    } else if (key == "dimensions") {
      dimensions = std::stoul(value);
    } else if (key == "global_size") {
      test.range.global = sizes();
    } else if (key == "local_size") {
      test.range.local = sizes();
    } else if (key == "global_offset") {
      test.range.offset = sizes();
    } else if (key == "arg_in" || key == "arg_out") {
      const cl_uint index = std::stoul(words.at(0));
      (key == "arg_in" ? test.inputs : test.outputs)[index] = parseArgument({words.begin() + 1, words.end()});
    } else {
      throw std::runtime_error("unknown key");
    }
  }

  CaseTest finish() {
    if (test.outputs.empty()) throw std::runtime_error("test '" + test.name + "' has no arg_out");
    for (auto* sizes : {&test.range.global, &test.range.local, &test.range.offset}) {
      if (!sizes->empty()) sizes->resize(dimensions);
    }
    return test;
  }
};

/// Returns whether the key is one that concerns the whole file.
bool setFileKey(CaseFile& file, const std::string& key, const std::string& value) {
  if (key == "build_options") {
    file.buildOptions = value;
  } else if (key == "require_device_extensions") {
    file.requiredExtensions = split(value);
  } else if (key == "expect_build_fail") {
    file.expectBuildFailure = value == "true";
  } else if (key == "expect_build_log") {
    file.expectedInLog.push_back(value);
  } else {
    return key == "clc_version_min" || key == "need_image_support";  // Scoria has both.
  }
  return true;
}

}  // namespace

CaseFile parseCaseFile(std::string source) {
  CaseFile file{.source = std::move(source)};
  std::vector<Section> sections(1);
  for (const std::string& line : configurationLines(file.source)) {
    if (line == "[config]") continue;
    if (line == "[test]") {
      sections.push_back(sections.front());
      continue;
    }
    const size_t colon = line.find(':');
    const std::string key = trim(line.substr(0, colon));
    const std::string value = trim(line.substr(colon + 1));
    try {
      if (!setFileKey(file, key, value)) sections.back().set(key, value);
    } catch (const std::exception& error) {
      throw std::runtime_error(line.substr(0, 60) + ": " + error.what());
    }
  }
  for (size_t i = 1; i < sections.size(); ++i) file.tests.push_back(sections[i].finish());
  if (file.tests.empty() && !file.expectBuildFailure) throw std::runtime_error("the case has no [test]");
  return file;
}

}  // namespace scoria::test
