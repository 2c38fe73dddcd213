#include "tests/fuzz/kernels/generator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tests/fuzz/kernels/expressions.hpp"

namespace scoria::fuzz {
namespace {

constexpr const char* declarations = R"(#ifndef SHARED
#define SHARED local
#endif
#ifndef ALIAS
#define ALIAS(T) typedef T __attribute__((may_alias)) any_##T;
#define ALIASES(T) ALIAS(T) ALIAS(T##2) ALIAS(T##4) ALIAS(T##8) ALIAS(T##16)
ALIASES(char) ALIASES(uchar) ALIASES(short) ALIASES(ushort) ALIASES(int) ALIASES(uint) ALIASES(long) ALIASES(ulong)
typedef union { uint4 quads[4]; uchar bytes[64]; } Arena;
typedef struct __attribute__((packed)) { uchar b; uint w; } Tight;
typedef union { uint word; uchar bytes[4]; short halves[2]; } Pun;
typedef struct { char c; int i; short h[3]; ulong w; uint2 v; Pun u; Tight tight; } Record;
#define RECORD(x) {(char)(x), (int)(x), {1, 2, 3}, (x), (uint2)(4, (uint)(x)), {5}, {6, 7}}
#define SUM(s) (s.c + 3UL * s.i + 5UL * s.h[0] + 7UL * s.h[1] + s.h[2] + s.w + s.v.y + s.u.word + s.tight.b + s.tight.w)
#define MIX(x) (sum = (sum ^ sum >> 29) * 0x9e3779b97f4a7c15UL + (ulong)(x))
#define PARAMETERS const global uint* in, global uchar* g, local uchar* l, local uint* board, local uchar* neighbours, \
local Record* structs, volatile global uint* counter, volatile local uint* tally, uint lid
#define ARGUMENTS in, g, l, board, neighbours, structs, counter, tally, lid
#define table OWN(table)
#define shelves OWN(shelves)
#define f1 OWN(f1)
#define f2 OWN(f2)
#define body OWN(body)
#define k OWN(k)
#define shelf shelves[get_global_id(0)].bytes
#endif
#undef OWN
)";

constexpr const char* kernel =
    R"(kernel void k(global uint* out, const global uint* in, local uint* scratch, uint seed) {
SHARED uint board[16];
SHARED uchar neighbours[16];
SHARED Record structs[16];
SHARED uint tally[1];
const uint lid = get_local_id(0);
global uchar* g = (global uchar*)(out + 32 * get_global_id(0));
local uchar* l = (local uchar*)(scratch + 16 * lid);
volatile global uint* counter = out + 32 * get_global_size(0);
#pragma unroll 1
for (int i = 0; i < 16; i++) scratch[16 * lid + i] = in[i] + lid;
neighbours[lid] = lid;
Record first = RECORD(in[lid]);
structs[lid] = first;
if (lid == 0) *tally = 0;
barrier(CLK_LOCAL_MEM_FENCE);
const Record last = body(ARGUMENTS, seed, in[get_global_id(0)], g, first, &first);
barrier(CLK_LOCAL_MEM_FENCE);
ulong sum = SUM(first) + 3 * SUM(structs[lid]) + neighbours[lid] + *tally;
#pragma unroll 1
for (int i = 0; i < 16; i++) MIX(scratch[16 * lid + i] + 3 * ((global any_uint*)shelf)[i]);
((global any_ulong*)g)[8] = sum;
((global any_ulong*)g)[9] = SUM(last);
}
)";

class Generator {
 public:
  explicit Generator(uint32_t seed) : seed_(seed), random_(seed) {}

  std::string run() {
    text_ = declarations + fmt::format("#define OWN(name) name##_{}\nglobal Arena shelves[{}];\n", seed_,
                                       groupSize * groupCount);
    text_ += "constant uint table[16] __attribute__((aligned(16))) = {";
    for (unsigned i = 0; i < 16; ++i) text_ += random_.expand("(uint)$k, ");
    text_ += "};\n";
    for (unsigned i = random_.below(3); i > 0; --i) function(fmt::format("f{}", i), random_.chance(30), 8);
    function("body", true, 28);
    return text_ + kernel;
  }

 private:
  /// Where a statement stands. Work-items that have parted may not jump to where they must be together.
  struct Context {
    bool isUniform;
    bool canReturn = true;
    bool canBreak = false;
    bool canContinue = false;
    std::vector<std::string> labels;
    unsigned depth = 1;
  };
  struct Helper {
    std::string name;
    bool isUniform;
  };

  void line(const Context& in, const std::string& pattern) {
    text_ += std::string(2 * size_t{in.depth}, ' ') + random_.expand(pattern, 1 + random_.below(3)) + "\n";
  }

