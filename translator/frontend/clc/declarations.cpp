#include "translator/frontend/clc/declarations.hpp"

#include <llvm/IR/Operator.h>
#include <llvm/IR/StructuralHash.h>

#include "translator/frontend/clc/address_space.hpp"
#include "translator/frontend/clc/error.hpp"

namespace scoria::clc {
namespace {

using llvm::Constant;
using llvm::Type;
using namespace spv;

[[noreturn]] void refuse(const char* what, const auto& thing) {
  std::string text;
  llvm::raw_string_ostream(text) << "the " << what << " '" << thing << "' is not supported";
  throw Error(text);
}

}  // namespace

Words literalWords(const llvm::APInt& bits) {
  const uint64_t value = bits.getZExtValue();
  return bits.getBitWidth() > 32 ? Words{llvm::Lo_32(value), llvm::Hi_32(value)} : Words{llvm::Lo_32(value)};
}

StorageClass storageOf(const Type* pointer) {
  constexpr StorageClass classes[] = {StorageClassFunction, StorageClassCrossWorkgroup,
                                      StorageClassUniformConstant, StorageClassWorkgroup,
                                      StorageClassGeneric};
  if (pointer->getPointerAddressSpace() > genericSpace) refuse("address space of", *pointer);
  return classes[pointer->getPointerAddressSpace()];
}

Id Declarations::type(Type* type) {
  if (const Id known = types_.lookup(type)) return known;
  const Id id = declareType(type);
  return types_[type] = id;
}

Id Declarations::pointerType(StorageClass storage, Type* pointee) {
  if (storage == StorageClassGeneric) spirv.require(CapabilityGenericPointer);
  return spirv.intern(OpTypePointer, 0, {storage, type(pointee)});
}

Id Declarations::parameterType(const llvm::Argument& parameter) {
  if (!parameter.hasByValAttr()) return type(parameter.getType());
  const uint64_t size = module_.getDataLayout().getTypeAllocSize(parameter.getParamByValType());
  return pointerType(
      storageOf(parameter.getType()),
      llvm::ArrayType::get(Type::getInt8Ty(module_.getContext()), std::max<uint64_t>(size, 1)));
}

Id Declarations::declareType(Type* source) {
  llvm::LLVMContext& context = module_.getContext();
  const uint32_t bits = source->getScalarSizeInBits();
  switch (source->getTypeID()) {
    case Type::VoidTyID: return spirv.intern(OpTypeVoid, 0);
    case Type::IntegerTyID:
      if (bits == 1) return spirv.intern(OpTypeBool, 0);
      if (bits != 8 && bits != 16 && bits != 32 && bits != 64) break;
      if (bits != 32)
        spirv.require(bits == 8 ? CapabilityInt8 : bits == 16 ? CapabilityInt16 : CapabilityInt64);
      return spirv.intern(OpTypeInt, 0, {bits, 0});
    case Type::HalfTyID: spirv.require(CapabilityFloat16Buffer); return spirv.intern(OpTypeFloat, 0, bits);
    case Type::FloatTyID: return spirv.intern(OpTypeFloat, 0, bits);
    case Type::DoubleTyID: spirv.require(CapabilityFloat64); return spirv.intern(OpTypeFloat, 0, bits);
    case Type::PointerTyID: return pointerType(storageOf(source), Type::getInt8Ty(context));
    case Type::FixedVectorTyID: {
      const uint32_t lanes = llvm::cast<llvm::FixedVectorType>(source)->getNumElements();
      if (lanes > 4) spirv.require(CapabilityVector16);
      return spirv.intern(OpTypeVector, 0, {type(source->getScalarType()), lanes});
    }
    case Type::ArrayTyID: {
      const uint64_t length = source->getArrayNumElements();
      const Constant* count =
          llvm::ConstantInt::get(Type::getIntNTy(context, llvm::isUInt<31>(length) ? 32 : 64), length);
      return spirv.intern(OpTypeArray, 0, {type(source->getArrayElementType()), constant(count)});
    }
    case Type::StructTyID: {
      Words members;
      for (Type* memberType : source->subtypes()) members.push_back(type(memberType));
      const Id id = spirv.newId();
      spirv.globals.add(OpTypeStruct, id, members);
      if (llvm::cast<llvm::StructType>(source)->isPacked()) spirv.decorate(id, DecorationCPacked);
      return id;
    }
    case Type::TargetExtTyID: return opaqueType(*llvm::cast<llvm::TargetExtType>(source));
    default: break;
  }
  refuse("type", *source);
}

Id Declarations::opaqueType(const llvm::TargetExtType& source) {
  if (source.getName() == "spirv.Event") return spirv.intern(OpTypeEvent, 0);
  if (source.getName() == "spirv.Sampler") return spirv.intern(OpTypeSampler, 0);
  if (source.getName() != "spirv.Image") throw Error("pipes and device-side enqueue are not supported");
  const llvm::ArrayRef<unsigned> fields = source.int_params();
  spirv.require(fields.back() == AccessQualifierReadWrite ? CapabilityImageReadWrite : CapabilityImageBasic);
  if (fields[0] == Dim1D) spirv.require(CapabilitySampled1D);
  if (fields[0] == DimBuffer) spirv.require(CapabilitySampledBuffer);
  Words operands = {type(source.getTypeParameter(0))};
  operands.append(fields.begin(), fields.end());
  return spirv.intern(OpTypeImage, 0, operands);
}

Id Declarations::constant(const Constant* constant) {
  if (const Id known = constants_.lookup(constant)) return known;
  const Id id = declareConstant(constant);
  return constants_[constant] = id;
}

/// A part of a composite, where an undefined value is zero.
Id Declarations::member(const Constant* part) {
  return constant(llvm::isa<llvm::UndefValue>(part) ? Constant::getNullValue(part->getType()) : part);
}

Id Declarations::declareConstant(const Constant* source) {
  Type* sourceType = source->getType();
  const Id typeId = type(sourceType);
  if (llvm::isa<llvm::UndefValue>(source)) return spirv.intern(OpUndef, typeId);
  if (sourceType->isIntegerTy(1) && llvm::isa<llvm::ConstantInt>(source)) {
    return spirv.intern(source->isNullValue() ? OpConstantFalse : OpConstantTrue, typeId);
  }
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(source); integer && !sourceType->isVectorTy()) {
    return spirv.intern(OpConstant, typeId, literalWords(integer->getValue()));
  }
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(source); real && !sourceType->isVectorTy()) {
    return spirv.intern(OpConstant, typeId, literalWords(real->getValue().bitcastToAPInt()));
  }
  // Only a block literal holds a function's address, and calls of blocks do not use it.
  if (source->isNullValue() || llvm::isa<llvm::Function>(source)) return spirv.intern(OpConstantNull, typeId);
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(source)) {
    const Id address = variable(*global);
    addressed_.push_back(address);
    return spirv.intern(OpSpecConstantOp, typeId, {OpBitcast, address});
  }
  if (const auto* computed = llvm::dyn_cast<llvm::ConstantExpr>(source)) return expression(*computed);
  if (!sourceType->isAggregateType() && !sourceType->isVectorTy()) refuse("constant", *source);
  Words parts;
  while (const Constant* part = source->getAggregateElement(parts.size())) parts.push_back(member(part));
  return spirv.intern(source->needsRelocation() ? OpSpecConstantComposite : OpConstantComposite, typeId,
                      parts);
}

