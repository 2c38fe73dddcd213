# The translator behind its public header. The command-line tool links it statically.

scoria_library(scoria_translator_api LINKS scoria_translator scoria_frontend SPIRV-Tools ${CMAKE_DL_LIBS})
target_include_directories(scoria_translator_api PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(scoria_translator_api PUBLIC FMT_HEADER_ONLY)

add_library(scoria_translator_shared SHARED $<TARGET_OBJECTS:scoria_translator_api>)
add_library(Scoria::translator ALIAS scoria_translator_shared)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(scoria_translator_shared PROPERTIES OUTPUT_NAME scoria-translator EXPORT_NAME translator
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      LINK_DEPENDS "${exports}")
target_link_libraries(scoria_translator_shared PRIVATE scoria_translator_api)
target_link_options(scoria_translator_shared PRIVATE "LINKER:--version-script=${exports}")
if(NOT SCORIA_SANITIZERS) # Whose run time is in the program.
  target_link_options(scoria_translator_shared PRIVATE LINKER:-z,defs)
endif()
target_include_directories(scoria_translator_shared INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                           $<INSTALL_INTERFACE:include>)
target_compile_features(scoria_translator_shared INTERFACE cxx_std_17)
add_dependencies(scoria_translator_shared scoria-clc)