  void function(const std::string& name, bool isUniform, unsigned statements) {
    text_ += random_.oneOf({"", "", "__attribute__((noinline)) "}) + "Record " + name +
             "(PARAMETERS, uint u, ulong x, uchar* given, Record s0, Record* outer) {\n";
    text_ +=
        "Arena fixed = {{(uint4)((uint)x), (uint4)(1, 2, lid, u)}}, indexed = {{(uint4)(lid, 9, u, 8)}};\n"
        "uint words[8] = {1, lid, 3, u};\nRecord s1 = RECORD(x ^ lid);\nuchar* any = l;\nuchar* slots[2] = "
        "{g, given};\n"
        "int fuel = 12, sharedFuel = 6;\nulong sum = 0;\n";
    std::string summary = "MIX(SUM(s0));\nMIX(SUM(s1));\n";
    for (unsigned i = 0; i < Expressions::scalarCount; ++i) {
      text_ += random_.expand(fmt::format("$t a{0} = in[lid + {0}] * x >> $9;\n", i));
      summary += fmt::format("  MIX(a{});\n", i);
    }
    random_.vectors.clear();
    for (unsigned i = 0; i < 2; ++i) {
      const VectorType& type = random_.vectors.emplace_back(random_.randomVectorType());
      text_ += fmt::format("{0} v{1} = ({0})(({2})a{1});\nv{1}.s1 = x;\n", type.name(), i, type.element);
      for (unsigned lane = 0; lane < type.lanes; ++lane) summary += fmt::format("  MIX(v{}.s{:x});", i, lane);
      summary += "\n";
    }
    // Few of the nested statements run, so these are what puts each kind of store to the test.
    for (unsigned i = 0; i < statements / 8; ++i) store({isUniform});
    for (budget_ = statements; budget_ > 0;) statement({isUniform});
    for (unsigned i = 0; i < statements / 4; ++i) store({isUniform});
    text_ += summary +
             "  MIX(fixed.quads[0].x); MIX(fixed.quads[0].y); MIX(((any_ulong*)fixed.bytes)[1]); "
             "MIX(fixed.quads[1].x);\n"
             "  for (int i = 0; i < 8; i++) MIX(words[i] + ((any_ulong*)indexed.bytes)[i]);\n"
             "s1.w = sum;\nreturn s1;\n}\n";
    helpers_.push_back({name, isUniform});
  }

  /// The context inside a construct, whose own test is uniform or not.
  static Context inside(const Context& outer, bool isUniform) {
    Context inner = outer.isUniform && !isUniform ? Context{false, false} : outer;
    inner.depth = outer.depth + 1;
    return inner;
  }

  void statements(const Context& in) {
    for (unsigned i = 1 + random_.below(3); i > 0; --i) statement(in);
  }

  void statement(const Context& in) {
    if (budget_ == 0 || in.depth > 5) return assignment(in);
    --budget_;
    const bool isUniform = in.isUniform && random_.chance(40);
    const unsigned kind = random_.below(20);
    if (kind < 3) return selection(in, isUniform);
    if (kind < 6) return loop(in, isUniform);
    if (kind < 7) return choice(in, isUniform);
    if (kind < 9) return tangle(in, isUniform);
    if (kind < 13 && in.depth > 1) return jump(in);
    if (kind < 15 && in.isUniform) return exchange(in);
    if (kind == 15) return call(in);
    assignment(in);
  }

  void store(const Context& in) {
    const VectorType type = random_.randomVectorType();
    line(in, random_.memory(type.element, type.laneBytes, true, 1) + " = (x + lid) * 0x9e3779b1u + $i;");
  }

  void assignment(const Context& in) {
    if (random_.chance(15)) return store(in);
    const unsigned kind = random_.below(20);
    const unsigned index = random_.below(random_.vectors.size());
    const VectorType type = random_.randomVectorType();
    if (kind < 2) return line(in, fmt::format("v{} = {};", index, random_.vector(random_.vectors[index], 2)));
    if (kind < 4 && type.lanes != 3 && type.laneBytes * type.lanes <= 16) {
      const std::string target = random_.memory(type.name(), type.laneBytes * type.lanes, true, 1);
      return line(in, target + " = " + random_.vector(type, 1) + ";");
    }
    if (kind < 7) {
      return line(in, random_.oneOf({"$s = $s;", "s0 = $c ? s1 : $s;", "$s.tight = $s.tight;",
                                     "any = (uchar*)$m;", "any = $c ? (uchar*)$m : (uchar*)$m;",
                                     "any = (uchar*)((ulong)(uchar*)$m + 4) - 4;", "indexed = fixed;",
                                     "atomic_add(counter, (uint)$i);", "atomic_xor(tally, (uint)$i);",
                                     "slots[$i & 1] = $m;", "any = slots[$i & 1];",
                                     "vstore3((uint3)((uint)$i, 1, (uint)$i), $i & 3, (any_uint*)$m);",
                                     "vstore8(vload8($i & 7, $m), $i & 7, $m);", "$a ^= any == (uchar*)$m;",
                                     "for (int i = $i & 7; i < 1$6; i++) $m[i] = $m[i + 16];"}));
    }
    line(in, random_.oneOf({"$p = $i;", "$p ^= $i;", "$a = (ulong)$a * 31 + $i;", "MIX($i);"}));
  }

