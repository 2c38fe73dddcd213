#pragma once

#include <cstdint>

namespace scoria::ir {

enum class Space : uint8_t { Private, Global, Constant, Local, Generic };

/// A scalar, a vector or an untyped pointer. Structs and arrays exist only as bytes in memory; events,
/// images and samplers are integers. Integers have no sign: the operations do.
struct Type {
  enum class Kind : uint8_t { Void, Bool, Int, Float, Pointer };

  Kind kind = Kind::Void;
  uint8_t bits = 0;   ///< Of a lane: 1 for Bool, 64 for Pointer, else 8, 16, 32 or 64.
  uint8_t lanes = 1;  ///< 1 to 16; a pointer has one.
  Space space = Space::Private;

  static constexpr Type integer(unsigned bits, unsigned lanes = 1) {
    return {Kind::Int, static_cast<uint8_t>(bits), static_cast<uint8_t>(lanes)};
  }
  static constexpr Type floating(unsigned bits, unsigned lanes = 1) {
    return {Kind::Float, static_cast<uint8_t>(bits), static_cast<uint8_t>(lanes)};
  }
  static constexpr Type pointer(Space space) { return {Kind::Pointer, 64, 1, space}; }

  constexpr bool isVoid() const { return kind == Kind::Void; }
  /// These three ask about the lanes, so they hold for vectors too.
  constexpr bool isBool() const { return kind == Kind::Bool; }
  constexpr bool isInt() const { return kind == Kind::Int; }
  constexpr bool isFloat() const { return kind == Kind::Float; }
  constexpr bool isPointer() const { return kind == Kind::Pointer; }
  constexpr bool isVector() const { return lanes > 1; }

  constexpr Type withLanes(unsigned count) const { return {kind, bits, static_cast<uint8_t>(count), space}; }
  constexpr Type withBits(unsigned count) const { return {kind, static_cast<uint8_t>(count), lanes, space}; }
  constexpr Type scalar() const { return withLanes(1); }
  constexpr Type asInt() const { return integer(bits, lanes); }
  constexpr Type asFloat() const { return floating(bits, lanes); }
  constexpr Type asBool() const { return {Kind::Bool, 1, lanes}; }

  constexpr unsigned laneBytes() const { return bits / 8U; }
  /// The bytes that a load or store touches: three lanes, not four, for a vector of three.
  constexpr unsigned bytes() const { return laneBytes() * lanes; }
  constexpr uint64_t laneMask() const { return bits == 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; }
  /// Distinct for each type.
  constexpr uint32_t key() const {
    return static_cast<uint32_t>(kind) | static_cast<uint32_t>(space) << 4 | uint32_t{bits} << 8 |
           uint32_t{lanes} << 16;
  }

  bool operator==(const Type&) const = default;
};

inline constexpr Type voidType{};
inline constexpr Type boolean{Type::Kind::Bool, 1};
inline constexpr Type i8 = Type::integer(8);
inline constexpr Type i16 = Type::integer(16);
inline constexpr Type i32 = Type::integer(32);
inline constexpr Type i64 = Type::integer(64);
inline constexpr Type f16 = Type::floating(16);
inline constexpr Type f32 = Type::floating(32);
inline constexpr Type f64 = Type::floating(64);

}  // namespace scoria::ir
