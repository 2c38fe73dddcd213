add_executable(scoria-demo demo/main.cpp demo/reference.cpp)
target_compile_options(scoria-demo PRIVATE -Wno-c23-extensions) # For #embed.
target_link_libraries(scoria-demo PRIVATE scoria_settings OpenCL png)