  void selection(const Context& in, bool isUniform) {
    line(in, isUniform ? "if ($U) {" : "if ($c) {");
    statements(inside(in, isUniform));
    if (random_.chance(40)) {
      line(in, "} else {");
      statements(inside(in, isUniform));
    }
    line(in, "}");
  }

  void loop(const Context& in, bool isUniform) {
    const std::string counter = fmt::format("i{}", in.depth);
    const std::string bound = isUniform ? "($u & 3)" : "($i & 3)";
    const std::string fuel = isUniform ? "sharedFuel" : "fuel";
    const std::string test = isUniform ? "$U" : "$c";
    const unsigned kind = random_.below(6);
    if (kind < 3) {
      const std::string type = random_.oneOf({"int", "uint", "size_t", "uchar"});
      line(in,
           fmt::format("for ({0} {1} = 0; {1} <= {2}; {1}++) {{", type, counter, kind == 0 ? "$4" : bound));
      random_.counters.push_back(counter);
    } else {
      line(in, kind == 3   ? "while (" + fuel + "-- > 0 && " + test + ") {"
               : kind == 4 ? "for (;;) { if (" + fuel + "-- <= 0) break; {"
                           : "do {");
    }
    Context body = inside(in, isUniform);
    body.canBreak = body.canContinue = true;
    statements(body);
    if (kind < 3) random_.counters.pop_back();
    line(in, kind == 5 ? "} while (" + test + " && " + fuel + "-- > 0);" : kind == 4 ? "}}" : "}");
  }

  void choice(const Context& in, bool isUniform) {
    line(in, isUniform ? "switch ($u & 7) {" : "switch ($i & 7) {");
    Context body = inside(in, isUniform);
    body.canBreak = true;
    const unsigned defaultAt = random_.below(6);
    for (unsigned value = 0; value < 7; value += 1 + random_.below(3)) {
      line(body, value == defaultAt ? "default:;" : fmt::format("case {}:;", value));
      if (random_.chance(80)) statement(body);
      if (random_.chance(60)) line(body, "break;");
    }
    line(in, "}");
  }

  /// Labelled sections that jump among themselves, and so may be irreducible.
  void tangle(const Context& in, bool isUniform) {
    Context body = inside(in, isUniform);
    std::vector<std::string> labels(2 + random_.below(3));
    for (std::string& label : labels) body.labels.push_back(label = fmt::format("L{}", labelCount_++));
    line(in, "{");
    for (const std::string& label : labels) {
      goTo(body, labels[random_.below(labels.size())]);
      line(body, label + ":;");
      statement(body);
    }
    goTo(body, labels[0]);
    line(in, "}");
  }

  void goTo(const Context& in, const std::string& label) {
    line(in,
         (in.isUniform ? "if ($U && sharedFuel-- > 0) goto " : "if ($c && fuel-- > 0) goto ") + label + ";");
  }

  void jump(const Context& in) {
    if (!in.labels.empty() && random_.chance(40)) return goTo(in, in.labels[random_.below(in.labels.size())]);
    std::string leave = "$a ^= 1;";
    if (in.canReturn && !in.isUniform && random_.chance(40)) leave = "s1.w ^= sum; return s1;";
    if (in.canBreak && random_.chance(70)) leave = "break;";
    if (in.canContinue && random_.chance(35)) leave = "continue;";
    line(in, (in.isUniform ? "if ($U) { " : "if ($c) { ") + random_.oneOf({"", "$p = $i; "}) + leave + " }");
  }

  void exchange(const Context& in) {
    constexpr const char* barrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";
    const std::string read = random_.oneOf(
        {"board[lid + 1$6 & 15]", "neighbours[lid ^ 1]", "structs[15 - lid].i",
         "((local any_uint*)l - 16 * lid)[$i & 255]", "(lid & 8 ? g - 1024 : g + 1024)[$i & 63]"});
    line(in, fmt::format("board[lid] = $i; {0} MIX({1}); {0} u = u * 1664525 + 1013904223;", barrier, read));
  }

  void call(const Context& in) {
    const Helper* helper = helpers_.empty() ? nullptr : &helpers_[random_.below(helpers_.size())];
    if (helper == nullptr || (helper->isUniform && !in.isUniform)) return assignment(in);
    line(in, "s$2 = " + helper->name + "(ARGUMENTS, $u, $i, (uchar*)$m, $s, " +
                 random_.oneOf({"outer", "&structs[lid]", "&(Record)RECORD(lid)"}) + ");");
  }

  uint32_t seed_;
  Expressions random_;
  std::string text_;
  std::vector<Helper> helpers_;
  unsigned budget_ = 0;
  unsigned labelCount_ = 0;
};

}  // namespace

std::string generateKernel(uint32_t seed) { return Generator(seed).run(); }

std::vector<uint32_t> generateInput(uint32_t seed) {
  std::vector<uint32_t> input(inputWords);
  std::ranges::generate(input, std::mt19937(seed));
  return input;
}

}  // namespace scoria::fuzz
