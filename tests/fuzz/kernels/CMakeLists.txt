find_package(fmt REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
scoria_test_program(fuzz-kernels SOURCES ${sources} LINKS scoria_test_support fmt::fmt xxhash)
# The reference build of a kernel calls back into the program.
set_target_properties(fuzz-kernels PROPERTIES ENABLE_EXPORTS ON)
scoria_device_test(fuzz.kernels $<TARGET_FILE:fuzz-kernels> run 0 12)
