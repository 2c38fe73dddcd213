# The driver's own compute shaders, and the built-in library.

find_program(SCORIA_GLSLANG NAMES glslang glslangValidator REQUIRED)
add_custom_target(scoria_shaders)

# scoria_shader(NAME SOURCE [option...]): makes "shaders/NAME.spv.inc", the words of an array's initialiser.
function(scoria_shader name source)
  set(output "${PROJECT_BINARY_DIR}/generated/shaders/${name}.spv.inc")
  add_custom_command(OUTPUT "${output}" DEPENDS ${source} address.glsl VERBATIM
                     COMMAND "${SCORIA_GLSLANG}" --quiet --target-env vulkan1.2 -x ${ARGN} -o "${output}"
                             "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
  target_sources(scoria_shaders PRIVATE "${output}")
endfunction()

scoria_shader(copy_region copy_region.comp)
scoria_shader(copy_vectors copy_vectors.comp)
scoria_shader(never_run never_run.comp)
scoria_shader(probe_float probe_arithmetic.comp -DREAL=float)
scoria_shader(probe_double probe_arithmetic.comp -DREAL=double)

add_subdirectory(library)
