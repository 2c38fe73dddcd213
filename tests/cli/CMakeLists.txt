scoria_test_program(every-platform SOURCES every_platform.cpp LINKS scoria_test_support)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
scoria_test_program(cli-test SOURCES ${sources} LINKS scoria_test_support GTest::gmock GTest::gtest_main)
target_compile_definitions(cli-test PRIVATE CMAKE_COMMAND="${CMAKE_COMMAND}" CPACK_COMMAND="${CMAKE_CPACK_COMMAND}"
                           CXX_COMPILER="${CMAKE_CXX_COMPILER}")
foreach(suite Cli Translate Install)
  string(TOLOWER ${suite} name)
  add_test(NAME tool.${name} COMMAND cli-test --gtest_filter=${suite}.*)
  set_tests_properties(tool.${name} PROPERTIES ENVIRONMENT "SCORIA_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
endforeach()

scoria_device_test(demo $<TARGET_FILE:scoria-demo> "${CMAKE_CURRENT_BINARY_DIR}/demo.png")
