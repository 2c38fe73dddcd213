// Images and samplers: their types, literals and instructions.

#include <spirv/unified1/GLSL.std.450.h>

#include "translator/passes/image/handles.hpp"
#include "translator/reader/statements.hpp"

namespace scoria::translator::reader {
namespace {

using enum spv::Op;
using Mask = spv::ImageOperandsMask;

/// One instruction on an image, which is the operand at `imageAt`.
class ImageReader {
 public:
  ImageReader(Context& context, const Statement& statement, size_t imageAt, spv::Op imageKind = OpTypeImage)
      : c_(context),
        s_(statement),
        b_(context.b),
        handle_(context.valueAt(imageAt)),
        type_(context.objectAt(imageAt).type->image) {
    c_.require(c_.objectAt(imageAt).type->op == imageKind, "an operand is not an image");
  }

  ir::Value* read() {
    readOperands(4);
    c_.require(type_.readable, "the image cannot be read");
    ir::Value* at = integers(coordinate(3));
    return access(ir::Op::ImageRead, pixelType(c_.loweredResult()), {handle_, at, level(), sample_});
  }

  void write() {
    readOperands(3);
    c_.require(type_.writable, "the image cannot be written");
    ir::Value* pixel = c_.valueAt(2);
    pixelType(pixel->type());
    access(ir::Op::ImageWrite, ir::voidType, {handle_, integers(coordinate(1)), level(), pixel});
  }

  ir::Value* sample() {
    readOperands(4);
    c_.require(type_.readable, "the image cannot be read");
    std::vector<ir::Value*> operands{b_.extract(handle_, 0), b_.extract(handle_, 1), coordinate(3)};
    if (gradients_.empty()) operands.push_back(floats(level_));
    for (ir::Value* gradient : gradients_) operands.push_back(floats(gradient));
    return access(ir::Op::ImageSample, pixelType(c_.loweredResult()), operands);
  }

  ir::Value* query() {
    const ir::Type result = c_.loweredResult();
    const bool isSize = s_.op == OpImageQuerySize || s_.op == OpImageQuerySizeLod;
    c_.require(result.isInt() && result.lanes == (isSize ? coordinateCount() : 1), "its type is wrong");
    std::vector<ir::Value*> lanes;
    for (unsigned axis = 0; axis < result.lanes; ++axis) {
      ir::Value* answer = b_.emit(ir::Op::ImageQuery, ir::i32, {handle_},
                                  {imageTypeLiteral(type_), ir::literalOf(s_.op), axis});
      if (s_.op == OpImageQuerySizeLod && axis < type_.axes) answer = atLevel(answer, c_.scalarIntegerAt(3));
      lanes.push_back(b_.zeroResize(answer, result.bits));
    }
    return b_.construct(lanes);
  }

 private:
  unsigned coordinateCount() const { return type_.axes + (type_.isArray ? 1 : 0); }

  ir::Value* atLevel(ir::Value* size, ir::Value* level) {
    if (const auto* known = level->as<ir::Constant>(); known != nullptr && known->isAll(0)) return size;
    ir::Value* shift = b_.mask(b_.zeroResize(level, 32), 31);
    return b_.glsl(GLSLstd450UMax,
                   {b_.binary(ir::Op::ShiftRightLogical, size, shift), b_.constant(ir::i32, 1)});
  }

  /// The first `count` lanes of an operand, in 32 bits.
  ir::Value* numbersAt(size_t index, unsigned count) {
    ir::Value* value = c_.valueAt(index);
    const ir::Type type = value->type();
    c_.require((type.isInt() || type.scalar() == ir::f32) && type.lanes >= count,
               "an operand is of the wrong type");
    value = b_.slice(value, 0, count);
    return type.isInt() ? b_.signResize(value, 32) : value;
  }
  ir::Value* coordinate(size_t index) { return numbersAt(index, coordinateCount()); }
  ir::Value* level() { return integers(level_); }

  ir::Value* integers(ir::Value* value) {
    return value->type().isInt() ? value : b_.emit(ir::Op::ConvertFToS, value->type().asInt(), {value});
  }
  ir::Value* floats(ir::Value* value) {
    return value->type().isFloat() ? value : b_.emit(ir::Op::ConvertSToF, value->type().asFloat(), {value});
  }

