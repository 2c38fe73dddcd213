#pragma once

// What a host must know to run a translated kernel.

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "translator/images.hpp"

namespace scoria::translator {

enum class ArgumentKind : uint8_t { Value, GlobalBuffer, ConstantBuffer, LocalBuffer, Image, Sampler };

/// What clGetKernelArgInfo reports.
struct ArgumentSource {
  std::string name;
  std::string typeName;
  std::string typeQualifiers;   ///< "const", "restrict" and "volatile", separated by spaces.
  std::string accessQualifier;  ///< "none", "read_only", "write_only" or "read_write".
};

struct Argument {
  ArgumentKind kind = ArgumentKind::Value;
  uint32_t size = 0;                     ///< Of a Value: what clSetKernelArg must be given.
  std::optional<ArgumentSource> source;  ///< Absent when the module does not carry it.
  ImageType image;                       ///< Of an Image.
};

/// A kernel as its module declares it; known without translating it.
struct KernelInfo {
  std::string name;
  std::vector<Argument> arguments;
  std::optional<std::array<uint32_t, 3>> requiredGroupSize;
  std::string attributes;        ///< As CL_KERNEL_ATTRIBUTES reports them.
  uint64_t localMemorySize = 0;  ///< Of the local variables that it reaches, without arguments.
  uint64_t privateMemorySize = 0;
};

/// A program's global and constant variables: one buffer for each program and device, aligned to `alignment`.
struct ProgramData {
  uint64_t size = 0;
  uint64_t alignment = 1;
  uint64_t globalVariableSize = 0;  ///< The part of `size` that is in the global address space.
  std::vector<uint8_t> bytes;       ///< The first bytes of the buffer; the rest start as zero.
  /// Offsets of the 64-bit words (not always aligned) to which the buffer's own address must be added.
  std::vector<uint64_t> relocations;
};

/// The most work-items in a group, for which the work-group functions keep room.
inline constexpr uint32_t maxGroupSize = 1024;

/// What is assumed of a launch. The default is the common case and gives the best code.
struct ShaderKey {
  /// False: one dispatch covers the whole range, with no global offset and every id below 2^31.
  /// True: the range may have an offset, and be cut into dispatches that differ in group size.
  bool generalRange = false;
  /// False: no buffer argument that the kernel writes overlaps another buffer argument.
  bool overlappingBuffers = false;
  /// False: every buffer argument is aligned to 128 bytes. True: only as its type is.
  bool unalignedBuffers = false;
  /// True: the last groups may reach past the range, and the work-items there return at once. Only for a
  /// kernel that neither uses nor sees groups.
  bool clipRange = false;
  /// True: Reflection::fixableArguments are specialisation constants, which follow those of the local sizes.
  bool fixedArguments = false;
  /// Each group of the dispatch runs this many of the range's, which are neighbours on the first axis. It is
  /// 1 under generalRange, and counts as 1 unless the shader turns out to be Reflection::isBrief.
  uint8_t groupsInTurn = 1;
  /// Each invocation runs this many work-items, or Reflection::mergeableRows if that is less, and the
  /// dispatch's groups are that many times lower on the second axis. It is a power of two that divides their
  /// height. It is 1 under generalRange, and for groups that have a third axis.
  uint8_t mergedRows = 1;

  /// By argument, and borrowed. An image past its end is taken to be RGBA, of whatever kind of number the
  /// kernel reads or writes, and a sampler to have the default mode.
  std::span<const ArgumentClass> arguments;

  bool operator==(const ShaderKey& other) const {
    return generalRange == other.generalRange && overlappingBuffers == other.overlappingBuffers &&
           unalignedBuffers == other.unalignedBuffers && clipRange == other.clipRange &&
           fixedArguments == other.fixedArguments && groupsInTurn == other.groupsInTurn &&
           mergedRows == other.mergedRows && std::ranges::equal(arguments, other.arguments);
  }
};

/// Where a parameter's bytes come from. Those of the range take the axis as their index.
enum class ParameterKind : uint8_t {
  Argument,           ///< A Value argument's bytes or a buffer's 64-bit address (0 for null), by argument.
  WorkDimensions,     ///< 32 bits.
  GlobalOffset,       ///< 64 bits.
  GlobalSize,         ///< 64 bits.
  GroupCount,         ///< 64 bits: of the whole range.
  EnqueuedGroupSize,  ///< 32 bits.
  FirstGlobalId,      ///< 64 bits: of this dispatch's first work-item, the global offset included.
  FirstGroupId,       ///< 64 bits: of this dispatch's first group.
  ProgramData,        ///< The address of the ProgramData buffer.
  Tables,             ///< The address of a buffer that holds Reflection::tables.
  PrintfBuffer,       ///< The address of the printf buffer.
  Spill,              ///< The address of a 16-byte aligned buffer that holds the spilled parameters.
  FaultBuffer,        ///< The address of the buffer that translator/fault_buffer.hpp describes.
  BufferSize,         ///< 64 bits, by argument: of the memory that it points into.
  BufferOffset,       ///< 64 bits, by argument: how far into that memory it points.
  ImageAddress,       ///< 64 bits, by argument: of the first texel of an image that has ImageClass::rows.
  // The rest are of 32 bits, and by argument.
  ImageRowPitch,    ///< In bytes, as is the next.
  ImageSlicePitch,  ///< From one slice or layer to the next.
  ImageWidth,
  ImageHeight,
  ImageDepth,
  ImageLayers,
  ImageSamples,
  ImageChannelOrder,  ///< A cl_channel_order.
  ImageChannelType,   ///< A cl_channel_type.
  SamplerLeastLevel,  ///< A float, as is the next.
  SamplerGreatestLevel,
};

struct Parameter {
  ParameterKind kind = ParameterKind::Argument;
  bool spilled = false;  ///< Whether `offset` is into the spill buffer rather than the push constants.
  uint32_t index = 0;
  uint32_t offset = 0;
  uint32_t size = 0;
};

/// What a kernel may do with the memory behind a buffer or image argument.
struct Access {
  bool reads = false;
  bool writes = false;

