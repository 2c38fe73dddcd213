#pragma once

// Images and samplers, as a kernel declares them, a launch specialises them and a shader binds them.

#include <array>
#include <cstdint>

namespace scoria::translator {

/// An image as a kernel declares it. A read-only one is bound as a sampled image or a uniform texel buffer,
/// any other as storage.
struct ImageType {
  uint8_t axes = 2;  ///< Without the layer.
  bool isBuffer = false;
  bool isArray = false;
  bool isDepth = false;
  bool isMultisampled = false;
  bool readable = true;
  bool writable = false;

  bool operator==(const ImageType&) const = default;
};

/// How the view behind an image argument holds OpenCL's pixels.
struct ImageClass {
  enum class Number : uint8_t { Float, Signed, Unsigned };
  /// One of the view's channels, or a constant.
  enum class Channel : uint8_t { R, G, B, A, Zero, One };

  /// Texels that lie in rows, within 2 GiB of a device address. Their channels are in memory order.
  struct Rows {
    enum class Encoding : uint8_t { Plain, Unorm, Snorm };  ///< Plain is as `number` says.
    uint8_t channels = 0;
    uint8_t channelBytes = 0;
    Encoding encoding = Encoding::Plain;

    bool operator==(const Rows&) const = default;
  };

  Number number = Number::Float;  ///< What the view reads and writes.
  /// Where OpenCL's red, green, blue and alpha come from. The border is a texel of zeros.
  std::array<Channel, 4> channels = {Channel::R, Channel::G, Channel::B, Channel::A};
  /// Of an integer view that is written: values saturate to this width.
  uint8_t integerBits = 32;
  /// Unless all zero, the widths of a packed format's normalised channels. An unsigned view has them all in
  /// its one channel, from the lowest bit up; a float view has unpacked them, perhaps inexactly.
  std::array<uint8_t, 4> packedBits = {};
  uint8_t storageFormat = 0;  ///< The spv::ImageFormat of a storage view.
  uint8_t levels = 1;
  bool convertsSrgb = false;  ///< Whether the view holds sRGB values that it does not itself convert.
  bool filters = true;        ///< Whether the device can filter the view linearly.
  bool filtersSlices = true;  ///< Whether it does so exactly enough between the slices of a 3D view, too.
  Rows rows;  ///< If it has channels, the shader reads the texels from memory, and binds no view.

  bool operator==(const ImageClass&) const = default;
};

struct SamplerMode {
  /// In the order of SPIR-V's SamplerAddressingMode and of the CL_ADDRESS_ constants.
  enum class Addressing : uint8_t { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };

  Addressing addressing = Addressing::None;
  bool normalized = false;
  bool linear = false;
  bool linearMipmaps = false;

  bool operator==(const SamplerMode&) const = default;
};

/// What a shader is specialised on for one argument: the member that fits the argument's kind.
struct ArgumentClass {
  ImageClass image;
  SamplerMode sampler;

  bool operator==(const ArgumentClass&) const = default;
};

/// A descriptor of set 0.
struct Descriptor {
  enum class Kind : uint8_t { SampledImage, StorageImage, UniformTexelBuffer, StorageTexelBuffer, Sampler };

  Kind kind = Kind::SampledImage;
  uint32_t argument = 0;  ///< Of all but a Sampler.
  uint8_t level = 0;      ///< A storage view has this one level; a sampled view has all.
  ImageClass::Number number = ImageClass::Number::Float;
  uint8_t storageFormat = 0;
  /// Of a Sampler, which filters linearly (nearest pixels are fetched), has a transparent black border and
  /// no bounds on the level.
  SamplerMode sampler;

  bool operator==(const Descriptor&) const = default;
};

}  // namespace scoria::translator
