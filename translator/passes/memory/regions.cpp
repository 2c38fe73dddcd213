#include "translator/passes/memory/regions.hpp"

#include <tuple>

#include "translator/error.hpp"
#include "translator/passes/interface/parameter.hpp"
#include "translator/passes/memory/access.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// A longer sum is computed once and becomes a root, which keeps the work linear.
constexpr size_t mostTerms = 6;
/// The addresses set aside for a region's local arguments; more than any device has.
constexpr uint64_t argumentAddresses = 1 << 22;

struct Extent {
  uint64_t size;
  uint64_t alignment;
};

Extent extentOf(const Value* object) {
  if (const auto* variable = object->as<Variable>()) return {variable->size, variable->alignment};
  return {object->as<Instruction>()->literals[0], object->as<Instruction>()->literals[1]};
}

bool isArgument(const Value* object) {
  const auto* variable = object->as<Variable>();
  return variable != nullptr && !variable->sizeConstants.empty();
}

bool becomesInteger(const Value* pointer) {
  return std::ranges::any_of(pointer->uses(), [](const Use& use) { return use.user->op == Op::PtrToInt; });
}

/// Whether a pointer could be made again from its address.
bool escapes(const Value* pointer) {
  return std::ranges::any_of(pointer->uses(), [](const Use& use) {
    return use.user->op == Op::PtrToInt &&
           !std::ranges::all_of(use.user->uses(), [](const Use& next) { return isComparison(*next.user); });
  });
}

}  // namespace

bool isObject(const Value* pointer) {
  return pointer->as<Variable>() != nullptr || pointer->as(Op::Alloca) != nullptr;
}

void raiseAlignment(Value* object) {
  const Extent extent = extentOf(object);
  auto* variable = object->as<Variable>();
  (variable != nullptr ? variable->alignment : object->as<Instruction>()->literals[1]) =
      std::max(extent.alignment, alignmentAt(largestUsefulAlignment, extent.size));
}

MemoryRegions::MemoryRegions(const PointerFlow& flow, const Alignments& alignments,
                             const std::vector<Instruction*>& accesses, Space space,
                             const Translation& translation)
    : alignments_(alignments), target_(translation.target) {
  for (Value* pointer : flow.pointers()) {
    if (carriedType(pointer) == Type::pointer(space)) derive(pointer);
  }
  for (Instruction* access : accesses) derive(access->operand(0));
  connect(flow);
  collect(accesses);

  const auto wantsViews = [&](const Region& region) {
    return !std::ranges::all_of(region.accesses, [&](const ArrayAccess& access) {
      return suitsElement(access, region.element, target_);
    });
  };
  const bool allowsViews =
      space == Space::Local && target_.has(Feature::ExplicitLocalLayout) &&
      (translation.options.foldsArrayLengths || std::ranges::none_of(pointers_, isArgument));
  // With one aliased array in a shader, all must be, so there is one region.
  if (allowsViews && std::ranges::any_of(regions_, wantsViews)) {
    for (Value* pointer : pointers_) join(pointer, pointers_.front());
    collect(accesses);
    regions_.front().hasViews = true;
  }

  uint64_t nextAddress = firstArrayAddress;
  for (Region& region : regions_) layOut(region, nextAddress);
}

void MemoryRegions::derive(Value* pointer) {
  if (derivationOf_.get(pointer) != nullptr) return;
  Derivation derived{pointer, {}};
  if (const Instruction* sum = pointer->as(Op::PtrAdd)) {
    Value* base = sum->operand(0);
    derive(base);
    derived = derivation(base).offset.terms.size() < mostTerms ? derivation(base) : Derivation{base, {}};
    derived.offset.add(sum->operand(1), sum->literals[0], alignments_);
  }
  derivationOf_[pointer] = &derivations_.emplace_back(std::move(derived));
  pointers_.push_back(pointer);
}

Value* MemoryRegions::leaderOf(Value* pointer) {
  while (Value* parent = parents_.get(pointer)) {
    if (Value* grandparent = parents_.get(parent)) parents_[pointer] = grandparent;
    pointer = parent;
  }
  return pointer;
}

void MemoryRegions::join(Value* a, Value* b) {
  a = leaderOf(a);
  b = leaderOf(b);
  if (a != b) parents_[a] = b;
}

void MemoryRegions::connect(const PointerFlow& flow) {
  const auto forged = std::ranges::find_if(pointers_, isForged);
  for (Value* pointer : pointers_) {
    for (Value* source : flow.sources(pointer)) join(pointer, source);
    if (forged != pointers_.end() && (isForged(pointer) || escapes(pointer))) join(pointer, *forged);
  }
}

void MemoryRegions::collect(const std::vector<Instruction*>& accesses) {
  regions_.clear();
  regionOf_ = {};
  for (Value* pointer : pointers_) {
    Value* leader = leaderOf(pointer);
    if (regionOf_.get(leader) == nullptr) regionOf_[leader] = &regions_.emplace_back();
    Region& region = *regionOf_.get(leader);
    regionOf_[pointer] = &region;
    if (isObject(pointer)) region.objects.push_back(pointer);
    region.isObserved |= isForged(pointer) || becomesInteger(pointer);
    region.granule = std::min(region.granule, alignments_.of(derivation(pointer).root));
  }
  for (Instruction* access : accesses) {
    const Derivation& derived = derivation(access->operand(0));
    const uint64_t termAlignment = std::min(alignments_.of(derived.root), derived.offset.termAlignment());
    const uint64_t alignment =
        std::max(alignments_.ofAccess(*access), alignmentAt(termAlignment, derived.offset.bytes));
    regionOf_.get(access->operand(0))
        ->accesses.push_back({access, accessedSpace(*access) == Space::Local, alignment, termAlignment});
  }
  for (Region& region : regions_) {
    if (region.accesses.empty()) continue;
    region.element = chooseElement(region.accesses, target_);
    region.granule = std::min<uint64_t>(region.granule, region.element.bytes());
  }
}

void MemoryRegions::layOut(Region& region, uint64_t& nextAddress) {
  std::ranges::sort(region.objects, {}, [](const Value* object) {
    return std::tuple(isArgument(object), ~extentOf(object).alignment, object->id());
  });
  // No access can tell that an object lacks more alignment than this.
  const uint64_t enough = region.isObserved ? ~uint64_t{0} : largestUsefulAlignment;
  const bool isAlone = region.objects.size() == 1 && !region.hasViews;
  region.argumentPadding =
      isAlone ? std::max(region.element.bytes(), 1U) : std::min(argumentAlignment, enough);
  uint64_t largestAlignment = argumentAlignment;
  for (Value* object : region.objects) {
    const Extent extent = extentOf(object);
    largestAlignment = std::max(largestAlignment, extent.alignment);
    region.size = roundUp(region.size, std::min(extent.alignment, enough));
    places_[object] = {region.size, region.sizeConstants.size()};
    region.size += extent.size;
    if (isArgument(object)) region.sizeConstants.push_back(object->as<Variable>()->sizeConstants.front());
  }
  const uint64_t address = roundUp(nextAddress, largestAlignment);
  const uint64_t end = address + region.size + 1 + (region.sizeConstants.empty() ? 0 : argumentAddresses);
  if (end >> 31 != 0) throw Error("the kernel's local or private variables take more than 2 GiB");
  if (!region.isObserved) return;
  region.address = address;
  nextAddress = end;
}

}  // namespace scoria::translator
