cmake_minimum_required(VERSION 3.21)
project(PlainVulkanExample LANGUAGES CXX)

find_package(Vulkan REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(plain-vulkan main.cpp compute.cpp)
target_compile_features(plain-vulkan PRIVATE cxx_std_20)
target_link_libraries(plain-vulkan PRIVATE Vulkan::Vulkan nlohmann_json::nlohmann_json)
