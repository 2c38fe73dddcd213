#include "translator/library/target_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <stdexcept>

namespace scoria::library {
namespace {

using translator::FeatureName;
using translator::featureNames;
using translator::Target;
using enum translator::Feature;

// What every device of a version has, and the three widths of integer that few lack.
constexpr Target vulkan12 = Target().set(Int8).set(Int16).set(Int64);
constexpr Target vulkan13 = Target(vulkan12).set(MemoryModel);
constexpr Target vulkan14 = Target{.features = vulkan13.features, .pushConstantBytes = 256}
                                .set(Storage8)
                                .set(Storage16)
                                .set(ScalarLayout)
                                .set(SpecialValues32);

struct Base {
  std::string_view name;
  Target target;
};

constexpr Base bases[] = {{"desktop", Target::desktop()},
                          {"vulkan1.2", vulkan12},
                          {"vulkan1.3", vulkan13},
                          {"vulkan1.4", vulkan14}};

struct Number {
  std::string_view prefix;
  uint32_t Target::* field;
  bool (*isValid)(uint32_t);
  std::string_view rule;
};

constexpr Number numbers[] = {
    {"push-constants=", &Target::pushConstantBytes,
     [](uint32_t n) { return n >= 128 && n <= 4096 && n % 4 == 0; }, "a multiple of 4 from 128 to 4096"},
    {"subgroup-size=", &Target::subgroupSize, [](uint32_t n) { return std::has_single_bit(n) && n <= 128; },
     "a power of two up to 128"}};

[[noreturn]] void refuse(std::string_view word, std::string_view expected) {
  throw std::runtime_error(fmt::format("the target has '{}' where it needs {}", word, expected));
}

void applyChange(Target& target, std::string_view word) {
  for (const Number& number : numbers) {
    if (!word.starts_with(number.prefix)) continue;
    const char* const last = word.data() + word.size();
    const auto [end, error] = std::from_chars(word.data() + number.prefix.size(), last, target.*number.field);
    if (error != std::errc() || end != last || !number.isValid(target.*number.field))
      refuse(word, number.rule);
    return;
  }
  if (!word.starts_with('+') && !word.starts_with('-')) {
    refuse(word, "+FEATURE, -FEATURE, push-constants=BYTES or subgroup-size=N");
  }
  const auto* named = std::ranges::find(featureNames, word.substr(1), &FeatureName::name);
  if (named == std::end(featureNames)) refuse(word, "a feature that `man scoria` lists");
  target.set(named->feature, word[0] == '+');
}

}  // namespace

std::vector<std::string> targetBases() {
  std::vector<std::string> names;
  for (const Base& base : bases) names.emplace_back(base.name);
  return names;
}

Target parseTarget(std::string_view text) {
  const std::string_view first = text.substr(0, text.find(','));
  const Base* base = std::ranges::find(bases, first, &Base::name);
  if (base == std::end(bases)) refuse(first, fmt::format("one of {}", fmt::join(targetBases(), ", ")));
  Target target = base->target;
  for (text.remove_prefix(first.size()); !text.empty();) {
    const std::string_view word = text.substr(1, text.find(',', 1) - 1);
    applyChange(target, word);
    text.remove_prefix(word.size() + 1);
  }
  return target;
}

std::string targetText(const Target& target) {
  const Base& base = *std::ranges::min_element(
      bases, {}, [&](const Base& each) { return std::popcount(each.target.features ^ target.features); });
  std::string text(base.name);
  for (const FeatureName& entry : featureNames) {
    const bool present = target.has(entry.feature);
    if (present != base.target.has(entry.feature)) text.append(present ? ",+" : ",-").append(entry.name);
  }
  for (const Number& number : numbers) {
    if (target.*number.field != base.target.*number.field)
      text += fmt::format(",{}{}", number.prefix, target.*number.field);
  }
  return text;
}

}  // namespace scoria::library
