add_subdirectory(kernels)

set(targets spirv binary cache options printf)
set(seeds "${CMAKE_CURRENT_BINARY_DIR}/seeds")

scoria_test_program(fuzz-seeds SOURCES seeds.cpp kernels/generator.cpp kernels/expressions.cpp
                    LINKS scoria_core scoria_test_support)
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

# With libFuzzer, for scripts/fuzz, where the libraries record their coverage.
if(SCORIA_SANITIZERS MATCHES fuzzer-no-link)
  foreach(target IN LISTS targets)
    scoria_test_program(fuzz-${target} SOURCES ${target}.cpp LINKS scoria_core scoria_test_support)
    target_link_options(fuzz-${target} PRIVATE -fsanitize=fuzzer)
  endforeach()
  target_sources(fuzz-spirv PRIVATE spirv_mutator.cpp)
  set_source_files_properties(spirv_mutator.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
  # The front end's library has no sanitizers.
  target_sources(fuzz-options PRIVATE "${PROJECT_SOURCE_DIR}/translator/frontend/options.cpp")
endif()
