scoria_library(scoria_ir SOURCES ir/*.cpp)
scoria_library(scoria_translator SOURCES *.cpp reader/*.cpp passes/*.cpp passes/*/*.cpp writer/*.cpp
               LINKS scoria_ir scoria_builtin_library)
add_subdirectory(frontend)
add_subdirectory(library)
