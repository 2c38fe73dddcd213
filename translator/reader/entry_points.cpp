// Kernels: their arguments, execution modes, and what a module records of their source.

#include <algorithm>
#include <string_view>
#include <unordered_set>

#include "translator/frontend/kernel_source.hpp"
#include "translator/initializer.hpp"
#include "translator/ir/budget.hpp"
#include "translator/reader/limits.hpp"
#include "translator/reader/statements.hpp"

namespace scoria::translator::reader {
namespace {

using enum spv::Op;
using Fields = std::vector<std::string>;

/// Each field is ended by a separator. One between angle brackets is part of a type's name.
Fields split(std::string_view text, char separator) {
  Fields fields(1);
  int depth = 0;
  for (char letter : text) {
    depth += separator != ',' ? 0 : letter == '<' ? 1 : letter == '>' ? -1 : 0;
    if (letter == separator && depth <= 0) {
      fields.emplace_back();
    } else {
      fields.back() += letter;
    }
  }
  fields.pop_back();
  return fields;
}

/// The strings in which Scoria's front end and the Khronos translator describe kernels, by kernel name.
struct SourceNotes {
  std::unordered_map<std::string, Fields> own;
  std::unordered_map<std::string, Fields> typeNames;
  std::unordered_map<std::string, Fields> typeQualifiers;

  void add(std::string_view text) {
    if (text.starts_with(frontend::kernelSourceTag)) {
      Fields fields = split(text, frontend::kernelSourceSeparator);
      if (fields.size() >= 3) own.emplace(fields[1], fields);
    }
    addList(text, "kernel_arg_type.", typeNames);
    addList(text, "kernel_arg_type_qual.", typeQualifiers);
  }

  static void addList(std::string_view text, std::string_view prefix,
                      std::unordered_map<std::string, Fields>& lists) {
    const size_t dot = text.find('.', prefix.size());
    if (!text.starts_with(prefix) || dot == std::string_view::npos) return;
    lists.emplace(text.substr(prefix.size(), dot - prefix.size()), split(text.substr(dot + 1), ','));
  }
};

const Fields* withCount(const std::unordered_map<std::string, Fields>& lists, const std::string& kernel,
                        size_t count) {
  const auto found = lists.find(kernel);
  return found != lists.end() && found->second.size() == count ? &found->second : nullptr;
}

void describeSource(const Context& c, const SourceNotes& notes, const std::vector<uint32_t>& parameters,
                    KernelInfo& kernel) {
  const size_t count = kernel.arguments.size();
  if (const Fields* own = withCount(notes.own, kernel.name, 3 + 4 * count)) {
    kernel.attributes = (*own)[2];
    for (size_t i = 0; i < count; ++i) {
      const std::string* fields = &(*own)[3 + 4 * i];
      kernel.arguments[i].source = ArgumentSource{fields[0], fields[1], fields[2], fields[3]};
    }
  } else if (const Fields* types = withCount(notes.typeNames, kernel.name, count)) {
    const Fields* qualifiers = withCount(notes.typeQualifiers, kernel.name, count);
    for (size_t i = 0; i < count; ++i) {
      kernel.arguments[i].source = ArgumentSource{c.name(parameters[i]), (*types)[i],
                                                  qualifiers != nullptr ? (*qualifiers)[i] : "", "none"};
    }
  }
}

/// Any number of entry points may name one function, and each has a description of its own.
void payFor(const KernelInfo& kernel) {
  uint64_t bytes = sizeof(EntryPoint) + kernel.attributes.size() + std::span(kernel.arguments).size_bytes();
  for (const Argument& argument : kernel.arguments) {
    if (const std::optional<ArgumentSource>& source = argument.source) {
      bytes += source->name.size() + source->typeName.size() + source->typeQualifiers.size() +
               source->accessQualifier.size();
    }
  }
  // The program, its user and the cache keep copies.
  constexpr uint64_t copies = 4;
  ir::Budget::spend(copies * bytes);
}

Argument valueArgument(const SourceType& type) {
  Context::limit(type.size, maxArgumentBytes, "the size of a kernel's argument");
  return {ArgumentKind::Value, static_cast<uint32_t>(type.size)};
}

Argument describeArgument(Context& c, const std::string& kernel, uint32_t id, const SourceType& type) {
  if (type.op == OpTypeImage) return {.kind = ArgumentKind::Image, .image = type.image};
  if (type.op == OpTypeSampler) return {ArgumentKind::Sampler};
  if (type.op == OpTypePointer) {
    if (type.storage == spv::StorageClass::CrossWorkgroup) return {ArgumentKind::GlobalBuffer};
    if (type.storage == spv::StorageClass::UniformConstant) return {ArgumentKind::ConstantBuffer};
    if (type.storage == spv::StorageClass::Workgroup) return {ArgumentKind::LocalBuffer};
    if (type.storage == spv::StorageClass::Function &&
        c.decoration(id, spv::Decoration::FuncParamAttr) != nullptr) {
      return valueArgument(c.pointee(type));
    }
    throw Error("kernel '" + kernel + "' cannot take a pointer of the storage class " + nameOf(type.storage));
  }
  if (type.lowered.isBool() || type.op == OpTypeEvent || type.op == OpTypeSampledImage) {
    throw Error("kernel '" + kernel + "' cannot take a boolean, an event or a sampled image");
  }
  return valueArgument(type);
}

void applyMode(Context& c, const Statement& s, EntryPoint& entry) {
  using enum spv::ExecutionMode;
  const auto operand = [&](size_t index) {
    const uint64_t value = s.op == OpExecutionModeId ? c.integerConstant(s[index]) : s[index];
    c.require(value != 0 && value <= UINT32_MAX, "a size is out of range");
    return static_cast<uint32_t>(value);
  };
  switch (s.as<spv::ExecutionMode>(1)) {
    case LocalSize:
    case LocalSizeId: entry.info.requiredGroupSize = {operand(2), operand(3), operand(4)}; break;
    case ContractionOff: entry.allowsContraction = false; break;
    case SubgroupSize: entry.subgroupSize = operand(2); break;
    case Initializer: entry.isInitializer = true; break;
    case Finalizer: throw Error("kernels that finalise a program are not supported");
    default: break;
  }
}

class EntryPointReader {
 public:
  EntryPointReader(Context& context, const Binary& binary) : c_(context) {
    for (const Statement& s : binary.globals()) {
      if (s.op == OpString) notes_.add(s.string(1));
      if (s.op == OpExecutionMode || s.op == OpExecutionModeId) {
        c_.current = &s;
        applyMode(c_, s, modes_[s[0]]);
      }
    }
    for (std::span<const Statement> statements : binary.functions()) {
      const ir::Function& function = *c_.slot(statements[0][1]).object.value->as<ir::Function>();
      if (function.linkage != ir::Linkage::Internal) linkedNames_.insert(function.name);
      std::vector<uint32_t>& parameters = parameters_[statements[0][1]];
      for (size_t i = 0; i < statements.size() && statements[i].op != OpLabel; ++i) {
        if (statements[i].op == OpFunctionParameter) parameters.push_back(statements[i][1]);
      }
    }
  }