  constexpr bool any() const { return reads || writes; }
  constexpr Access operator|(Access other) const { return {reads || other.reads, writes || other.writes}; }
  constexpr Access& operator|=(Access other) { return *this = *this | other; }
};

/// The printf buffer starts with two 32-bit words: the bytes of records asked for so far, and the capacity
/// for records. A record is the call's 32-bit index, the format's 64-bit address, then the arguments, each
/// with its lanes packed and padded to 4 bytes. A call that does not fit returns -1; if it is the first, it
/// writes `printfOverflow` where its index would go. Formats and %s strings are addresses in ProgramData.
struct PrintfArgument {
  enum class Kind : uint8_t { Integer, Float, Pointer };
  Kind kind = Kind::Integer;
  uint8_t laneBytes = 4;
  uint8_t lanes = 1;
};
using PrintfCall = std::vector<PrintfArgument>;
inline constexpr uint32_t printfHeaderBytes = 8;
inline constexpr uint32_t printfOverflow = ~0U;

/// Specialisation constants 0 to 2 are the dispatch's group size. From here on, one for each LocalBuffer
/// argument in order gives its size in bytes. A shader need not declare those that it does not use.
inline constexpr uint32_t firstLocalSizeConstant = 3;

/// What a module says of where an instruction comes from. Any part may be empty.
struct SourceLocation {
  std::string function;
  std::string file;
  uint32_t line = 0;
  std::string text;      ///< Of the line.
  std::string variable;  ///< The name of the private variable that is declared here.
};

/// An access whose bounds the shader checks.
struct CheckedAccess {
  enum class Kind : uint8_t { Read, Write, Atomic };
  Kind kind = Kind::Read;
  SourceLocation location;
};

struct Reflection {
  std::vector<Parameter> parameters;  ///< Only those that the shader reads.
  uint32_t pushConstantSize = 0;
  uint32_t spillSize = 0;
  std::vector<Access> argumentAccess;  ///< By argument.
  Access programDataAccess;
  /// Through pointers that it loads or makes from integers, the kernel may do this to any buffer.
  Access untrackedAccess;
  /// Whether it can tell how its work-items are grouped: by ids, sizes, local memory, barriers or group
  /// functions.
  bool usesGroups = false;
  bool usesSubgroups = false;  ///< Whether it needs sub-groups of exactly Target::subgroupSize.
  /// Whether its work-items never cooperate, and do so little that starting their groups takes much of the
  /// time.
  bool isBrief = false;
  /// How many work-items of a group's column gain by running as one, since they load the same local memory.
  uint8_t mergeableRows = 1;
  /// The shader's local memory is these bytes, and each LocalBuffer argument rounded up to its padding. That
  /// is by specialisation constant, and absent or zero for an argument that takes no room.
  uint64_t localBytes = 0;
  std::vector<uint32_t> localPadding;
  std::vector<uint8_t> tables;  ///< Constants of the built-in library; 16-byte aligned.
  std::vector<PrintfCall> printfCalls;
  /// The 32-bit Value arguments that are divisors or loop bounds, and so give better code once they are
  /// known.
  std::vector<uint32_t> fixableArguments;
  std::vector<Descriptor> descriptors;  ///< By binding.
  /// Under Options::checksBounds: the accesses, and in words what they may be meant for.
  std::vector<CheckedAccess> checkedAccesses;
  std::vector<std::string> checkedObjects;
};

/// A Vulkan 1.2 compute shader. Its entry point is named "main".
struct Shader {
  std::vector<uint32_t> spirv;
  Reflection reflection;
};

}  // namespace scoria::translator
