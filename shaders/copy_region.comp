#version 460
#extension GL_GOOGLE_include_directive : require
#include "address.glsl"

// Copies a box of bytes at any alignment, with 32-bit accesses and arithmetic alone. An invocation makes one
// word of the destination at a time.

layout(local_size_x_id = 0) in;

layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };

struct Layout {
  uvec2 address;
  uvec2 rowPitch;
  uvec2 slicePitch;
};

layout(push_constant) uniform Parameters {
  Layout source;
  Layout destination;
  uint width;
  uint rows;
  uint wordsPerRow;  // The most words that a row of the destination touches.
  uint words;
};

uvec2 multiply(uvec2 a, uint b) {
  uint high, low;
  umulExtended(a.x, b, high, low);
  return uvec2(low, high + a.y * b);
}

uvec2 addressOf(Layout box, uint column, uint row, uint slice) {
  return add(add(box.address, uvec2(column, 0)), add(multiply(box.rowPitch, row), multiply(box.slicePitch, slice)));
}

Word wordAround(uvec2 address) { return Word(uvec2(address.x & ~3u, address.y)); }

// The low `count` bytes of the result are those at `address`. No word beyond them is read.
uint load(uvec2 address, uint count) {
  uint skipped = address.x & 3u;
  uint bytes = wordAround(address).value >> 8 * skipped;
  if (skipped + count > 4) bytes |= wordAround(add(address, uvec2(4, 0))).value << 32 - 8 * skipped;
  return bytes;
}

// Other commands may be writing the rest of a word at the same time.
void store(uvec2 address, uint count, uint bytes) {
  Word word = wordAround(address);
  if (count == 4) {
    word.value = bytes;
  } else {
    uint shift = 8 * (address.x & 3u);
    uint mask = (1u << 8 * count) - 1 << shift;
    atomicAnd(word.value, ~mask);
    atomicOr(word.value, bytes << shift & mask);
  }
}

void main() {
  for (uint index = gl_GlobalInvocationID.x; index < words; index += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
    uint line = index / wordsPerRow;
    uint row = line % rows;
    uint slice = line / rows;
    int wordStart = int(4 * (index % wordsPerRow)) - int(addressOf(destination, 0, row, slice).x & 3u);
    uint begin = uint(max(wordStart, 0));
    uint end = min(uint(wordStart + 4), width);
    if (begin < end) {
      uint bytes = load(addressOf(source, begin, row, slice), end - begin);
      store(addressOf(destination, begin, row, slice), end - begin, bytes);
    }
  }
}
