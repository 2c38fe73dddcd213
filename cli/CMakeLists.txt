find_package(fmt REQUIRED)

add_executable(scoria_cli main.cpp run.cpp)
set_target_properties(scoria_cli PROPERTIES OUTPUT_NAME scoria)
target_compile_definitions(scoria_cli PRIVATE SCORIA_VERSION="${PROJECT_VERSION}")
target_link_libraries(scoria_cli PRIVATE scoria_settings fmt::fmt)
