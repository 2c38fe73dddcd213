// Choosing among lanes, and moving vectors to and from memory.

#include <bit>

#include "translator/passes/builtins/conversions.hpp"
#include "translator/passes/builtins/instruction_set.hpp"

namespace scoria::translator::builtins {
namespace {

/// A vector lane tests its top bit, a scalar tests for non-zero.
Value* select(Emitter& e, const Call& call) {
  Value* isSet = e.compareWith(call.type.isVector() ? Op::SLessThan : Op::INotEqual, call[2], 0);
  return e.select(isSet, call[1], call[0]);
}

Value* bitSelect(Emitter& e, const Call& call) {
  Value* whenClear = e.bitsOf(call[0]);
  Value* differing = e.bitXor(whenClear, e.bitsOf(call[1]));
  return e.bitcast(e.bitXor(whenClear, e.bitAnd(differing, e.bitsOf(call[2]))), call.type);
}

/// Each bit of the mask that counts halves the candidates.
Value* shuffle(Emitter& e, const Call& call) {
  Value* mask = call.arguments.back();
  std::vector<Value*> candidates;
  for (Value* source : std::span(call.arguments).first(call.arguments.size() - 1)) {
    for (Value* lane : e.lanes(source)) candidates.push_back(lane);
  }
  candidates.resize(std::bit_ceil(candidates.size()), e.zero(call.type.scalar()));

  if (const auto* known = mask->as<ir::Constant>()) {
    std::vector<Value*> chosen;
    for (const uint64_t index : known->lanes()) chosen.push_back(candidates[index % candidates.size()]);
    return e.construct(chosen);
  }
  for (Value*& candidate : candidates) candidate = e.splat(candidate, call.type.lanes);
  for (size_t half = candidates.size() / 2; half > 0; half /= 2) {
    Value* isUpper = e.compareWith(Op::INotEqual, e.mask(mask, half), 0);
    for (size_t i = 0; i < half; ++i) candidates[i] = e.select(isUpper, candidates[half + i], candidates[i]);
  }
  return candidates[0];
}

/// What an array of vectors is aligned to. Aligned as a vector, three lanes take the room of four.
enum class AlignedAs : uint8_t { Element, Vector };

struct Place {
  Value* pointer;
  uint64_t alignment;
};

Place locate(Emitter& e, Value* offset, Value* base, Type type, AlignedAs aligned) {
  const unsigned stride = aligned == AlignedAs::Vector ? std::bit_ceil(type.bytes()) : type.bytes();
  return {e.pointerAdd(base, offset, stride), aligned == AlignedAs::Vector ? stride : type.laneBytes()};
}

Value* loadAs(Emitter& e, const Call& call, Type type, AlignedAs aligned) {
  call.require(call.literals.empty() || call.literals[0] == type.lanes);
  const Place place = locate(e, call[0], call[1], type, aligned);
  return e.load(type, place.pointer, place.alignment);
}

Value* storeAs(Emitter& e, const Call& call, Value* value, AlignedAs aligned) {
  const Place place = locate(e, call[1], call[2], value->type(), aligned);
  return e.store(place.pointer, value, place.alignment);
}

Value* load(Emitter& e, const Call& call) { return loadAs(e, call, call.type, AlignedAs::Element); }
Value* store(Emitter& e, const Call& call) { return storeAs(e, call, call[0], AlignedAs::Element); }

template <AlignedAs Aligned>
Value* loadHalf(Emitter& e, const Call& call) {
  Value* bits = loadAs(e, call, Type::integer(16, call.type.lanes), Aligned);
  return convertFloat(e, decodeHalf(e, bits), call.type.bits);
}

template <AlignedAs Aligned>
Value* storeHalf(Emitter& e, const Call& call) {
  return storeAs(e, call, encodeHalf(e, call[0], roundingOf(call.literals, Rounding::NearestEven)), Aligned);
}

constexpr Builtin table[] = {
    {cl::Select, "select", "xxxk", select},
    {cl::Bitselect, "bitselect", "xxxx", bitSelect},
    {cl::Shuffle, "shuffle", "xvk", shuffle},
    {cl::Shuffle2, "shuffle2", "xvvk", shuffle},
    {cl::Vloadn, "vloadn", "xop#", load},
    {cl::Vstoren, "vstoren", "-xop", store},
    {cl::Vload_half, "vload_half", "fop", loadHalf<AlignedAs::Element>},
    {cl::Vload_halfn, "vload_halfn", "fop#", loadHalf<AlignedAs::Element>},
    {cl::Vloada_halfn, "vloada_halfn", "fop#", loadHalf<AlignedAs::Vector>},
    {cl::Vstore_half, "vstore_half", "-fop", storeHalf<AlignedAs::Element>},
    {cl::Vstore_half_r, "vstore_half_r", "-fop#", storeHalf<AlignedAs::Element>},
    {cl::Vstore_halfn, "vstore_halfn", "-fop", storeHalf<AlignedAs::Element>},
    {cl::Vstore_halfn_r, "vstore_halfn_r", "-fop#", storeHalf<AlignedAs::Element>},
    {cl::Vstorea_halfn, "vstorea_halfn", "-fop", storeHalf<AlignedAs::Vector>},
    {cl::Vstorea_halfn_r, "vstorea_halfn_r", "-fop#", storeHalf<AlignedAs::Vector>},
};

}  // namespace

std::span<const Builtin> vectorBuiltins() { return table; }

}  // namespace scoria::translator::builtins
