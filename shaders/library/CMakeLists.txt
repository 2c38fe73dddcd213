# The built-in library: OpenCL C and parts of libclc, compiled to SPIR-V at build time and embedded.

add_executable(scoria_library_packer packer/pack.cpp packer/libclc.cpp)
target_link_libraries(scoria_library_packer PRIVATE scoria_clc)
set_target_properties(scoria_library_packer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

set(libclc "${SCORIA_DEPS}/usr/lib/clc/nvptx64--.bc")
file(GLOB library_sources CONFIGURE_DEPENDS *.cl *.h)
add_custom_command(OUTPUT index.cpp DEPENDS scoria_library_packer ${library_sources} "${libclc}" VERBATIM
                   COMMAND scoria_library_packer "${CMAKE_CURRENT_SOURCE_DIR}" "${libclc}" index.cpp)
add_library(scoria_builtin_library STATIC index.cpp)
target_link_libraries(scoria_builtin_library PUBLIC scoria_settings)
