scoria_library(scoria_test_support SOURCES process.cpp session.cpp spirv_cases.cpp LINKS OpenCL SPIRV-Tools)
target_compile_definitions(scoria_test_support PRIVATE SCORIA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

configure_file(validated.in "${PROJECT_BINARY_DIR}/tests/validated" @ONLY)

# Every device test requires this one, so a layer that is absent or blind to hazards fails them all.
scoria_test_program(planted-hazard SOURCES planted_hazard.cpp LINKS vulkan)
add_test(NAME validation.sees-a-planted-hazard
         COMMAND "${PROJECT_BINARY_DIR}/tests/validated" --expect SYNC-HAZARD $<TARGET_FILE:planted-hazard>)
# The libraries that it unloads leak.
set_tests_properties(validation.sees-a-planted-hazard PROPERTIES FIXTURES_SETUP validation
                     ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

# scoria_vulkan_layer(NAME file...): a Vulkan layer for a test program to link, in tests/layers with its manifest.
function(scoria_vulkan_layer name)
  set(folder "${PROJECT_BINARY_DIR}/tests/layers")
  add_library(${name} SHARED ${ARGN} "${PROJECT_SOURCE_DIR}/tests/support/vulkan_layer.cpp")
  target_link_libraries(${name} PRIVATE scoria_settings ${CMAKE_DL_LIBS})
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE SCORIA_LAYER_NAME="VK_LAYER_SCORIA_${name}")
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${folder}")
  configure_file("${PROJECT_SOURCE_DIR}/tests/support/vulkan_layer.json.in" "${folder}/${name}.json" @ONLY)
endfunction()

scoria_vulkan_layer(sync_files sync_files.cpp)
