scoria_library(scoria_frontend LINKS xxhash ${CMAKE_DL_LIBS})

set(SCORIA_LLVM "/usr/lib/llvm-22" CACHE PATH "Where clang and LLVM 22 are installed, with their static libraries")

# The linker takes from the archives only what is used, in any order.
file(GLOB llvm_archives "${SCORIA_LLVM}/lib/libLLVM*.a" "${SCORIA_LLVM}/lib/libclang*.a")
scoria_library(scoria_clc SOURCES clc/*.cpp LINKS scoria_frontend ${llvm_archives} z zstd)
target_include_directories(scoria_clc SYSTEM PUBLIC "${SCORIA_LLVM}/include")
set_source_files_properties(clc/source_files.cpp PROPERTIES COMPILE_DEFINITIONS
                            SCORIA_OPENCL_BASE_HEADER="${SCORIA_LLVM}/lib/clang/22/include/opencl-c-base.h")

# Not position-independent: relocating clang would take longer than a small build.
add_executable(scoria-clc server/main.cpp)
target_link_libraries(scoria-clc PRIVATE scoria_clc)
target_link_options(scoria-clc PRIVATE -no-pie -static-libstdc++ -static-libgcc LINKER:--as-needed)
set_target_properties(scoria-clc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/scoria")
