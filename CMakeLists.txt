cmake_minimum_required(VERSION 3.25)
project(Scoria VERSION 0.1.0 DESCRIPTION "An OpenCL driver for every GPU that has Vulkan" LANGUAGES C CXX)

option(SCORIA_TESTS "Build the tests" ON)
option(SCORIA_WERROR "Treat compiler warnings as errors" ON)
set(SCORIA_DEPS "${PROJECT_SOURCE_DIR}/build/deps" CACHE PATH "Where the set-up unpacked newer packages")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The build folder has the installed layout, so the parts find each other by the same relative paths.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

include(cmake/Targets.cmake)

foreach(part shaders translator formats layer cli examples)
  add_subdirectory(${part})
endforeach()
if(SCORIA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Install.cmake)
include(cmake/Package.cmake)