Id Declarations::expression(const llvm::ConstantExpr& source) {
  const Id typeId = type(source.getType());
  const Constant* first = source.getOperand(0);
  const auto apply = [&](Op op, const Constant* second = nullptr) {
    Words operands = {op, member(first)};
    if (second != nullptr) operands.push_back(member(second));
    return spirv.intern(OpSpecConstantOp, typeId, operands);
  };
  switch (source.getOpcode()) {
    case llvm::Instruction::GetElementPtr: {
      llvm::APInt offset(64, 0);
      if (!llvm::cast<llvm::GEPOperator>(source).accumulateConstantOffset(module_.getDataLayout(), offset))
        break;
      return apply(OpPtrAccessChain, llvm::ConstantInt::get(module_.getContext(), offset));
    }
    case llvm::Instruction::AddrSpaceCast:
      if (first->stripPointerCasts()->isNullValue()) return spirv.intern(OpConstantNull, typeId);
      return apply(storageOf(source.getType()) == StorageClassGeneric ? OpPtrCastToGeneric
                                                                      : OpGenericCastToPtr);
    case llvm::Instruction::PtrToInt: return apply(OpConvertPtrToU);
    case llvm::Instruction::IntToPtr: return apply(OpConvertUToPtr);
    case llvm::Instruction::Add: return apply(OpIAdd, source.getOperand(1));
    case llvm::Instruction::Sub: return apply(OpISub, source.getOperand(1));
    default: break;
  }
  refuse("initialiser", source);
}

