cmake_minimum_required(VERSION 3.21)
project(ScoriaLibraryExample LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(Scoria 0.1 REQUIRED)
endif()

add_executable(translate-kernel main.cpp)
target_link_libraries(translate-kernel PRIVATE Scoria::translator)
