if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/frontend/CMakeLists.txt")
  add_subdirectory(frontend)
endif()
