#include "tests/fuzz/kernels/expressions.hpp"

#include <fmt/format.h>

namespace scoria::fuzz {
namespace {

constexpr const char* unsignedTypes[] = {"uchar", "ushort", "uint", "ulong"};

std::string laneOf(unsigned index, unsigned lane) { return fmt::format("v{}.s{:x}", index, lane); }

}  // namespace

std::string Expressions::expand(const std::string& pattern, unsigned depth) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i)
    text += pattern[i] == '$' ? piece(pattern[++i], depth) : pattern.substr(i, 1);
  return text;
}

std::string Expressions::piece(char kind, unsigned depth) {
  switch (kind) {
    case 'i': return integer(depth);
    case 'c': return condition(depth);
    case 'u':
      return expand(oneOf({"u", "(u >> $9)", "(u * 0x9e3779b1u >> 2$8)", "(u + (uint)get_group_id(0))"}));
    case 'U': return expand(oneOf({"($u & 1)", "($u % 3 != 0)", "($u % 5 < 2)"}));
    case 'k': return constant();
    case 't':
      return oneOf({"char", "uchar", "short", "ushort", "int", "int", "uint", "uint", "long", "ulong"});
    case 'a': return fmt::format("a{}", below(scalarCount));
    case 'p': return place(true, depth);
    case 's': return oneOf({"s0", "s0", "s1", "structs[lid]", "(*outer)"});
    case 'm': return oneOf({"indexed.bytes", "g", "l", "any", "given", "shelf"});
    default: return std::to_string(below(static_cast<size_t>(kind - '0')));
  }
}

std::string Expressions::constant() {
  if (chance(40)) return std::to_string(below(34));
  if (chance(25)) return fmt::format("{:#x}u", random_());
  return oneOf({"(-1)",
                "127",
                "128",
                "255",
                "256",
                "(-128)",
                "32767",
                "65535",
                "0x7fffffff",
                "0x80000000u",
                "0xffffffffu",
                "(-0x7fffffff - 1)",
                "0xffffffffL",
                "0x100000000L",
                "0x7fffffffffffffffL",
                "0x8000000000000000UL",
                "0xffffffff00000000UL",
                "0x9e3779b97f4a7c15UL",
                "(-4L)",
                "63"});
}

VectorType Expressions::randomVectorType() {
  const unsigned size = below(4);
  constexpr unsigned lanes[] = {2, 3, 4, 4, 8, 16};
  return {unsignedTypes[size], 1U << size, lanes[below(size == 3 ? 5 : 6)]};
}

std::string Expressions::memory(const std::string& type, unsigned bytes, bool writable, unsigned depth) {
  struct Arena {
    const char* space;
    const char* name;
  };
  // The first is only ever accessed at constant offsets, and the last two are read-only.
  constexpr Arena arenas[] = {{"private", "fixed.bytes"},
                              {"private", "fixed.bytes"},
                              {"private", "indexed.bytes"},
                              {"global", "g"},
                              {"global", "shelf"},
                              {"local", "l"},
                              {"", "any"},
                              {"", "given"},
                              {"constant", "table"},
                              {"const global", "in"}};
  const unsigned which = below(std::size(arenas) - (writable ? 2 : 0));
  const unsigned count = std::max(1U, (which < 2 ? 24 : 64) / bytes);
  const std::string index = which < 2 || depth == 0 || chance(40)
                                ? std::to_string(below(count))
                                : fmt::format("{} & {}", integer(depth - 1), count - 1);
  return fmt::format("(({} any_{}*){})[{}]", arenas[which].space, type, arenas[which].name, index);
}

std::string Expressions::place(bool writable, unsigned depth) {
  const unsigned deeper = depth > 0 ? depth - 1 : 0;
  const unsigned kind = below(depth > 0 ? 20 : 12);
  if (kind < 8) return piece('a', depth);
  if (kind < 10) {
    const unsigned index = below(vectors.size());
    return laneOf(index, below(vectors[index].lanes));
  }
  if (kind < 12)
    return expand("$s." + oneOf({"c", "i", "h[$3]", "w", "v.y", "u.word", "u.bytes[$4]", "u.halves[$2]",
                                 "tight.b", "tight.w"}));
  if (kind < 14)
    return expand(oneOf({"words[$i & 7]", "words[$8]", "s1.h[(uint)$i % 3]", "neighbours[lid]",
                         "(*($c ? &s0.i : &s1.i))"}),
                  deeper);
  const unsigned size = below(4);
  return memory(unsignedTypes[size] + below(2), 1U << size, writable, depth);
}

