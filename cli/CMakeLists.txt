file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(scoria_cli ${sources})
set_target_properties(scoria_cli PROPERTIES OUTPUT_NAME scoria)
target_link_libraries(scoria_cli PRIVATE scoria_vulkan scoria_translator scoria_frontend SPIRV-Tools
                      spirv-cross-c-shared)
# The cache's keys include the build id.
target_link_options(scoria_cli PRIVATE LINKER:--build-id=sha1)
add_dependencies(scoria_cli scoria-clc)

install(TARGETS scoria_cli RUNTIME DESTINATION bin)
