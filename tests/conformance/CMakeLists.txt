add_test(NAME conformance.runner COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/runner-test")
