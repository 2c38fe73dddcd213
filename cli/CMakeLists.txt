file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(scoria_cli ${sources})
set_target_properties(scoria_cli PROPERTIES OUTPUT_NAME scoria)
target_link_libraries(scoria_cli PRIVATE scoria_gl scoria_vulkan scoria_translator_api spirv-cross-c-shared)
# The cache's keys include the build id.
target_link_options(scoria_cli PRIVATE LINKER:--build-id=sha1)
add_dependencies(scoria_cli scoria-clc)

set(manual "${PROJECT_BINARY_DIR}/share/man/man1")
file(MAKE_DIRECTORY "${manual}")
add_custom_command(TARGET scoria_cli POST_BUILD COMMAND scoria_cli manual > "${manual}/scoria.1"
                   BYPRODUCTS "${manual}/scoria.1" VERBATIM)
