add_subdirectory(kernels)

set(targets spirv binary cache options printf)
set(seeds "${CMAKE_CURRENT_BINARY_DIR}/seeds")

scoria_test_program(fuzz-seeds SOURCES seeds.cpp LINKS scoria_core scoria_test_support)
add_dependencies(fuzz-seeds scoria-clc)
add_test(NAME fuzz.seeds COMMAND fuzz-seeds "${seeds}")
set_tests_properties(fuzz.seeds PROPERTIES FIXTURES_SETUP fuzz-seeds)

# Without libFuzzer, each target runs on its seeds and on what it has found in the past.
scoria_library(scoria_replay SOURCES replay.cpp LINKS scoria_test_support)
foreach(target IN LISTS targets)
  scoria_test_program(replay-${target} SOURCES ${target}.cpp LINKS scoria_replay scoria_core)
  add_test(NAME fuzz.${target} COMMAND replay-${target} "${seeds}/${target}")
  set_tests_properties(fuzz.${target} PROPERTIES FIXTURES_REQUIRED fuzz-seeds)
endforeach()

# With libFuzzer, for scripts/fuzz: what a target runs is compiled again, with coverage, sanitizers and the verifier
# after each pass. clang-tidy is not told, since it would go through those files twice.
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
add_library(scoria_sanitizers INTERFACE)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(scoria_sanitizers INTERFACE ${sanitizers} -O1 -g1 -gdwarf-4 -UNDEBUG -D_GLIBCXX_ASSERTIONS)
target_link_options(scoria_sanitizers INTERFACE ${sanitizers})

add_library(scoria_fuzzed_translator STATIC EXCLUDE_FROM_ALL
            $<TARGET_PROPERTY:scoria_ir,SOURCES> $<TARGET_PROPERTY:scoria_translator,SOURCES>)
target_link_libraries(scoria_fuzzed_translator PUBLIC scoria_settings scoria_sanitizers scoria_builtin_library)
target_precompile_headers(scoria_fuzzed_translator PRIVATE <algorithm> <functional> <map> <memory> <optional> <span>
                          <string> <unordered_map> <unordered_set> <vector>)

# scoria_fuzzer(TARGET [SOURCES path-from-the-root...] [LINKS library...])
function(scoria_fuzzer target)
  cmake_parse_arguments(arg "" "" "SOURCES;LINKS" ${ARGN})
  list(TRANSFORM arg_SOURCES PREPEND "${PROJECT_SOURCE_DIR}/")
  add_executable(fuzz-${target} EXCLUDE_FROM_ALL ${target}.cpp ${arg_SOURCES})
  target_link_libraries(fuzz-${target} PRIVATE scoria_settings scoria_sanitizers ${arg_LINKS})
endfunction()
scoria_fuzzer(spirv SOURCES tests/fuzz/spirv_mutator.cpp LINKS scoria_fuzzed_translator)
scoria_fuzzer(binary SOURCES layer/core/program_binary.cpp LINKS scoria_fuzzed_translator scoria_base)
scoria_fuzzer(cache SOURCES layer/base/disk_cache.cpp LINKS scoria_base scoria_test_support)
scoria_fuzzer(options SOURCES translator/frontend/options.cpp)
scoria_fuzzer(printf SOURCES layer/core/printf_format.cpp)