Id Declarations::declareVariable(const llvm::GlobalVariable& source, Id initializer) {
  const StorageClass storage = storageOf(source.getType());
  if (storage == StorageClassFunction || storage == StorageClassGeneric)
    refuse("address space of", source.getName());
  const Id id = spirv.newId();
  Words operands = {pointerType(storage, source.getValueType()), id, storage};
  if (initializer != 0) operands.push_back(initializer);
  spirv.globals.add(OpVariable, operands);
  spirv.decorate(id, DecorationAlignment, source.getAlign().valueOrOne().value());
  if (source.isConstant()) spirv.decorate(id, DecorationConstant);
  return id;
}

Id Declarations::variable(const llvm::GlobalVariable& source) {
  const auto [entry, isNew] = globals_.try_emplace(&source, 0);
  if (entry->second != 0) return entry->second;
  if (!isNew) {
    // Its own initialiser leads back to it. SPIR-V has no forward references, so this one imports it.
    if (!forwardVariables_.contains(&source)) {
      forwardVariables_[&source] = declareVariable(source, 0);
      link(forwardVariables_[&source], linkName(source), LinkageTypeImport);
    }
    return forwardVariables_[&source];
  }
  const bool initialized = source.hasInitializer() && source.getAddressSpace() != localSpace;
  const Id id = declareVariable(source, initialized ? member(source.getInitializer()) : 0);
  describe(id, source);
  return globals_[&source] = id;
}

Id Declarations::builtInVariable(BuiltIn builtIn, Type* valueType) {
  Id& id = builtIns_[builtIn];
  if (id == 0) {
    id = spirv.newId();
    spirv.globals.add(OpVariable, {pointerType(StorageClassInput, valueType), id, StorageClassInput});
    spirv.decorate(id, DecorationBuiltIn, builtIn);
  }
  return id;
}

Id Declarations::function(const llvm::Function& function) {
  Id& id = globals_[&function];
  if (id == 0) id = spirv.newId();
  return id;
}

void Declarations::describe(Id id, const llvm::GlobalValue& global) {
  llvm::StringRef name = global.getName();
  // clang gives the body of a kernel to a function, for other kernels to call.
  name.consume_front("__clang_ocl_kern_imp_");
  spirv.names.add(OpName, withString({id}, name));
  const auto* function = llvm::dyn_cast<llvm::Function>(&global);
  if (function != nullptr && function->getCallingConv() == llvm::CallingConv::SPIR_KERNEL) return;
  if (global.isDeclaration()) {
    link(id, linkName(global), LinkageTypeImport);
  } else if (global.isWeakForLinker()) {
    spirv.requireExtension("SPV_KHR_linkonce_odr");
    link(id, linkName(global), LinkageTypeLinkOnceODR);
  } else if (!global.hasLocalLinkage() || forwardVariables_.contains(&global)) {
    link(id, linkName(global), LinkageTypeExport);
  }
}

void Declarations::link(Id id, llvm::StringRef name, LinkageType linkage) {
  Words operands = withString({}, name);
  operands.push_back(linkage);
  spirv.decorate(id, DecorationLinkageAttributes, operands);
}

/// An internal name must not meet another module's.
std::string Declarations::linkName(const llvm::GlobalValue& global) {
  if (!global.hasLocalLinkage()) return global.getName().str();
  if (uniqueSuffix_.empty())
    uniqueSuffix_ = "." + std::to_string(llvm::StructuralHash(module_, /*DetailedHash=*/true));
  return global.getName().str() + uniqueSuffix_;
}

}  // namespace scoria::clc
