#include "tests/fuzz/kernels/generator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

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
#define MIX(x) (sum = (sum ^ sum >> 29) * 33 + (ulong)(x))
#define EACH(n) _Pragma("unroll 1") for (int i = 0; i < n; i++)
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

constexpr const char* kernelStart =
    R"(kernel void k(global uint* out, const global uint* in, local uint* scratch, uint seed) {
SHARED uint board[16];
SHARED uchar neighbours[16];
SHARED Record structs[16];
SHARED uint tally[1];
const uint lid = get_local_id(0);
global uchar* g = (global uchar*)(out + 32 * get_global_id(0));
local uchar* l = (local uchar*)(scratch + 16 * lid);
volatile global uint* counter = out + 32 * get_global_size(0);
ulong sum = 0;
)";

/// It is set up, and its last value is added to the result, only where it is mentioned.
struct Variable {
  std::string name;
  std::string start;
  std::string end;
};

const std::vector<Variable> kernelVariables = {
    {"l", "EACH(16) scratch[16 * lid + i] = in[i] + lid;\n", "  EACH(16) MIX(scratch[16 * lid + i]);\n"},
    {"shelf", "", "  EACH(16) MIX(((global any_uint*)shelf)[i]);\n"},
    {"neighbours", "neighbours[lid] = lid;\n", "  MIX(neighbours[lid]);\n"},
    {"first", "Record first = RECORD(in[lid]);\n", ""},
    {"outer", "", "  MIX(SUM(first));\n"},
    {"structs", "structs[lid] = first;\n", "  MIX(SUM(structs[lid]));\n"},
    {"tally", "if (lid == 0) *tally = 0;\nbarrier(CLK_LOCAL_MEM_FENCE);\n",
     "  barrier(CLK_LOCAL_MEM_FENCE); MIX(*tally);\n"}};

/// Surrounds the statements with the variables that are among `names`, and adds the names that those mention.
std::string withVariables(std::string statements, const std::vector<Variable>& variables, Names& names) {
  for (const Variable& variable : variables | std::views::reverse) {
    if (!names.contains(variable.name)) continue;
    addNames(variable.start, names);
    statements = variable.start + statements + variable.end;
  }
  return statements;
}

class Generator {
 public:
  explicit Generator(uint32_t seed) : seed_(seed), random_(seed) {}

