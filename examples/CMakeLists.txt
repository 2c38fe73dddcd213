add_executable(scoria-demo demo/main.cpp demo/reference.cpp)
target_compile_options(scoria-demo PRIVATE -Wno-c23-extensions) # For #embed.
target_link_libraries(scoria-demo PRIVATE scoria_settings OpenCL png)

add_executable(scoria-gl-filter gl_filter/main.cpp gl_filter/output.cpp)
target_compile_options(scoria-gl-filter PRIVATE -Wno-c23-extensions)
target_link_libraries(scoria-gl-filter PRIVATE scoria_settings OpenCL EGL OpenGL X11 png)

add_executable(scoria-vulkan-sharing vulkan_sharing/main.cpp vulkan_sharing/renderer.cpp)
target_link_libraries(scoria-vulkan-sharing PRIVATE scoria_settings OpenCL -l:libvulkan.so.1)

# These two are projects of their own, which build against an installed copy and against Vulkan alone.
if(SCORIA_TESTS)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")
  add_subdirectory(library)
  add_subdirectory(plain_vulkan)
endif()
