# The driver. Includes point one way: api -> gl -> core -> vulkan -> base.

find_package(Threads REQUIRED)

scoria_library(scoria_base SOURCES base/*.cpp LINKS Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(scoria_base PUBLIC FMT_HEADER_ONLY SCORIA_VERSION="${PROJECT_VERSION}")

add_subdirectory(vulkan)

scoria_library(scoria_core SOURCES core/*.cpp LINKS scoria_base scoria_vulkan
               scoria_translator scoria_frontend)

scoria_library(scoria_gl SOURCES gl/*.cpp LINKS scoria_core)

file(GLOB entry_points CONFIGURE_DEPENDS api/*.cpp)
add_library(scoria_icd MODULE ${entry_points})
set_target_properties(scoria_icd PROPERTIES OUTPUT_NAME scoria LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_libraries(scoria_icd PRIVATE scoria_core scoria_gl)
add_dependencies(scoria_icd scoria-clc)
# Symbolic: the loader exports the same names. No delete: the driver's threads outlive a dlclose.
target_link_options(scoria_icd PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
                    LINKER:-Bsymbolic LINKER:-z,nodelete LINKER:--build-id=sha1)

file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/scoria.icd" CONTENT "$<TARGET_FILE:scoria_icd>\n")
