#include "translator/frontend/options.hpp"

#include <algorithm>

namespace scoria::frontend {
namespace {

enum class Form : uint8_t {
  Flag,
  Joined,            ///< The value follows the name in the same word.
  JoinedOrSeparate,  ///< Or it is the next word.
};

enum Stages : uint8_t { Compiling = 1, Linking = 2, Both = Compiling | Linking };

struct Standard {
  std::string_view name;
  std::string_view clangName;
  bool nonUniformGroups;
};

struct Parse {
  BuildOptions options;
  std::string_view value;
  const Standard* standard = nullptr;  ///< The last that was named.
  bool uniformRequested = false;
};

struct Option {
  std::string_view name;
  Stages stages;
  bool forwarded;  ///< Whether clang gets it as it is.
  void (*apply)(Parse&) = nullptr;
  Form form = Form::Flag;
};

constexpr Standard standards[] = {{"CL", "CL1.0", false},         {"CL1.0", "CL1.0", false},
                                  {"CL1.1", "CL1.1", false},      {"CL1.2", "CL1.2", false},
                                  {"CL2.0", "CL2.0", true},       {"CL3.0", "CL3.0", true},
                                  {"CL3.1", "CL3.0", true},       {"CLC++", "CLC++1.0", true},
                                  {"CLC++1.0", "CLC++1.0", true}, {"CLC++2021", "CLC++2021", true}};

void chooseStandard(Parse& parse) {
  std::string name(parse.value);
  for (char& c : name) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  const auto* standard = std::ranges::find(standards, name, &Standard::name);
  if (standard == std::end(standards)) {
    throw OptionError("unknown language version in '-cl-std=" + std::string(parse.value) + "'");
  }
  parse.options.compilerArguments.push_back("-cl-std=" + std::string(standard->clangName));
  parse.standard = standard;
}

void relaxMath(Parse& parse) { parse.options.translator.relaxedMath = true; }

constexpr Option table[] = {
    {"-D", Compiling, true, nullptr, Form::JoinedOrSeparate},
    {"-U", Compiling, true, nullptr, Form::JoinedOrSeparate},
    {"-I", Compiling, true, nullptr, Form::JoinedOrSeparate},
    {"-cl-std=", Compiling, false, chooseStandard, Form::Joined},
    {"-cl-single-precision-constant", Compiling, true},
    {"-cl-denorms-are-zero", Both, false, [](Parse& p) { p.options.translator.denormalsAreZero = true; }},
    {"-cl-fp32-correctly-rounded-divide-sqrt", Compiling, true,
     [](Parse& p) { p.options.translator.correctlyRoundedDivideSqrt = true; }},
    {"-cl-opt-disable", Compiling, true, [](Parse& p) { p.options.translator.optimize = false; }},
    {"-cl-strict-aliasing", Compiling, false},
    {"-cl-uniform-work-group-size", Compiling, false, [](Parse& p) { p.uniformRequested = true; }},
    {"-cl-no-subgroup-ifp", Both, false},
    {"-cl-mad-enable", Compiling, true},
    {"-cl-no-signed-zeros", Both, true},
    {"-cl-no-signed-zeroes", Linking, false},
    {"-cl-unsafe-math-optimizations", Both, true, relaxMath},
    {"-cl-finite-math-only", Both, true},
    {"-cl-fast-relaxed-math", Both, true, relaxMath},
    {"-cl-kernel-arg-info", Compiling, false, [](Parse& p) { p.options.argumentInfo = true; }},
    {"-g", Compiling, false},
    {"-w", Compiling, true},
    {"-W", Compiling, true, nullptr, Form::Joined},
    {"-create-library", Linking, false, [](Parse& p) { p.options.createLibrary = true; }},
    {"-enable-link-options", Linking, false, [](Parse& p) { p.options.enableLinkOptions = true; }},
};

const Option& findOption(std::string_view word, Stage stage) {
  const auto* option = std::ranges::find_if(table, [&](const Option& candidate) {
    return candidate.form == Form::Flag ? word == candidate.name : word.starts_with(candidate.name);
  });
  if (option == std::end(table)) throw OptionError("unknown option '" + std::string(word) + "'");
  if ((option->stages & (stage == Stage::Link ? Linking : Compiling)) == 0) {
    throw OptionError("'" + std::string(word) + "' is an option of the " +
                      (stage == Stage::Link ? "compiler, not the linker" : "linker, not the compiler"));
  }
  return *option;
}

bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// A single quote anywhere else is a character of the word, and so is one of a literal, as in -DC='x'.
bool opensSingleQuotes(std::string_view word, std::string_view rest) {
  if (word.empty() || word == "-I" || word == "-D") return true;
  const size_t length = rest.find('\'', 1);
  const bool isCharacterLiteral = length == 2 || rest.starts_with("'\\");
  return word.ends_with('=') && !isCharacterLiteral;
}

/// Takes the word at the start of `text` off it.
std::string takeWord(std::string_view& text) {
  std::string word;
  char quote = 0;
  for (; !text.empty() && (quote != 0 || !isSpace(text[0])); text.remove_prefix(1)) {
    const char c = text[0];
    if (c == '\\' && quote != '\'' && text.size() > 1 && (text[1] == '"' || (quote == 0 && text[1] == ' '))) {
      text.remove_prefix(1);
      word += text[0];
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || (c == '\'' && opensSingleQuotes(word, text)))) {
      quote = c;
    } else {
      word += c;
    }
  }
  if (quote != 0) throw OptionError("a quote is not closed in the option '" + word + "'");
  return word;
}

}  // namespace

std::vector<std::string> splitOptions(std::string_view text) {
  std::vector<std::string> words;
  while (!text.empty()) {
    if (isSpace(text[0])) {
      text.remove_prefix(1);
    } else {
      words.push_back(takeWord(text));
    }
  }
  return words;
}

BuildOptions parseOptions(const std::vector<std::string>& words, Stage stage) {
  Parse parse;
  for (size_t i = 0; i < words.size(); ++i) {
    const Option& option = findOption(words[i], stage);
    parse.value = std::string_view(words[i]).substr(option.name.size());
    if (option.form == Form::JoinedOrSeparate && parse.value.empty() && i + 1 < words.size()) {
      parse.value = words[++i];
    }
    if (option.form != Form::Flag && parse.value.empty()) {
      throw OptionError("the option '" + std::string(option.name) + "' needs a value");
    }
    if (option.forwarded) parse.options.compilerArguments.emplace_back(option.name).append(parse.value);
    if (option.apply != nullptr) option.apply(parse);
  }
  if (parse.options.enableLinkOptions && !parse.options.createLibrary) {
    throw OptionError("'-enable-link-options' needs '-create-library'");
  }
  parse.options.uniformGroups =
      parse.uniformRequested || parse.standard == nullptr || !parse.standard->nonUniformGroups;
  // OpenCL C 3.1 is 3.0 with the built-ins of some extensions, which clang declares in any case.
  if (parse.standard != nullptr && parse.standard->name == "CL3.1") {
    std::vector<std::string>& arguments = parse.options.compilerArguments;
    arguments.insert(arguments.begin(), {"-U__OPENCL_C_VERSION__", "-D__OPENCL_C_VERSION__=310"});
  }
  return std::move(parse.options);
}

}  // namespace scoria::frontend
