file(GLOB sources CONFIGURE_DEPENDS *.cpp)
scoria_test_program(passes_test SOURCES ${sources} LINKS scoria_translator SPIRV-Tools GTest::gtest_main)
add_test(NAME passes COMMAND passes_test)