std::string Expressions::condition(unsigned depth) {
  if (depth > 1 && chance(25)) return expand(oneOf({"($c && $c)", "($c || $c)", "(!$c)"}), depth - 1);
  const unsigned deeper = depth > 0 ? depth - 1 : 0;
  if (chance(45))
    return expand(oneOf({"((uint)$i + lid >> $3 & 1)", "($i & 4)", "((uint)$i % 3 == 1)"}), deeper);
  const std::string comparison = oneOf({"<", "<=", ">", ">=", "==", "!="});
  return expand("($i " + comparison + " $i)", deeper);
}

std::string Expressions::integer(unsigned depth) {
  if (depth == 0 || chance(25)) {
    const unsigned kind = below(10);
    if (kind < 2) return constant();
    if (kind == 2 && !counters.empty()) return counters[below(counters.size())];
    if (kind == 3)
      return oneOf({"get_global_id(0)", "get_local_id(0)", "get_group_id(0)", "get_local_size(0)",
                    "get_global_size(0)", "u"});
    return place(false, depth);
  }
  // Signed overflow is undefined, so what can overflow is done unsigned.
  std::string pattern;
  const unsigned kind = below(12);
  if (kind < 4) {
    const std::string cast = oneOf({"(uint)", "(ulong)"});
    pattern = fmt::format("({0}$i {1} {0}$i)", cast, oneOf({"+", "+", "-", "*", "<<"}));
  } else if (kind < 6) {
    pattern = fmt::format("($i {} $i)", oneOf({"&", "|", "^", "^", ">>"}));
  } else if (kind < 10) {
    pattern = oneOf({"(($t)$i)", "(($t)$i)", "(($t)$i)", "(~$i)", "($c ? $i : $i)", "(!!$c)", "($i >> $k)",
                     "($i & $k)", "((ulong)$i << 32)", "((long)(int)$i * (short)$i)",
                     "((int)(short)$i * (char)$i - (ushort)$i)", "((uint)$i * 4u >> 2)"});
  } else if (kind == 10) {
    const std::string operation = oneOf({"/", "%"});
    pattern = "($i " + operation + " " +
              oneOf({"($i & 0xfffff | 2)", "((ulong)$i | 1)", "1$9", "8", "(-2 - (int)(uchar)$i)"}) + ")";
  } else {
    pattern = oneOf({"min((int)$i, (int)$i)", "max((ulong)$i, (ulong)$i)", "rotate((uint)$i, (uint)$i)",
                     "mul_hi((uint)$i, (uint)$i)", "popcount((ulong)$i)", "clz((uint)$i)",
                     "((int)((float)(char)$i * (float)(uchar)$i + 0.25f))", "as_uint((float)(short)$i)",
                     "as_uint2((ulong)$i).s$2", "add_sat((int)$i, (int)$i)", "sub_sat((ulong)$i, (ulong)$i)",
                     "hadd((int)$i, (int)$i)", "convert_uchar_sat((long)$i)", "vload8($i & 7, $m).s$8"});
  }
  return expand(pattern, depth - 1);
}

std::string Expressions::vector(const VectorType& type, unsigned depth) {
  const std::string name = type.name();
  const unsigned bytes = type.laneBytes * type.lanes;
  const auto operand = [&] { return vector(type, depth - 1); };
  const auto asSigned = [&] { return fmt::format("as_{}({})", type.signedName(), operand()); };
  const unsigned index = below(vectors.size());
  const VectorType& source = vectors[index];
  switch (below(depth > 0 ? 10 : 4)) {
    case 0: return expand(fmt::format("(({})(({})$i))", name, type.element), 1);
    case 1:
      if (type.lanes != 3 && bytes <= 16) return memory(name, bytes, false, 1);
      [[fallthrough]];
    case 2:
      if (type.lanes != 3 && source.lanes != 3 && source.laneBytes * source.lanes == bytes)
        return fmt::format("as_{}(v{})", name, index);
      [[fallthrough]];
    case 3: {
      std::string lanes;
      for (unsigned i = 0; i < type.lanes; ++i) lanes += fmt::format("{:x}", below(source.lanes));
      return fmt::format("convert_{}(v{}.s{})", name, index, lanes);
    }
    case 4: {
      const std::string first = asSigned();
      return fmt::format("as_{}({} {})", name, first, chance(50) ? ">> " + asSigned() : "< " + asSigned());
    }
    case 5: {
      std::string text = "(" + asSigned();
      text += " ? " + operand();
      return text + " : " + operand() + ")";
    }
    default: {
      std::string text = "(" + operand();
      text += oneOf({" + ", " - ", " * ", " & ", " | ", " ^ ", " << ", " >> "});
      return text + operand() + ")";
    }
  }
}

}  // namespace scoria::fuzz
