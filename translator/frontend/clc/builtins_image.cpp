#include "translator/frontend/clc/builtin_call.hpp"

namespace scoria::clc {
namespace {

using llvm::StringRef;
using llvm::Value;
using namespace spv;

bool isOpaque(const llvm::Type* type, StringRef name) {
  const auto* opaque = llvm::dyn_cast<llvm::TargetExtType>(type);
  return opaque != nullptr && opaque->getName() == name;
}

/// The operands of OpTypeImage, which clang puts in the type.
struct ImageShape {
  explicit ImageShape(const llvm::Type* type) {
    const llvm::ArrayRef<unsigned> fields = llvm::cast<llvm::TargetExtType>(type)->int_params();
    buffer = fields[0] == DimBuffer;
    axes = buffer ? 1 : fields[0] + 1;
    arrayed = fields[2] != 0;
    multisampled = fields[3] != 0;
  }

  unsigned axes;
  bool buffer;
  bool arrayed;
  bool multisampled;
};

/// Appends the image operands: the one that `mask` names, and the sign that the function's suffix gives.
void addImageOperands(Operands& operands, StringRef suffix, uint32_t mask, llvm::ArrayRef<Value*> values) {
  if (values.empty()) mask = 0;
  if (suffix == "i") mask |= ImageOperandsSignExtendMask;
  if (suffix == "ui") mask |= ImageOperandsZeroExtendMask;
  if (mask != 0) operands.push_back(literal(mask));
  operands.append(values.begin(), values.end());
}

Value* sample(const BuiltinCall& call, StringRef suffix) {
  Builder& b = call.b;
  llvm::SmallVector<Value*, 2> level(llvm::drop_begin(call.args, 3));
  const Capability capability = level.empty() ? CapabilityImageBasic : CapabilityImageMipmap;
  if (level.empty()) level = {llvm::ConstantFP::get(b.getFloatTy(), 0.0)};
  Operands operands = {{Operand::Kind::SampledImage, 0, call.args[0]}, call.args[1], call.args[2]};
  addImageOperands(operands, suffix, level.size() == 1 ? ImageOperandsLodMask : ImageOperandsGradMask, level);
  // Even a depth image is sampled as four channels.
  llvm::Type* texel = llvm::FixedVectorType::get(call.result->getScalarType(), 4);
  Value* value = emit(b, {OpImageSampleExplicitLod, texel, operands, Effects::ReadsImage, capability});
  return texel == call.result ? value : b.CreateExtractElement(value, uint64_t{0});
}

Value* read(const BuiltinCall& call, StringRef suffix) {
  if (isOpaque(call.type(1), "spirv.Sampler")) return sample(call, suffix);
  Operands operands = {call.args[0], call.args[1]};
  addImageOperands(operands, suffix, ImageOperandsSampleMask, llvm::ArrayRef(call.args).drop_front(2));
  return emit(call.b, {OpImageRead, call.result, operands, Effects::ReadsImage});
}

Value* write(const BuiltinCall& call, StringRef suffix) {
  const llvm::ArrayRef<Value*> level = llvm::ArrayRef(call.args).drop_front(2).drop_back();
  Operands operands = {call.args[0], call.args[1], call.args.back()};
  addImageOperands(operands, suffix, ImageOperandsLodMask, level);
  return emit(call.b, {OpImageWrite, call.result, operands, Effects::WritesImage,
                       level.empty() ? CapabilityImageBasic : CapabilityImageMipmap});
}

Value* querySize(const BuiltinCall& call, StringRef name) {
  Builder& b = call.b;
  const ImageShape shape(call.type(0));
  const unsigned lanes = shape.axes + shape.arrayed;
  llvm::Type* type = b.getInt32Ty();
  if (lanes > 1) type = llvm::FixedVectorType::get(type, lanes);
  Value* size = shape.buffer || shape.multisampled
                    ? emit(b, {OpImageQuerySize, type, {call.args[0]}})
                    : emit(b, {OpImageQuerySizeLod, type, {call.args[0], b.getInt32(0)}});
  if (lanes == 1) return size;
  if (name == "dim") {
    return shape.axes == 2 ? b.CreateShuffleVector(size, {0, 1})
                           : b.CreateShuffleVector(size, llvm::Constant::getNullValue(type), {0, 1, 2, 3});
  }
  const uint64_t lane = name == "width" ? 0 : name == "height" ? 1 : lanes - 1;
  return b.CreateZExt(b.CreateExtractElement(size, lane), call.result);
}

Value* query(const BuiltinCall& call, StringRef name) {
  constexpr uint32_t firstChannelOrder = 0x10B0;
  constexpr uint32_t firstChannelType = 0x10D0;
  Builder& b = call.b;
  const auto ask = [&](Op op) { return emit(b, {op, call.result, {call.args[0]}}); };
  if (name == "channel_order") return b.CreateAdd(ask(OpImageQueryOrder), b.getInt32(firstChannelOrder));
  if (name == "channel_data_type") return b.CreateAdd(ask(OpImageQueryFormat), b.getInt32(firstChannelType));
  if (name == "num_mip_levels") return ask(OpImageQueryLevels);
  if (name == "num_samples") return ask(OpImageQuerySamples);
  const bool isSize = llvm::is_contained<StringRef>({"width", "height", "depth", "dim", "array_size"}, name);
  return isSize ? querySize(call, name) : nullptr;
}

/// The bits are those of the CLK_ constants: normalised in bit 0, the addressing mode above it,
/// CLK_FILTER_LINEAR.
Value* literalSampler(const BuiltinCall& call) {
  const uint32_t bits = llvm::cast<llvm::ConstantInt>(call.args[0])->getZExtValue();
  const Operands operands = {literal(bits >> 1 & 7), literal(bits & 1), literal(bits >> 5 & 1)};
  return emit(call.b, {OpConstantSampler, call.result, operands, Effects::None, CapabilityLiteralSampler});
}

}  // namespace

Value* lowerImage(const BuiltinCall& call) {
  if (call.is("__translate_sampler_initializer", 1)) return literalSampler(call);
  if (call.args.empty() || !isOpaque(call.type(0), "spirv.Image")) return nullptr;
  StringRef name = call.name;
  const auto takes = [&](StringRef prefix, size_t leastArguments) {
    return call.args.size() >= leastArguments && name.consume_front(prefix);
  };
  const auto isTexelType = [&] { return llvm::is_contained<StringRef>({"f", "h", "i", "ui"}, name); };
  if (takes("read_image", 2)) return isTexelType() ? read(call, name) : nullptr;
  if (takes("write_image", 3)) return isTexelType() ? write(call, name) : nullptr;
  return takes("get_image_", 1) ? query(call, name) : nullptr;
}

}  // namespace scoria::clc