  EntryPoint read(const Statement& s) {
    c_.current = &s;
    const Definition& definition = c_.definition(s[1]);
    c_.require(definition.kind == Definition::Kind::Function, "it does not name a function");
    const SourceType& signature = *definition.object.type;
    const std::vector<uint32_t>& parameters = parameters_[s[1]];
    c_.require(signature.element->op == OpTypeVoid, "a kernel cannot return a value");
    c_.require(parameters.size() == signature.members.size(), "the kernel's parameters do not fit its type");

    EntryPoint entry = modes_[s[1]];
    entry.function = definition.object.value->as<ir::Function>();
    entry.info.name = s.string(2);
    c_.require(entry.function->linkage != ir::Linkage::Imported, "the kernel has no body");
    for (size_t i = 0; i < parameters.size(); ++i) {
      entry.info.arguments.push_back(
          describeArgument(c_, entry.info.name, parameters[i], *signature.members[i].type));
    }
    describeSource(c_, notes_, parameters, entry.info);
    payFor(entry.info);
    if (entry.isInitializer) {
      c_.require(parameters.empty(), "an initialiser cannot have parameters");
      entry.function->linkage = ir::Linkage::Internal;
      return entry;
    }
    c_.require(entry.info.name != initializerName, "the kernel's name is reserved");
    // Other modules may call a kernel, but some producers export only a function that it wraps.
    if (entry.function->linkage == ir::Linkage::Internal) {
      entry.function->name = entry.info.name;
      if (!linkedNames_.contains(entry.info.name)) entry.function->linkage = ir::Linkage::Exported;
    }
    return entry;
  }

 private:
  Context& c_;
  SourceNotes notes_;
  std::unordered_map<uint32_t, EntryPoint> modes_;  ///< This and the next are by function.
  std::unordered_map<uint32_t, std::vector<uint32_t>> parameters_;
  std::unordered_set<std::string> linkedNames_;
};

}  // namespace

void readEntryPoints(Context& c, const Binary& binary) {
  EntryPointReader reader(c, binary);
  for (const Statement& s : binary.globals()) {
    if (s.op == OpEntryPoint) c.facts.entryPoints.push_back(reader.read(s));
  }
}

}  // namespace scoria::translator::reader