  std::string run() {
    // A driver's time grows faster than a kernel, so most are small, and use a few features heavily.
    const unsigned rank = random_.below(100);
    const unsigned statements = rank == 0 ? 28 : rank < 10 ? 10 : 2 + random_.below(4);
    chooseFeatures(rank == 0 ? 100 : rank < 10 ? 40 : 22);
    random_.scalarCount = std::min(6U, 2 + statements / 4);

    std::string source = declarations + fmt::format("#define OWN(name) name##_{}\n", seed_);
    const std::string table =
        "constant uint table[16] __attribute__((aligned(16))) = {" + constants(16) + "};\n";
    std::string functions;
    for (unsigned i = random_.has("call") ? 1 + random_.below(statements > 5 ? 2 : 1) : 0; i > 0; --i)
      functions += function(fmt::format("f{}", i), random_.chance(30), 1 + statements / 4);
    functions += function("body", true, statements);
    functions += kernel();
    if (names_.contains("table")) source += table;
    if (names_.contains("shelf"))
      source += fmt::format("global Arena shelves[{}];\n", groupSize * groupCount);
    return source + functions;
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

  /// Keeps each feature with that chance.
  void chooseFeatures(unsigned percent) {
    for (const char* name : {"fixed", "indexed", "g", "shelf", "l", "any", "given", "table", "words", "slots",
                             "$s", "neighbours", "tally", "counter", "barrier", "call", "vectors"}) {
      if (!random_.chance(percent)) random_.omitted.emplace(name);
    }
    for (const char* name : {"structs", "outer"}) {
      if (!random_.has("$s") || !random_.chance(2 * percent)) random_.omitted.emplace(name);
    }
    if (!random_.has("$s")) random_.omitted.insert({"r0", "r1"});
    if (!random_.has("any")) random_.omitted.emplace("slots");
    constexpr const char* plainArenas[] = {"indexed", "g", "l"};
    random_.omitted.erase(plainArenas[random_.below(std::size(plainArenas))]);
  }

  std::string constants(unsigned count) {
    std::string text;
    while (count-- > 0) text += random_.expand("(uint)$k, ");
    return text;
  }

  std::string kernel() {
    const std::string given = random_.oneOf({"g", "l", "shelf", "(uchar*)indexed.bytes"});
    std::string call = "body(ARGUMENTS, seed, in[get_global_id(0)], " + given;
    call = random_.has("$s") ? "const Record last = " + call + ", first, &first);\nsum = SUM(last);\n"
                             : "sum = " + call + ");\n";
    addNames(call, names_);
    Names own;
    addNames(call, own);
    call = withVariables(call, {indexed("seed")}, own);
    return kernelStart + withVariables(call, kernelVariables, names_) +
           "((global any_ulong*)g)[8] = sum;\n}\n";
  }

  static Variable indexed(const std::string& value) {
    return {"indexed", "  Arena indexed = {{(uint4)(lid, 9, " + value + ", 8)}};\n",
            "  EACH(8) MIX(((any_ulong*)indexed.bytes)[i]);\n"};
  }

  std::vector<Variable> functionVariables() {
    const auto pointer = [&] { return random_.oneOf({"g", "l", "given", "indexed.bytes"}); };
    std::vector<Variable> variables = {
        {"fixed", "  Arena fixed = {{(uint4)((uint)x), (uint4)(1, 2, lid, u)}};\n",
         "  MIX(fixed.quads[0].x); MIX(fixed.quads[0].y); MIX(((any_ulong*)fixed.bytes)[1]); "
         "MIX(fixed.quads[1].x); MIX(fixed.quads[1].y);\n"},
        indexed("u"),
        {"words", "  uint words[8] = {1, lid, 3, u};\n", "  EACH(8) MIX(words[i]);\n"},
        {"r0", "", "  MIX(SUM(r0));\n"},
        {"r1", "Record r1 = RECORD(x ^ lid);\n", "  MIX(r1.w);\n"},
        {"any", "  uchar* any = " + pointer() + ";\n", ""},
        {"slots", "  uchar* slots[2] = {given, " + pointer() + "};\n", ""},
        {"fuel", "  int fuel = 12;\n", ""},
        {"sharedFuel", "  int sharedFuel = 6;\n", ""}};
    for (unsigned i = 0; i < random_.scalarCount; ++i) {
      const std::string name = fmt::format("a{}", i);
      const std::string value =
          random_.oneOf({"in[lid + $9] * x * 0x9e3779b9 >> $9", "in[lid + 1$9]", "(int)in[lid + 2$9]",
                         "((const global any_ulong*)in)[lid + $9]"});
      variables.push_back(
          {name, random_.expand("  $t " + name + " = " + value + ";\n"), "  MIX(" + name + ");\n"});
    }
    random_.vectors.resize(random_.has("vectors") ? 1 + random_.below(2) : 0);
    for (unsigned i = 0; i < random_.vectors.size(); ++i) {
      const VectorType& type = random_.vectors[i] = random_.randomVectorType();
      std::string end = " ";
      for (unsigned lane = 0; lane < type.lanes; ++lane) end += fmt::format(" MIX(v{}.s{:x});", i, lane);
      variables.push_back(
          {fmt::format("v{}", i),
           fmt::format("  {0} v{1} = ({0})(({2})a{1}); v{1}.s1 = x;\n", type.name(), i, type.element),
           end + "\n"});
    }
    return variables;
  }

  std::string returning() const { return random_.has("$s") ? "r1.w = sum; return r1;" : "return sum;"; }

  std::string function(const std::string& name, bool isUniform, unsigned statements) {
    const std::vector<Variable> variables = functionVariables();
    text_.clear();
    // Few of the nested statements run, so these are what puts each kind of store to the test.
    for (unsigned i = 0; i < statements / 8; ++i) store({isUniform});
    for (budget_ = statements; budget_ > 0;) statement({isUniform});
    for (unsigned i = 0; i < (statements + 1) / 4; ++i) store({isUniform});
    helpers_.push_back({name, isUniform});

    Names names;
    addNames(text_ + returning(), names);
    const std::string body = withVariables(text_, variables, names);
    names_.merge(names);
    const bool hasStructs = random_.has("$s");
    return fmt::format("{}{} {}(PARAMETERS, uint u, ulong x, uchar* given{}) {{\nulong sum = 0;\n{}{}\n}}\n",
                       random_.oneOf({"", "", "__attribute__((noinline)) "}), hasStructs ? "Record" : "ulong",
                       name, hasStructs ? ", Record r0, Record* outer" : "", body, returning());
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
    if (in.isUniform && random_.has("barrier") && random_.chance(25)) return exchange(in);
    if (!helpers_.empty() && random_.chance(25)) return call(in);
    const unsigned kind = random_.below(20);
    if (kind < 3) return selection(in, isUniform);
    if (kind < 6) return loop(in, isUniform);
    if (kind < 7) return choice(in, isUniform);
    if (kind < 9) return tangle(in, isUniform);
    if (kind < 13 && in.depth > 1) return jump(in);
    if (kind == 13) return run(in);
    if (kind == 14) return accumulation(in);
    assignment(in);
  }

  void store(const Context& in) {
    const VectorType type = random_.randomVectorType();
    line(in, random_.memory(type.element, type.laneBytes, true, 1) + " = (x + lid) * 0x9e3779b1u + $i;");
  }

  /// Neighbouring accesses, by an index that is negative or wraps around.
  void run(const Context& in) {
    const VectorType type = random_.randomVectorType();
    const Arena arena = random_.arena(true);
    const bool isSigned = random_.chance(50);
    const std::string index = isSigned ? random_.oneOf({"int", "int", "long", "char"})
                                       : random_.oneOf({"uint", "uint", "size_t", "ushort"});
    const unsigned bias = 4 * random_.below(2);
    const unsigned mask = (32 / type.laneBytes - 1) & ~0U << random_.below(3);
    line(in, fmt::format("{{ {} any_{}* p = {} + {}; const {} n = (int)($i & {}) - {};", arena.space,
                         type.element, arena.as(type.element), isSigned ? bias : 0, index, mask, bias));
    const Context body = inside(in, in.isUniform);
    bool isStore = random_.chance(50);
    const unsigned order = random_.below(4);
    for (unsigned i = 0, count = 2 + random_.below(5); i < count; ++i) {
      const unsigned step = (i ^ order) % 4;
      const std::string element =
          isSigned ? fmt::format("p[n + {}]", step) : fmt::format("p[({})(n + {})]", index, bias + step);
      line(body, isStore ? element + " = $a ^ $k;" : "MIX(" + element + ");");
      if (random_.chance(20)) isStore = !isStore;
      if (random_.chance(10)) store(body);
    }
    line(in, "}");
  }

  /// A sum in memory, which may be among what it adds up.
  void accumulation(const Context& in) {
    const VectorType type = random_.randomVectorType();
    const std::string total = random_.memory(type.element, type.laneBytes, true, 0);
    line(in, fmt::format("for (int n = $i & 7; n >= 0; n--) {} += {}[n];", total,
                         random_.arena(false).as(type.element)));
  }

  void assignment(const Context& in) {
    if (random_.chance(15)) return store(in);
    const unsigned kind = random_.below(20);
    const bool hasVectors = !random_.vectors.empty();
    if (kind < 5 && hasVectors) {
      const unsigned index = random_.below(random_.vectors.size());
      return line(in, fmt::format("v{} = {};", index, random_.vector(random_.vectors[index], 2)));
    }
    const VectorType type = random_.randomVectorType();
    if (kind < 9 && hasVectors && type.lanes != 3 && type.laneBytes * type.lanes <= 16) {
      const std::string target = random_.memory(type.name(), type.laneBytes * type.lanes, true, 1);
      return line(in, target + " = " + random_.vector(type, 1) + ";");
    }
    if (kind < 9 && random_.has("any")) {
      return line(in, random_.oneOf({"any = (uchar*)$m;", "any = $c ? (uchar*)$m : (uchar*)$m;",
                                     "any = (uchar*)((ulong)(uchar*)$m + 4) - 4;", "slots[$i & 1] = $m;",
                                     "any = slots[$i & 1];", "$a ^= any == (uchar*)$m;"}));
    }
    if (kind > 15) {
      return line(in,
                  random_.oneOf({"$s = $s;", "r0 = $c ? r1 : $s;", "$s.tight = $s.tight;", "indexed = fixed;",
                                 "atomic_add(counter, (uint)$i);", "atomic_xor(tally, (uint)$i);",
                                 "vstore3((uint3)((uint)$i, 1, (uint)$i), $i & 3, (any_uint*)$m);",
                                 "vstore8(vload8($i & 7, $m), $i & 7, $m);",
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
    if (in.canReturn && !in.isUniform && random_.chance(40)) leave = returning();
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
    const Helper& helper = helpers_[random_.below(helpers_.size())];
    if (helper.isUniform && !in.isUniform) return assignment(in);
    const std::string start = helper.name + "(ARGUMENTS, $u, $i, (uchar*)$m";
    if (!random_.has("$s")) return line(in, "$a ^= " + start + ");");
    line(in, "r$2 = " + start + ", $s, " + random_.oneOf({"outer", "&structs[lid]", "&(Record)RECORD(lid)"}) +
                 ");");
  }

  uint32_t seed_;
  Expressions random_;
  std::string text_;  ///< The statements of the current function.
  Names names_;       ///< All that the functions mention.
  std::vector<Helper> helpers_;
  unsigned budget_ = 0;
  unsigned labelCount_ = 0;
};

}  // namespace

std::string generateKernel(uint32_t seed) { return Generator(seed).run(); }

std::vector<uint32_t> generateInput(uint32_t seed) {
  std::vector<uint32_t> input(inputWords);
  constexpr uint32_t corners[] = {0, 1, 0x80, 0xff, 0x8000, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff};
  std::mt19937 random(seed);
  for (uint32_t& word : input) word = random() % 4 == 0 ? corners[random() % std::size(corners)] : random();
  return input;
}

}  // namespace scoria::fuzz
