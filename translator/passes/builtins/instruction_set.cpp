#include "translator/passes/builtins/instruction_set.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "translator/ir/text.hpp"
#include "translator/passes/builtins/builtins.hpp"
#include "translator/passes/builtins/conversions.hpp"

namespace scoria::translator::builtins {
namespace {

const Builtin& findBuiltin(uint64_t number) {
  static const auto byNumber = [] {
    std::array<const Builtin*, cl::UMad_hi + 1> table{};
    for (const auto family :
         {commonBuiltins(), geometricBuiltins(), integerBuiltins(), mathsBuiltins(), vectorBuiltins()}) {
      for (const Builtin& builtin : family) table[builtin.number] = &builtin;
    }
    return table;
  }();
  if (number >= byNumber.size() || byNumber[number] == nullptr) {
    throw Error("OpenCL.std has no instruction " + std::to_string(number));
  }
  return *byNumber[number];
}

bool spreads(char letter) { return std::string_view("fixkn").find(letter) != std::string_view::npos; }

bool fits(char letter, Type type, Type generic) {
  switch (letter) {
    case 'f': return type == generic && type.isFloat();
    case 'i': return type == generic && type.isInt();
    case 'x': return type == generic && (type.isInt() || type.isFloat());
    case 's': return type == generic.scalar();
    case 'v': return type.scalar() == generic.scalar();
    case 'k': return type.isInt() && type.lanes == generic.lanes;
    case 'n': return type == ir::i32.withLanes(generic.lanes);
    case 'h': return type == generic.withBits(generic.bits / 2U);
    case 'o': return type.isInt() && !type.isVector();
    case 'p': return type.isPointer();
    default: return type.isVoid();
  }
}

/// The type that the signature calls T. Throws Error unless the call fits the signature.
Type checkSignature(const Call& call) {
  const std::string_view signature = call.builtin.signature;
  const size_t values = std::min(signature.find('#'), signature.size());
  call.require(values == 1 + call.arguments.size() && signature.size() - values == call.literals.size());
  const size_t first = signature.find_first_of("fix");
  const Type generic = first == 0 || first >= values ? call.type : call[first - 1]->type();
  call.require(fits(signature[0], call.type, generic));
  for (size_t i = 1; i < values; ++i) {
    const Type type = call[i - 1]->type();
    const bool isSpread = spreads(signature[i]) && !type.isVector();
    call.require(fits(signature[i], isSpread ? type.withLanes(generic.lanes) : type, generic));
  }
  return generic;
}

bool isHalf(Type type) { return type.scalar() == ir::f16; }

}  // namespace

void Call::require(bool holds) const {
  if (holds) return;
  std::string list;
  for (const Value* argument : arguments) list += (list.empty() ? "" : ", ") + ir::toText(argument->type());
  throw Error("OpenCL.std has no " + ir::toText(type) + " " + std::string(builtin.name) + "(" + list + ")" +
              (literals.empty() ? "" : " with the literal " + std::to_string(literals[0])));
}

Value* Emitter::invoke(uint64_t number, Type type, List<Value*> arguments, List<uint64_t> literals) {
  Call call{findBuiltin(number), type, {arguments.begin(), arguments.end()}, literals};
  const Type generic = checkSignature(call);
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (spreads(call.builtin.signature[1 + i]) && !call[i]->type().isVector()) {
      call.arguments[i] = splat(call[i], generic.lanes);
    }
  }
  return call.builtin.lower(*this, call);
}

Call widened(Emitter& e, const Call& call) {
  Call wide = call;
  if (isHalf(wide.type)) wide.type = wide.type.withBits(32);
  for (Value*& argument : wide.arguments) {
    if (isHalf(argument->type())) argument = convertFloat(e, argument, 32);
  }
  return wide;
}

Value* narrowed(Emitter& e, Value* result, Type type) {
  return result->type() == type ? result : convertFloat(e, result, type.bits);
}

}  // namespace scoria::translator::builtins

void scoria::translator::checkBuiltin(const ir::Instruction& instruction) {
  builtins::checkSignature({builtins::findBuiltin(instruction.literals[0]), instruction.type(),
                            instruction.operands(), std::span(instruction.literals).subspan(1)});
}
