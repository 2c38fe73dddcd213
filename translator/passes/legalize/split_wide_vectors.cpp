#include <algorithm>

#include "translator/ir/builder.hpp"
#include "translator/ir/cloner.hpp"
#include "translator/passes/legalize/legalize.hpp"

namespace scoria::translator {
namespace {

using namespace ir;

constexpr unsigned pieceLanes = 4;

bool isWide(Type type) { return type.lanes > pieceLanes; }

bool touchesWide(const Instruction& instruction) {
  return isWide(instruction.type()) ||
         std::any_of(instruction.operands().begin(), instruction.operands().end(),
                     [](const Value* value) { return isWide(value->type()); });
}

/// Calls `make(firstLane, pieceType)` for each piece of a wide type.
template <class Make>
std::vector<Value*> mapPieces(Type type, Make make) {
  std::vector<Value*> pieces;
  for (unsigned first = 0; first < type.lanes; first += pieceLanes) {
    pieces.push_back(make(first, type.withLanes(std::min(pieceLanes, type.lanes - first))));
  }
  return pieces;
}

/// Each wide value becomes a Construct of its pieces' lanes. The builder sees through those when a user asks
/// for a piece, so they all end up unused.
class Splitter {
 public:
  explicit Splitter(Function& function) : function_(function) {}

  void run() {
    rewrite(function_, [&](Builder& b, Instruction& instruction) -> Value* {
      if (!touchesWide(instruction)) return nullptr;
      if (instruction.op == Op::Construct) {
        scaffolding_.push_back(&instruction);
        return nullptr;
      }
      return split(b, instruction);
    });
    for (const PhiPiece& piece : phiPieces_) {
      for (size_t i = 0; i < piece.phi->incomingCount(); ++i) {
        Builder b(piece.phi->incomingBlock(i)->terminator());
        Value* whole = piece.holder->operand(2 * i);
        piece.phi->setOperand(2 * i, b.slice(whole, piece.firstLane, piece.phi->type().lanes));
      }
    }
    for (const PhiPiece& piece : phiPieces_) piece.holder->erase();
    for (Instruction* construct : scaffolding_) construct->erase();
  }

 private:
  /// `holder` is in no block. It keeps the wide phi's operands, so that they follow later replacements.
  struct PhiPiece {
    Instruction* phi;
    Instruction* holder;
    unsigned firstLane;
  };

  Value* join(Builder& b, const std::vector<Value*>& pieces) {
    Value* whole = b.concatenate(pieces);
    if (isWide(whole->type()) && whole->as(Op::Construct) != nullptr)
      scaffolding_.push_back(whole->as<Instruction>());
    return whole;
  }

  Value* splitPhi(Instruction& phi) {
    Builder b(phi.block()->firstAfterPhis());
    Instruction* holder = b.module().create(Op::Phi, phi.type(), phi.operands());
    return join(b, mapPieces(phi.type(), [&](unsigned first, Type type) {
                  Instruction* piece = b.phi(type);
                  piece->setOperands(phi.operands());
                  phiPieces_.push_back({piece, holder, first});
                  return piece;
                }));
  }

  Value* splitAccess(Builder& b, Instruction& access) {
    const bool isLoad = access.op == Op::Load;
    const Type whole = isLoad ? access.type() : access.operand(1)->type();
    const std::vector<Value*> pieces = mapPieces(whole, [&](unsigned first, Type type) {
      const unsigned offset = first * type.laneBytes();
      Value* pointer = b.pointerOffset(access.operand(0), offset);
      const uint64_t alignment = alignmentAt(access.literals[0], offset);
      Instruction* piece = isLoad
                               ? b.load(type, pointer, alignment)
                               : b.store(pointer, b.slice(access.operand(1), first, type.lanes), alignment);
      piece->flags = access.flags;
      return piece;
    });
    return isLoad ? join(b, pieces) : pieces.back();
  }