  ir::Type pixelType(ir::Type type) {
    const ir::Type lane = type.scalar();
    c_.require(
        (lane == ir::f32 || lane == ir::f16 || lane == ir::i32) && (type.lanes == 1 || type.lanes == 4),
        "a pixel is of the wrong type");
    if (lane.isFloat()) number_ = ImageClass::Number::Float;
    return type;
  }

  void readOperands(size_t index) {
    uint32_t mask = s_.size() > index ? s_[index++] : 0;
    const auto take = [&](Mask bit) {
      const bool isSet = (mask & static_cast<uint32_t>(bit)) != 0;
      mask &= ~static_cast<uint32_t>(bit);
      return isSet;
    };
    if (take(Mask::Lod)) level_ = numbersAt(index++, 1);
    if (take(Mask::Grad)) gradients_ = {numbersAt(index++, type_.axes), numbersAt(index++, type_.axes)};
    if (take(Mask::Sample)) sample_ = integers(numbersAt(index, 1));
    if (take(Mask::SignExtend)) number_ = ImageClass::Number::Signed;
    take(Mask::ZeroExtend);
    take(Mask::Nontemporal);
    if (mask != 0) throw Unsupported("an image operand of " + nameOf(s_.op) + " is not supported");
  }

  ir::Value* access(ir::Op op, ir::Type result, ir::List<ir::Value*> operands) {
    return b_.emit(op, result, operands, {imageTypeLiteral(type_), ir::literalOf(number_)});
  }

  Context& c_;
  const Statement& s_;
  ir::Builder& b_;
  ir::Value* const handle_;
  const ImageType type_;
  ImageClass::Number number_ = ImageClass::Number::Unsigned;
  ir::Value* level_ = b_.zero(ir::i32);
  ir::Value* sample_ = b_.zero(ir::i32);
  std::vector<ir::Value*> gradients_;
};

ir::Value* handleAt(Context& c, size_t index, spv::Op kind) {
  c.require(c.objectAt(index).type->op == kind, "an operand is of the wrong type");
  return c.valueAt(index);
}

}  // namespace

ImageType readImageType(Context& c, const Statement& s) {
  const auto dim = s.as<spv::Dim>(2);
  const auto access = s.size() > 8 ? s.as<spv::AccessQualifier>(8) : spv::AccessQualifier::ReadOnly;
  const bool isBuffer = dim == spv::Dim::Buffer;
  c.require(isBuffer || dim <= spv::Dim::Dim3D, "OpenCL has no images of this dimensionality");
  const ImageType type{.axes = static_cast<uint8_t>(isBuffer ? 1 : s[2] + 1),
                       .isBuffer = isBuffer,
                       .isArray = s[4] != 0,
                       .isDepth = s[3] == 1,
                       .isMultisampled = s[5] != 0,
                       .readable = access != spv::AccessQualifier::WriteOnly,
                       .writable = access != spv::AccessQualifier::ReadOnly};
  c.require(!type.isArray || (!isBuffer && type.axes < 3), "only 1D and 2D images come in arrays");
  c.require(!type.isMultisampled || (type.axes == 2 && !type.writable),
            "only read-only 2D images are multisampled");
  return type;
}

ir::Value* readLiteralSampler(Context& c, const Statement& s) {
  c.require(s.as<spv::SamplerAddressingMode>(2) <= spv::SamplerAddressingMode::RepeatMirrored,
            "its addressing mode is unknown");
  return c.b.constant(ir::i64, samplerHandle({s.as<SamplerMode::Addressing>(2), s[3] != 0, s[4] != 0}));
}

bool readImageOperation(Context& c, const Statement& s) {
  switch (s.op) {
    case OpSampledImage:
      c.setResult(c.b.construct({handleAt(c, 2, OpTypeImage), handleAt(c, 3, OpTypeSampler)}));
      break;
    case OpImage: c.setResult(c.b.extract(handleAt(c, 2, OpTypeSampledImage), 0)); break;
    case OpImageRead:
    case OpImageFetch: c.setResult(ImageReader(c, s, 2).read()); break;
    case OpImageWrite: ImageReader(c, s, 0).write(); break;
    case OpImageSampleExplicitLod: c.setResult(ImageReader(c, s, 2, OpTypeSampledImage).sample()); break;
    case OpImageQuerySize:
    case OpImageQuerySizeLod:
    case OpImageQueryOrder:
    case OpImageQueryFormat:
    case OpImageQueryLevels:
    case OpImageQuerySamples: c.setResult(ImageReader(c, s, 2).query()); break;
    default: return false;
  }
  return true;
}

}  // namespace scoria::translator::reader
