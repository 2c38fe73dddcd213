#include <algorithm>
#include <optional>

#include "translator/passes/interface/interface.hpp"
#include "translator/passes/interface/parameter.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

/// An access to a private object, or a pointer into one.
struct Place {
  Instruction* at;
  std::optional<uint64_t> offset;  ///< Absent if it is chosen at run time.
};

/// A private object that holds nothing but the bytes of one argument, each at its own offset.
class ArgumentCopy {
 public:
  static std::optional<ArgumentCopy> of(Instruction& object, const KernelInfo& kernel) {
    ArgumentCopy copy;
    copy.pointers_.push_back({&object, 0});
    for (size_t i = 0; i < copy.pointers_.size(); ++i) {
      const Place pointer = copy.pointers_[i];
      for (const Use& use : pointer.at->uses()) {
        if (use.operand != 0 || !copy.add(*use.user, pointer.offset)) return std::nullopt;
      }
    }
    if (!copy.argument_) return std::nullopt;
    const translator::Argument& argument = kernel.arguments.at(*copy.argument_);
    const bool isWhole =
        argument.kind == ArgumentKind::Value && object.literals[0] <= roundUp(argument.size, 4);
    return isWhole ? std::optional(std::move(copy)) : std::nullopt;
  }

  void readInPlace() const {
    Instruction* object = pointers_.front().at;
    const uint64_t size = object->literals[0];
    for (Instruction* store : stores_) store->erase();
    for (const auto& [load, offset] : loads_) {
      load->literals[0] = std::min(load->literals[0], spillAlignment);
      const unsigned bytes = load->type().bytes();
      if (!offset || (*offset | bytes) % 4 != 0 || *offset > size || size - *offset < bytes) continue;
      Builder b(load);
      std::vector<Value*> words;
      for (unsigned at = 0; at < bytes; at += 4)
        words.push_back(readParameter(b, i32, ParameterKind::Argument, *argument_, *offset + at));
      load->replaceWith(b.joinBytes(words, load->type()));
    }
    const Type type = Type::pointer(Space::Constant);
    for (const Place& pointer : pointers_) pointer.at->setType(type);
    Builder b(object);
    object->replaceWith(readParameter(b, type, ParameterKind::Spill, *argument_));
  }

 private:
  bool add(Instruction& user, std::optional<uint64_t> offset) {
    if (user.has(Flag::Volatile)) return false;
    if (user.op == Op::PtrAdd) {
      const Constant* index = offset ? user.operand(1)->as<Constant>() : nullptr;
      pointers_.push_back({&user});
      if (index != nullptr)
        pointers_.back().offset = *offset + static_cast<uint64_t>(index->signedValue()) * user.literals[0];
      return true;
    }
    if (user.op == Op::Load) {
      loads_.push_back({&user, offset});
      return !user.type().isPointer();
    }
    stores_.push_back(&user);
    return user.op == Op::Store && offset && holdsBytesAt(user.operand(1), *offset);
  }

  bool holdsBytesAt(const Value* value, uint64_t offset) {
    if (const Instruction* cast = value->as(Op::Bitcast)) return holdsBytesAt(cast->operand(0), offset);
    if (const Instruction* vector = value->as(Op::Construct)) {
      for (const Value* lane : vector->operands()) {
        if (!holdsBytesAt(lane, offset)) return false;
        offset += lane->type().bytes();
      }
      return true;
    }
    const Instruction* read = value->as(Op::Parameter);
    if (read == nullptr || read->type() != i32 || read->literal<ParameterKind>(0) != ParameterKind::Argument)
      return false;
    if (!argument_) argument_ = read->literals[1];
    return read->literals[1] == argument_ && read->literals[2] == offset;
  }

  std::optional<uint64_t> argument_;
  std::vector<Place> pointers_;  ///< The object first.
  std::vector<Place> loads_;
  std::vector<Instruction*> stores_;
};

}  // namespace

void readArgumentsInPlace(Translation& translation) {
  // A few words in registers are better than a read from memory.
  constexpr uint64_t leastBytes = 32;
  std::vector<ArgumentCopy> copies;
  for (Instruction* object : *translation.module.kernel()->entry()) {
    if (object->op != Op::Alloca || object->literals[0] < leastBytes) continue;
    if (std::optional<ArgumentCopy> copy = ArgumentCopy::of(*object, translation.kernel))
      copies.push_back(std::move(*copy));
  }
  for (const ArgumentCopy& copy : copies) copy.readInPlace();
}

}  // namespace scoria::translator
