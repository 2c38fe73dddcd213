#include "translator/reader/reader.hpp"

#include <gmock/gmock.h>

#include <cstring>

#include "tests/support/spirv_cases.hpp"
#include "translator/ir/text.hpp"
#include "translator/program.hpp"
#include "translator/reader/source_module.hpp"

namespace scoria::translator {
namespace {

using test::spirvWith;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<uint32_t>;

Program link(const std::vector<Words>& modules, std::span<const Specialization> values = {}) {
  std::vector<Input> inputs;
  for (const Words& words : modules) inputs.push_back({words, values});
  return Program(inputs, {}, Target{});
}

/// Empty if the modules build.
std::string faultOf(const std::vector<Words>& modules) {
  try {
    link(modules);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

std::string irOf(const std::string& fragment, reader::ReadOptions options = {}) {
  ir::Module module;
  reader::SourceFacts facts;
  reader::readModule({spirvWith(fragment)}, options, module, facts);
  return ir::toText(module);
}

template <class T>
T dataAt(const Program& program, uint64_t offset) {
  std::vector<uint8_t> bytes = program.data().bytes;
  bytes.resize(program.data().size);
  T value{};
  std::memcpy(&value, &bytes.at(offset), sizeof value);
  return value;
}

/// A function "f" of one parameter, with a body unless it is imported.
std::string function(const std::string& linkage, const std::string& parameter = "%uint") {
  return "OpDecorate %f LinkageAttributes \"f\" " + linkage + "\n%type = OpTypeFunction %void " + parameter +
         "\n%f = OpFunction %void None %type\n%x = OpFunctionParameter " + parameter +
         (linkage == "Import" ? "" : "\n%start = OpLabel\nOpReturn") + "\nOpFunctionEnd\n";
}

TEST(Reader, RefusalsNameTheirCause) {
  for (const test::SpirvCase& entry : test::spirvCases("refusals.spvasm")) {
    EXPECT_THAT(faultOf({spirvWith(entry.fragment)}), HasSubstr(entry.expected)) << entry.name;
  }
}

TEST(Reader, RefusesForeignHeaders) {
  EXPECT_THAT(faultOf({test::assembleSpirv("OpMemoryModel Physical32 OpenCL")}), HasSubstr("32-bit"));
  EXPECT_THAT(faultOf({test::assembleSpirv("OpMemoryModel Logical GLSL450")}), HasSubstr("graphics"));
  const auto withWord = [](size_t index, uint32_t word) {
    Words words = spirvWith("");
    words[index] = word;
    return faultOf({words});
  };
  EXPECT_THAT(withWord(0, 7), HasSubstr("magic number"));
  EXPECT_THAT(withWord(1, 0x20000), HasSubstr("version 2.0"));
  EXPECT_THAT(withWord(3, ~0U), HasSubstr("more ids than the limit"));
  EXPECT_THAT(withWord(3, 5), HasSubstr("out of bounds"));
  EXPECT_THAT(withWord(5, 0), HasSubstr("length of zero"));
}

TEST(Reader, ATruncatedModuleHasNoKernel) {
  const Words whole = spirvWith("OpStore %out0 %n");
  for (Words words; words.size() < whole.size(); words.push_back(whole[words.size()])) {
    if (faultOf({words}).empty()) EXPECT_TRUE(link({words}).kernels().empty()) << words.size();
  }
}

TEST(Reader, AChangedWordGivesAProgramOrAnError) {
  for (const test::SpirvCase& entry : test::spirvCases("results.spvasm")) {
    Words words = spirvWith(entry.fragment);
    ASSERT_EQ(faultOf({words}), "") << entry.name;
    for (uint32_t& word : words) {
      for (uint32_t change : {1U, 4U}) {
        word ^= change;
        EXPECT_NO_THROW(faultOf({words})) << entry.name;
        word ^= change;
      }
    }
  }
}

TEST(Reader, RefusesDeepNesting) {
  std::string forwards = "%t0 = OpTypeStruct %uint\n";
  std::string backwards = forwards;
  for (int i = 1; i < 1000; ++i) {
    const std::string line = "%t" + std::to_string(i) + " = OpTypeStruct %t" + std::to_string(i - 1) + "\n";
    forwards += line;
    backwards.insert(0, line);
  }
  EXPECT_THAT(faultOf({spirvWith(forwards)}), HasSubstr("nesting of a type exceeds the limit"));
  EXPECT_THAT(faultOf({spirvWith(backwards)}), HasSubstr("forward references exceeds the limit"));
}

TEST(Reader, TakesEitherByteOrder) {
  Words words = spirvWith("");
  for (uint32_t& word : words) word = __builtin_bswap32(word);
  EXPECT_EQ(link({words}).kernels().at(0).name, "k");
}

TEST(Reader, AHugeArrayValueTakesLittleCode) {
  const std::string text = irOf(R"(%count = OpConstant %uint 100000
    %array = OpTypeArray %uint %count
    %pointer = OpTypePointer CrossWorkgroup %array
    %p = OpBitcast %pointer %out0
    %old = OpLoad %array %p
    %new = OpCompositeInsert %array %n %old 5
    OpStore %p %new)");
  EXPECT_LT(text.size(), 2000U);
  EXPECT_THAT(text, HasSubstr("i64 400000"));
}

TEST(Reader, FloatFlagsFollowOptionsAndDecorations) {
  const std::string product = "%x = OpBitcast %float %n\n%y = OpFMul %float %x %x\n";
  EXPECT_THAT(irOf(product, {.contracts = true}), HasSubstr(" contract"));
  EXPECT_THAT(irOf(product + "OpDecorate %y NoContraction", {.contracts = true}),
              Not(HasSubstr(" contract")));
  EXPECT_THAT(irOf(product), Not(HasSubstr(" relaxed")));
  EXPECT_THAT(irOf(product, {.isRelaxed = true}), HasSubstr(" relaxed"));
  EXPECT_THAT(
      irOf(product + "OpDecorate %g FPFastMathMode Fast\n%g = OpDecorationGroup\nOpGroupDecorate %g %y"),
      HasSubstr(" relaxed"));
}

TEST(Reader, DescribesKernels) {
  const Program program = link({spirvWith(R"(OpEntryPoint Kernel %f "f"
    OpExecutionMode %f LocalSize 4 2 1
    %note = OpString "kernel_arg_type.k.pair<int, int>*,uint,"
    OpName %n "n"
    OpDecorate %copy FuncParamAttr ByVal
    %record = OpTypeStruct %uchar %ulong
    %private_record = OpTypePointer Function %record
    %shared = OpVariable %local_uint Workgroup
    %type = OpTypeFunction %void %local_uint %uint3 %private_record
    %f = OpFunction %void None %type
    %scratch = OpFunctionParameter %local_uint
    %vector = OpFunctionParameter %uint3
    %copy = OpFunctionParameter %private_record
    %start = OpLabel
    OpStore %shared %u1
    OpReturn
    OpFunctionEnd)")});
  const KernelInfo& k = program.kernels().at(0);
  EXPECT_EQ(k.arguments.at(0).kind, ArgumentKind::GlobalBuffer);
  EXPECT_EQ(k.arguments.at(0).source.value().typeName, "pair<int, int>*");
  EXPECT_EQ(k.arguments.at(1).source.value().name, "n");
  EXPECT_EQ(k.localMemorySize, 0U);
  const KernelInfo& f = program.kernels().at(1);
  EXPECT_THAT(f.requiredGroupSize.value(), ElementsAre(4, 2, 1));
  EXPECT_EQ(f.arguments.at(0).kind, ArgumentKind::LocalBuffer);
  EXPECT_EQ(f.arguments.at(1).size, 16U);
  EXPECT_EQ(f.arguments.at(2).size, 16U);
  EXPECT_FALSE(f.arguments.at(0).source);
  EXPECT_EQ(f.localMemorySize, 4U);
}

TEST(Reader, SpecializesConstants) {
  const Words words = spirvWith(R"(OpDecorate %number SpecId 7
    OpDecorate %flag SpecId 9
    %number = OpSpecConstant %uint 5
    %flag = OpSpecConstantFalse %bool
    %chosen = OpSpecConstantOp %uint Select %flag %number %u1
    %v = OpVariable %global_uint CrossWorkgroup %chosen
    OpStore %v %n)");
  using testing::FieldsAre;
  EXPECT_THAT(findSpecializations(words), ElementsAre(FieldsAre(7, 4, 5), FieldsAre(9, 1, 0)));
  EXPECT_EQ(dataAt<uint32_t>(link({words}), 0), 1U);
  const Specialization values[] = {{7, 4, 42}, {9, 1, 2}};
  EXPECT_EQ(dataAt<uint32_t>(link({words}, values), 0), 42U);
}

TEST(Linker, MatchesFunctionsByNameAndPointersBySpace) {
  const Words caller = spirvWith(function("Import", "%global_uint") + "%r = OpFunctionCall %void %f %out0");
  const auto callee = [](const std::string& linkage, const std::string& parameter) {
    return spirvWith("%global_float = OpTypePointer CrossWorkgroup %float\n" + function(linkage, parameter),
                     false);
  };
  const Words exported = callee("Export", "%global_float");
  const Words once = callee("LinkOnceODR", "%global_uint");
  EXPECT_EQ(faultOf({caller, exported}), "");
  EXPECT_EQ(faultOf({once, caller, once, exported}), "");
  EXPECT_EQ(faultOf({caller, exported, exported}), "function 'f' is defined more than once");
  EXPECT_EQ(faultOf({caller, callee("Export", "%local_uint")}),
            "function 'f' is declared as void (ptr.global) but defined as void (ptr.local)");
}

TEST(Linker, RelocatesAPointerToAnotherModule) {
  const Program program = link({spirvWith(R"(OpDecorate %far LinkageAttributes "far" Import
    OpName %near "far"
    %global_pointer = OpTypePointer CrossWorkgroup %global_uint
    %far = OpVariable %global_uint CrossWorkgroup
    %past = OpSpecConstantOp %global_uint PtrAccessChain %far %u1
    %near = OpVariable %global_pointer CrossWorkgroup %past
    %unused = OpVariable %global_uint CrossWorkgroup %u7
    %p = OpLoad %global_uint %near)"),
                                spirvWith(R"(OpDecorate %far LinkageAttributes "far" Export
    OpDecorate %far Alignment 64
    %far = OpVariable %global_uint CrossWorkgroup %u99)",
                                          false)});
  EXPECT_EQ(program.data().alignment, 64U);
  EXPECT_EQ(program.data().globalVariableSize, 12U);
  ASSERT_EQ(program.data().relocations.size(), 1U);
  const uint64_t far = dataAt<uint64_t>(program, program.data().relocations[0]) - 4;
  EXPECT_EQ(far % 64, 0U);
  EXPECT_EQ(dataAt<uint32_t>(program, far), 99U);
}

}  // namespace
}  // namespace scoria::translator
