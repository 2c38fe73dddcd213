#include "translator/program.hpp"

#include "translator/initializer.hpp"
#include "translator/ir/budget.hpp"
#include "translator/ir/builder.hpp"
#include "translator/ir/cloner.hpp"
#include "translator/pipeline.hpp"
#include "translator/reader/imported_built_ins.hpp"
#include "translator/reader/kernel_check.hpp"
#include "translator/reader/program_data.hpp"
#include "translator/reader/reader.hpp"

namespace scoria::translator {
namespace {

/// One of each name; a kernel that several modules define as LinkOnce is the first module's.
std::vector<reader::EntryPoint> distinctEntryPoints(std::vector<reader::EntryPoint> entryPoints) {
  std::vector<reader::EntryPoint> distinct;
  std::unordered_set<std::string> names;
  for (reader::EntryPoint& entry : entryPoints) {
    if (names.insert(entry.info.name).second) {
      distinct.push_back(std::move(entry));
    } else if (entry.function->linkage != ir::Linkage::LinkOnce) {
      throw Error("kernel '" + entry.info.name + "' is defined more than once");
    }
  }
  return distinct;
}

/// Replaces the modules' initialisers by a last kernel that calls them in order.
void joinInitializers(std::vector<reader::EntryPoint>& entryPoints, ir::Module& module) {
  if (std::ranges::none_of(entryPoints, &reader::EntryPoint::isInitializer)) return;
  reader::EntryPoint joined{.function = module.addFunction(std::string(initializerName), ir::voidType),
                            .info = {.name = std::string(initializerName), .requiredGroupSize = {{1, 1, 1}}}};
  ir::Builder b(joined.function->addBlock());
  for (const reader::EntryPoint& entry : entryPoints) {
    if (!entry.isInitializer) continue;
    b.call(entry.function, {});
    joined.allowsContraction &= entry.allowsContraction;
  }
  b.emit(ir::Op::Return, ir::voidType);
  std::erase_if(entryPoints, [](const reader::EntryPoint& entry) { return entry.isInitializer; });
  entryPoints.push_back(std::move(joined));
}

}  // namespace

struct Program::State {
  Options options;
  Target target;
  ir::Module module;
  std::vector<reader::EntryPoint> entryPoints;
  std::vector<KernelInfo> kernels;
  ProgramData data;
  VariableOffsets variableOffsets;
  std::vector<SourceLocation> locations;
};

Program::Program(std::span<const Input> modules, const Options& options, const Target& target)
    : state_(std::make_unique<State>()) {
  const ir::Budget budget;
  State& state = *state_;
  state.options = options;
  state.target = target;

  reader::SourceFacts facts;
  for (const Input& input : modules) {
    reader::readModule(
        input, {.contracts = true, .isRelaxed = options.relaxedMath, .keepsLocations = options.checksBounds},
        state.module, facts);
  }
  state.locations = std::move(facts.locations);
  joinInitializers(facts.entryPoints, state.module);
  state.entryPoints = distinctEntryPoints(std::move(facts.entryPoints));
  resolveImports(state.module);
  reader::defineImportedBuiltIns(state.module);
  reader::copyByValueArguments(facts);

  reader::KernelChecker checker(facts, target);
  for (const reader::EntryPoint& entry : state.entryPoints) state.kernels.push_back(checker.check(entry));
  state.data = reader::layOutProgramData(checker.programVariables(), state.variableOffsets);

  // The program's names must not meet those of the built-in library.
  for (ir::Function* function : state.module.functions()) function->linkage = ir::Linkage::Internal;
  for (ir::Variable* variable : state.module.variables()) variable->linkage = ir::Linkage::Internal;
}

Program::~Program() = default;
Program::Program(Program&&) noexcept = default;
Program& Program::operator=(Program&&) noexcept = default;

const std::vector<KernelInfo>& Program::kernels() const { return state_->kernels; }

const ProgramData& Program::data() const { return state_->data; }

Shader Program::translate(size_t kernel, const ShaderKey& key) const {
  const reader::EntryPoint& entry = state_->entryPoints.at(kernel);
  const ir::Budget budget;
  Translation translation;
  translation.key = key;
  translation.target = state_->target;
  translation.options = state_->options;
  translation.kernel = state_->kernels[kernel];
  translation.variableOffsets = &state_->variableOffsets;
  translation.locations = state_->locations;
  ir::Cloner(translation.module, state_->module).cloneFunction(*entry.function)->isKernel = true;
  if (!entry.allowsContraction) {
    ir::forEachInstruction(translation.module,
                           [](ir::Instruction& instruction) { instruction.set(ir::Flag::Contract, false); });
  }
  return runPipeline(translation);
}

}  // namespace scoria::translator
