scoria_test_program(cli-test SOURCES cli_test.cpp LINKS scoria_test_support GTest::gmock GTest::gtest_main)
target_compile_definitions(cli-test PRIVATE CMAKE_COMMAND="${CMAKE_COMMAND}")
add_test(NAME cli COMMAND cli-test)

scoria_device_test(demo $<TARGET_FILE:scoria-demo> "${CMAKE_CURRENT_BINARY_DIR}/demo.png")
