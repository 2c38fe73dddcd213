# libOpenGL reaches whichever context is current, so it serves OpenGL ES and GLX too.
scoria_library(scoria_gl_test_support SOURCES gl_session.cpp LINKS scoria_test_support EGL OpenGL)

scoria_test_program(gl-sharing SOURCES fixture.cpp formats_test.cpp objects_test.cpp rules_test.cpp state_test.cpp
                    LINKS scoria_gl_test_support GTest::gmock GTest::gtest_main)
scoria_device_test(gl.external-memory $<TARGET_FILE:gl-sharing>)
scoria_device_test(gl.compute-copies $<TARGET_FILE:gl-sharing>)
set_property(TEST gl.compute-copies PROPERTY ENVIRONMENT SCORIA_DEVICE_TYPE=gpu)
scoria_device_test(gl.host-copies $<TARGET_FILE:gl-sharing>)
set_property(TEST gl.host-copies PROPERTY ENVIRONMENT SCORIA_DISABLE=gl-external-memory)

scoria_device_test(gl.several-devices $<TARGET_FILE:gl-sharing> --gtest_filter=*EveryDevice*)
set_property(TEST gl.several-devices PROPERTY ENVIRONMENT "XDG_DATA_HOME=${PROJECT_BINARY_DIR}/tests/twins")

scoria_test_program(gl-glx SOURCES fixture.cpp glx_test.cpp
                    LINKS scoria_gl_test_support GLX X11 GTest::gmock GTest::gtest_main)
scoria_device_test(gl.glx xvfb-run --auto-servernum "--server-args=-screen 0 640x480x24 -noreset" $<TARGET_FILE:gl-glx>)

add_executable(scoria-gl-bench bench.cpp)
set_target_properties(scoria-gl-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_link_libraries(scoria-gl-bench PRIVATE scoria_gl_test_support)
# No timing is asserted: both routes must give the right texels.
scoria_device_test(gl.bench-runs $<TARGET_FILE:scoria-gl-bench> 1)

scoria_device_test(gl.example env -u DISPLAY $<TARGET_FILE:scoria-gl-filter> "${CMAKE_CURRENT_BINARY_DIR}/filter.png")
