# The kernels are compiled in as text, so that the program can be copied to another machine alone.
file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel_files})
set(entries "")
foreach(path IN LISTS kernel_files)
  get_filename_component(name "${path}" NAME_WLE)
  file(READ "${path}" text)
  string(APPEND entries "{\"${name}\", R\"source(${text})source\"},\n")
endforeach()
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/tests/bench/sources.inc" CONTENT "@entries@" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(scoria-bench ${sources})
set_target_properties(scoria-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_link_libraries(scoria-bench PRIVATE scoria_test_support)

# No timing is asserted: Scoria must run every kernel and give PoCL's results.
scoria_device_test(bench.kernels-agree-with-pocl $<TARGET_FILE:scoria-bench> --once --only kernel.
                   "${PROJECT_BINARY_DIR}/lib/libscoria.so" libpocl.so.2)
scoria_device_test(bench.host-rows-run $<TARGET_FILE:scoria-bench> --once --only host.,transfer.,replay.)
