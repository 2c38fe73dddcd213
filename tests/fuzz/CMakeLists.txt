add_subdirectory(kernels)

option(SCORIA_FUZZ "Build the libFuzzer targets (needs libclang-rt-22-dev)" OFF)
if(NOT SCORIA_FUZZ)
  return()
endif()

# scoria_fuzzer(NAME SOURCE library...): the libraries are compiled again, with coverage and sanitizers.
function(scoria_fuzzer name source)
  add_executable(${name} ${source})
  foreach(library IN LISTS ARGN)
    target_sources(${name} PRIVATE $<TARGET_PROPERTY:${library},SOURCES>)
    get_target_property(links ${library} LINK_LIBRARIES)
    list(REMOVE_ITEM links ${ARGN})
    target_link_libraries(${name} PRIVATE ${links})
  endforeach()
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(${name} PRIVATE ${sanitizers})
  target_link_options(${name} PRIVATE ${sanitizers})
endfunction()

scoria_fuzzer(fuzz-spirv spirv.cpp scoria_ir scoria_translator)
