scoria_library(scoria_test_support SOURCES process.cpp session.cpp spirv_cases.cpp LINKS OpenCL SPIRV-Tools)
target_compile_definitions(scoria_test_support PRIVATE SCORIA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

configure_file(validated.in "${PROJECT_BINARY_DIR}/tests/validated" @ONLY)

# Every device test requires this one, so a layer that is absent or blind to hazards fails them all.
scoria_test_program(planted-hazard SOURCES planted_hazard.cpp LINKS vulkan)
add_test(NAME validation.sees-a-planted-hazard
         COMMAND "${PROJECT_BINARY_DIR}/tests/validated" --expect SYNC-HAZARD $<TARGET_FILE:planted-hazard>)
set_tests_properties(validation.sees-a-planted-hazard PROPERTIES FIXTURES_SETUP validation)
