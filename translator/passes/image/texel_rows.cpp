#include "translator/passes/image/texel_rows.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include "translator/passes/builtins/conversions.hpp"
#include "translator/passes/builtins/library.hpp"

namespace scoria::translator::image {
namespace {

using namespace ir;
using Encoding = ImageClass::Rows::Encoding;

Value* widenHalves(const Builder& b, Translation& translation, Value* bits) {
  builtins::Library library(translation, {});
  builtins::Emitter emitter(b, translation, library, builtins::Origin::Library);
  return builtins::decodeHalf(emitter, bits);
}

/// The rounded reciprocals of these four divisors all take the greatest number to exactly 1.
Value* normalize(Builder& b, Value* bits, bool isSigned) {
  const Type type = f32.withLanes(bits->type().lanes);
  const auto greatest = static_cast<double>(bits->type().laneMask() >> (isSigned ? 1 : 0));
  Value* number = b.emit(Op::ConvertSToF, type, {isSigned ? b.signResize(bits, 32) : b.zeroResize(bits, 32)});
  Value* scaled = b.binary(Op::FMul, number, b.floatConstant(type, 1 / greatest));
  return isSigned ? b.glsl(GLSLstd450FMax, {scaled, b.floatConstant(type, -1)}) : scaled;
}

Value* widen(const BoundImage& image, Translation& translation, Value* bits) {
  Builder& b = image.b;
  const Encoding encoding = image.view.rows.encoding;
  if (encoding != Encoding::Plain) return normalize(b, bits, encoding == Encoding::Snorm);
  if (image.view.number == ImageClass::Number::Signed) return b.signResize(bits, 32);
  if (image.view.number == ImageClass::Number::Unsigned) return b.zeroResize(bits, 32);
  return bits->type().bits == 16 ? widenHalves(b, translation, bits)
                                 : b.bitcast(bits, bits->type().asFloat());
}

}  // namespace

Value* loadTexel(const BoundImage& image, Translation& translation, List<Value*> coordinates) {
  Builder& b = image.b;
  const Type stored = Type::integer(8 * image.view.rows.channelBytes).withLanes(image.view.rows.channels);
  Value* offset = b.binaryWith(Op::IMul, coordinates[0], stored.bytes());
  for (unsigned axis = 1; axis < coordinates.size(); ++axis) {
    const bool isRow = axis == 1 && image.type.axes > 1;
    Value* pitch = image.parameter(isRow ? ParameterKind::ImageRowPitch : ParameterKind::ImageSlicePitch);
    offset = b.add(offset, b.multiply(coordinates[axis], pitch));
  }
  Value* first = image.parameter(ParameterKind::ImageAddress, Type::pointer(Space::Constant));
  Value* bits = b.load(stored, b.pointerAdd(first, b.zeroResize(offset, 64), 1), stored.bytes());
  std::vector<Value*> channels = b.lanes(widen(image, translation, bits));
  channels.resize(4, b.zero(channels[0]->type()));
  return b.construct(channels);
}

}  // namespace scoria::translator::image
