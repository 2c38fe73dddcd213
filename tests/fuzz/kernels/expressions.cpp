#include "tests/fuzz/kernels/expressions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace scoria::fuzz {
namespace {

constexpr const char* unsignedTypes[] = {"uchar", "ushort", "uint", "ulong"};

std::string laneOf(unsigned index, unsigned lane) { return fmt::format("v{}.s{:x}", index, lane); }

}  // namespace

void addNames(std::string_view text, Names& names) {
  size_t start = 0;
  for (size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size() && (std::isalnum(text[i]) != 0 || text[i] == '_' || text[i] == '$')) continue;
    if (i > start && std::isdigit(text[start]) == 0) names.emplace(text.substr(start, i - start));
    start = i + 1;
  }
}

std::string Expressions::oneOf(std::initializer_list<const char*> choices) {
  for (;;) {
    const char* choice = choices.begin()[below(choices.size())];
    Names names;
    addNames(choice, names);
    if (std::ranges::all_of(names, [&](const std::string& name) { return has(name); })) return choice;
  }
}

std::string Expressions::expand(const std::string& pattern, unsigned depth) {
  std::string text;
  size_t start = 0;
  for (size_t mark = 0; (mark = pattern.find('$', start)) != std::string::npos; start = mark + 2)
    text.append(pattern, start, mark - start).append(piece(pattern[mark + 1], depth));
  return text.append(pattern, start);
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
    case 's': return oneOf({"r0", "r0", "r1", "structs[lid]", "(*outer)"});
    case 'm': return arena(true).name;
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

Arena Expressions::arena(bool writable) {
  const std::string both =
      !writable && chance(20)
          ? oneOf({"constant:table", "const global:in"})
          : oneOf({"private:indexed.bytes", "global:g", "global:shelf", "local:l", ":any", ":given"});
  const size_t colon = both.find(':');
  return {both.substr(0, colon), both.substr(colon + 1)};
}

std::string Expressions::memory(const std::string& type, unsigned bytes, bool writable, unsigned depth) {
  // This one is only ever accessed at constant offsets.
  if (has("fixed") && chance(30))
    return fmt::format("{}[{}]", Arena{"private", "fixed.bytes"}.as(type), below(std::max(1U, 24 / bytes)));
  const std::string pointer = arena(writable).as(type);
  const unsigned count = 64 / bytes;
  if (depth == 0 || chance(40)) return fmt::format("{}[{}]", pointer, below(count));
  return fmt::format("{}[{} & {}]", pointer, integer(depth - 1), count - 1);
}

std::string Expressions::place(bool writable, unsigned depth) {
  const unsigned deeper = depth > 0 ? depth - 1 : 0;
  const unsigned kind = below(depth > 0 ? 20 : 12);
  if (kind < 8) return piece('a', depth);
  if (kind < 10 && !vectors.empty()) {
    const unsigned index = below(vectors.size());
    return laneOf(index, below(vectors[index].lanes));
  }
  if (kind < 12 && !has("$s")) return piece('a', depth);
  if (kind < 12)
    return expand("$s." + oneOf({"c", "i", "h[$3]", "w", "v.y", "u.word", "u.bytes[$4]", "u.halves[$2]",
                                 "tight.b", "tight.w"}));
  if (kind < 14)
    return expand(oneOf({"words[$i & 7]", "words[$8]", "r1.h[(uint)$i % 3]", "neighbours[lid]", "$a",
                         "(*($c ? &r0.i : &r1.i))"}),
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
                     "((int)(short)$i * (char)$i - (ushort)$i)", "((uint)$i * 4u >> 2)",
                     "((ulong)(int)$i + (uint)$i >> 32)", "(-(ulong)$i)", "((ulong)$i * $k)",
                     "as_ushort(as_uchar2((ushort)$i).yx)", "as_uint(as_uchar4((uint)$i).s$4$4$4$4)"});
  } else if (kind == 10) {
    const std::string operation = oneOf({"/", "%"});
    pattern = "($i " + operation + " " +
              oneOf({"($i & 0xfffff | 2)", "((ulong)$i | 1)", "1$9", "8", "(-2 - (int)(uchar)$i)"}) + ")";
  } else {
    pattern = oneOf({"min((int)$i, (int)$i)", "max((ulong)$i, (ulong)$i)", "rotate((uint)$i, (uint)$i)",
                     "mul_hi((uint)$i, (uint)$i)", "popcount((ulong)$i)", "clz((uint)$i)",
                     "((int)((float)(char)$i * (float)(uchar)$i + 0.25f))", "as_uint((float)(short)$i)",
                     "as_uint2((ulong)$i).s$2", "add_sat((int)$i, (int)$i)", "sub_sat((ulong)$i, (ulong)$i)",
                     "hadd((int)$i, (int)$i)", "convert_uchar_sat((long)$i)", "vload8($i & 7, $m).s$8",
                     "mul_hi((ulong)$i, (ulong)$i)", "min((long)$i, (long)$i)", "max((uchar)$i, (uchar)$i)",
                     "add_sat((short)$i, (short)$i)"});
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