  Value* split(Builder& b, Instruction& instruction) {
    switch (instruction.op) {
      case Op::Phi: return splitPhi(instruction);
      case Op::Load:
      case Op::Store: return splitAccess(b, instruction);
      case Op::Extract: return b.extract(instruction.operand(0), instruction.literal<unsigned>(0));
      default: break;
    }
    Value* source = instruction.operand(0);
    if (instruction.op == Op::Bitcast && source->type().lanes != instruction.type().lanes) {
      if (!isWide(instruction.type())) return b.joinBytes({source}, instruction.type());
      return join(b, mapPieces(instruction.type(), [&](unsigned first, Type type) {
                    return b.extractBytes(source, first * type.laneBytes(), type);
                  }));
    }
    if (!hasTrait(instruction.op, trait::Lanewise) && instruction.op != Op::Bitcast &&
        instruction.op != Op::Group) {
      throw Error("internal error: a wide vector in " + std::string(info(instruction.op).name));
    }
    return join(b, mapPieces(instruction.type(), [&](unsigned first, Type type) {
                  std::vector<Value*> operands = instruction.operands();
                  for (Value*& operand : operands) {
                    if (isWide(operand->type())) operand = b.slice(operand, first, type.lanes);
                  }
                  return b.emitLike(instruction, type, operands);
                }));
  }

  Function& function_;
  std::vector<PhiPiece> phiPieces_;
  std::vector<Instruction*> scaffolding_;
};

/// Replaces a function whose signature has wide vectors by one that takes their pieces, and returns a wide
/// result through a pointer.
void narrowSignature(Function& wide) {
  Module& module = wide.module();
  const bool returnsWide = isWide(wide.returnType);
  constexpr uint64_t resultAlignment = 32;
  Function* narrow = module.addFunction(wide.name, returnsWide ? voidType : wide.returnType);
  narrow->inlining = wide.inlining;

  Builder entry(narrow->addBlock());
  Cloner cloner(module);
  for (ir::Argument* argument : wide.arguments()) {
    cloner.map(argument, entry.concatenate(mapPieces(argument->type(), [&](unsigned, Type type) {
      return narrow->addArgument(type);
    })));
  }
  Value* result = returnsWide ? narrow->addArgument(Type::pointer(Space::Private)) : nullptr;
  entry.branch(cloner.cloneBlocks(wide.blocks(), *narrow).front());
  forEachInstruction(*narrow, [&](Instruction& instruction) {
    if (instruction.op == Op::Alloca) instruction.moveTo(narrow->entry(), narrow->entry()->first());
    if (instruction.op != Op::Return || !returnsWide) return;
    Builder b(&instruction);
    Value* value = instruction.operand(0);
    if (value->type().isBool())
      value = b.select(value, b.constant(i32.withLanes(value->type().lanes), 1),
                       b.zero(i32.withLanes(value->type().lanes)));
    b.store(result, value, resultAlignment);
    instruction.setOperands({});
  });

  for (const Use& use : std::vector<Use>(wide.uses())) {
    Builder b(use.user);
    std::vector<Value*> arguments;
    for (Value* argument : std::span(use.user->operands()).subspan(1)) {
      const auto pieces = mapPieces(
          argument->type(), [&](unsigned first, Type type) { return b.slice(argument, first, type.lanes); });
      arguments.insert(arguments.end(), pieces.begin(), pieces.end());
    }
    if (!returnsWide) {
      use.user->replaceWith(b.call(narrow, arguments));
      continue;
    }
    const Type stored = wide.returnType.isBool() ? i32.withLanes(wide.returnType.lanes) : wide.returnType;
    arguments.push_back(b.allocate(stored.bytes(), resultAlignment));
    b.call(narrow, arguments);
    Value* loaded = b.load(stored, arguments.back(), resultAlignment);
    use.user->replaceWith(stored == wide.returnType ? loaded : b.notEqual(loaded, b.zero(stored)));
  }
}

}  // namespace

void splitWideVectors(Translation& translation) {
  std::vector<Function*> replaced;
  for (Function* function : translation.module.functions()) {
    const std::vector<ir::Argument*>& arguments = function->arguments();
    const auto isWideArgument = [](const Value* argument) { return isWide(argument->type()); };
    if (isWide(function->returnType) || std::any_of(arguments.begin(), arguments.end(), isWideArgument)) {
      replaced.push_back(function);
    }
  }
  for (Function* function : replaced) narrowSignature(*function);
  translation.module.erase(replaced);
  for (Function* function : translation.module.functions()) Splitter(*function).run();
}

}  // namespace scoria::translator
