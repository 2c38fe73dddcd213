#include "translator/reader/reader.hpp"

#include "translator/reader/statements.hpp"

namespace scoria::translator {
namespace reader {
namespace {

using enum spv::Op;

/// Hints, debug information, and what is read elsewhere or not needed at all.
bool hasNoMeaning(spv::Op op) {
  switch (op) {
    case OpNop:
    case OpLine:
    case OpNoLine:
    case OpSource:
    case OpSourceContinued:
    case OpSourceExtension:
    case OpModuleProcessed:
    case OpString:
    case OpMemberName:
    case OpMemberDecorate:
    case OpGroupMemberDecorate:
    case OpDecorateString:
    case OpMemberDecorateString:
    case OpDecorationGroup:
    case OpTypeForwardPointer:
    case OpExtInstWithForwardRefsKHR:
    case OpSelectionMerge:
    case OpLoopControlINTEL:
    case OpLifetimeStart:
    case OpLifetimeStop:
    case OpAssumeTrueKHR: return true;
    default: return false;
  }
}

[[noreturn]] void refuse(spv::Op op) {
  throw Unsupported("the SPIR-V instruction " + nameOf(op) + " is not supported");
}

void importSet(Context& c, const Statement& s) {
  const std::string name = s.string(1);
  if (name == "OpenCL.std") return c.define(s[0], Definition::Kind::OpenClSet);
  if (!name.starts_with("NonSemantic.") && name != "OpenCL.DebugInfo.100" && name != "DebugInfo" &&
      name != "SPIRV.debug") {
    throw Error("the extended instruction set '" + name + "' is not supported");
  }
  c.define(s[0], Definition::Kind::IgnoredSet);
}

/// Notes what others refer to, so that globals can be read in any order.
void index(Context& c, const Statement& s) {
  c.current = &s;
  switch (s.op) {
    case OpCapability:
    case OpExtension:
    case OpMemoryModel:
    case OpEntryPoint:
    case OpExecutionMode:
    case OpExecutionModeId: return;
    case OpName: return c.noteName(s);
    case OpDecorate:
    case OpDecorateId:
    case OpGroupDecorate: return c.noteDecoration(s);
    default: break;
  }
  if (hasNoMeaning(s.op)) return;
  if (s.resultId() == 0) s.fail("it cannot stand outside a function");
  Definition& slot = c.slot(s.resultId());
  c.require(slot.unread == nullptr, "its id is defined twice");
  slot.unread = &s;
}

}  // namespace

void readGlobal(Context& c, const Statement& s) {
  switch (s.op) {
    case OpExtInstImport: return importSet(c, s);
    case OpExtInst: return readExtended(c, s);
    case OpVariable: return declareVariable(c, s);
    case OpFunction: return declareFunction(c, s);
    default:
      if (!readType(c, s) && !readConstant(c, s)) refuse(s.op);
  }
}

void readOperation(Context& c, const Statement& s) {
  if (readMemory(c, s) || readArithmetic(c, s) || readComposite(c, s) || readExpansion(c, s)) return;
  c.require(c.isInFunction(), "it is not a constant");
  if (s.op == OpExtInst) return readExtended(c, s);
  if (readImageOperation(c, s)) return;
  if (hasNoMeaning(s.op) || readSynchronization(c, s) || (s.op == OpUndef && readConstant(c, s))) return;
  refuse(s.op);
}

void readModule(const Input& input, ReadOptions options, ir::Module& module, SourceFacts& facts) {
  const Binary binary(input.spirv);
  checkEnvironment(binary);
  Context c(binary, input, options, module, facts);
  for (const Statement& s : binary.globals()) index(c, s);
  for (std::span<const Statement> function : binary.functions()) index(c, function[0]);

  for (const Statement& s : binary.globals()) {
    c.current = &s;
    if (!hasNoMeaning(s.op) && s.resultId() != 0) c.definition(s.resultId());
  }
  for (std::span<const Statement> function : binary.functions()) c.definition(function[0][1]);
  for (const Statement& s : binary.globals()) {
    c.current = &s;
    if (s.op == OpVariable) initializeVariable(c, s);
  }
  for (std::span<const Statement> function : binary.functions()) readFunction(c, function);
  readEntryPoints(c, binary);
  module.erase({c.constantExpressions});
}

}  // namespace reader

void readLibrary(std::span<const uint32_t> spirv, ir::Module& module) {
  const size_t firstVariable = module.variables().size();
  reader::SourceFacts facts;
  reader::readModule({spirv}, {}, module, facts);
  if (!facts.unsupported.empty()) throw Error(facts.unsupported.begin()->second);
  reader::copyByValueArguments(facts);
  for (ir::Variable* variable : std::span(module.variables()).subspan(firstVariable)) {
    variable->isLibraryTable = variable->type().space == ir::Space::Constant;
  }
}

}  // namespace scoria::translator
