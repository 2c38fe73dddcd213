# Settings that every target of the project shares, and the one way to declare a library.

add_library(scoria_settings INTERFACE)
target_include_directories(scoria_settings INTERFACE "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/generated")
target_include_directories(scoria_settings SYSTEM INTERFACE "${SCORIA_DEPS}/usr/include")
target_compile_options(scoria_settings INTERFACE -Wall -Wextra -Wno-missing-field-initializers
                       -ffunction-sections -fdata-sections $<$<BOOL:${SCORIA_WERROR}>:-Werror>)
target_link_options(scoria_settings INTERFACE LINKER:--gc-sections)

# The front end is left out: its code must agree with LLVM's libraries, and its process limits its own memory.
set(SCORIA_SANITIZERS "" CACHE STRING "As for -fsanitize (needs libclang-rt-22-dev)")
set(SCORIA_UNSANITIZED scoria_frontend scoria_clc scoria-clc CACHE STRING "Targets to build without them")
if(SCORIA_SANITIZERS)
  set(sanitized "$<NOT:$<IN_LIST:$<TARGET_PROPERTY:NAME>,${SCORIA_UNSANITIZED}>>")
  foreach(flag -fsanitize=${SCORIA_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_options(scoria_settings INTERFACE "$<${sanitized}:${flag}>")
    target_link_options(scoria_settings INTERFACE "$<${sanitized}:${flag}>")
  endforeach()
endif()

# scoria_library(NAME [SOURCES glob...] [LINKS target...]): a static library, by default of this folder's *.cpp.
function(scoria_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;LINKS" ${ARGN})
  if(NOT arg_SOURCES)
    set(arg_SOURCES *.cpp)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC scoria_settings ${arg_LINKS})
endfunction()
