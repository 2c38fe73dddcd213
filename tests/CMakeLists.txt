find_package(GTest REQUIRED)

# As deep in the build folder as bin/ and lib/, so that a test finds the other parts as they find each other.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

# scoria_test_program(NAME SOURCES file... [LINKS target...]): unoptimised, since compiling dominates its cost.
function(scoria_test_program name)
  cmake_parse_arguments(arg "" "" "SOURCES;LINKS" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE scoria_settings ${arg_LINKS})
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE SCORIA_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                             SCORIA_BINARY_DIR="${PROJECT_BINARY_DIR}")
endfunction()

# scoria_device_test(NAME COMMAND...): a test that runs on Scoria under the validation layer.
function(scoria_device_test name)
  add_test(NAME ${name} COMMAND "${PROJECT_BINARY_DIR}/tests/validated" ${ARGN})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED validation TIMEOUT 300)
endfunction()

# scoria_unvalidated_test(NAME COMMAND...): a test that runs on Scoria, under a Vulkan layer of its own or none.
function(scoria_unvalidated_test name)
  add_test(NAME ${name} COMMAND scoria_cli run -- ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT SCORIA_CACHE=0 TIMEOUT 300)
endfunction()

# The static libraries declared in a folder and below it.
function(scoria_libraries_in folder result)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
      list(APPEND ${result} ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    scoria_libraries_in("${child}" ${result})
  endforeach()
  set(${result} ${${result}} PARENT_SCOPE)
endfunction()
scoria_libraries_in("${PROJECT_SOURCE_DIR}" product_libraries)
list(REMOVE_ITEM product_libraries scoria_clc) # LLVM stays in the helper process.

add_subdirectory(support)

# Each file is one program: unit/x_test.cpp is unit-x, and its test is unit.x.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" unit/*.cpp vulkan/*.cpp api/*.cpp)
foreach(source IN LISTS sources)
  string(REGEX REPLACE "(_test)?\\.cpp$" "" stem ${source})
  string(REPLACE "/" "-" program ${stem})
  string(REPLACE "/" "." test ${stem})
  if(source MATCHES "^api/")
    set(libraries scoria_test_support)
  else()
    set(libraries ${product_libraries} scoria_test_support SPIRV-Tools)
  endif()
  scoria_test_program(${program} SOURCES ${source} LINKS ${libraries} GTest::gmock GTest::gtest_main)
  if(source MATCHES "^unit/")
    add_test(NAME ${test} COMMAND ${program})
  else()
    scoria_device_test(${test} $<TARGET_FILE:${program}>)
  endif()
endforeach()

# Again, on the paths of a device whose memory the host cannot see.
foreach(name barriers buffers image image_commands image_views queues several_devices)
  scoria_device_test(api.${name}.discrete $<TARGET_FILE:api-${name}>)
  set_property(TEST api.${name}.discrete PROPERTY ENVIRONMENT SCORIA_DISABLE=unified-memory)
endforeach()

# And on those of one whose memory it sees uncached.
foreach(name buffers queues)
  scoria_device_test(api.${name}.window $<TARGET_FILE:api-${name}>)
  set_property(TEST api.${name}.window PROPERTY ENVIRONMENT SCORIA_DISABLE=cached-memory)
endforeach()

# With a GPU's division, and with every width emulated.
foreach(absent cpu-lanes all)
  scoria_device_test(api.integers.without-${absent} $<TARGET_FILE:api-integers>)
  set_property(TEST api.integers.without-${absent} PROPERTY ENVIRONMENT SCORIA_DISABLE=${absent})
endforeach()

# Again with the Vulkan driver's fetches and linear filter, which a CPU does not use.
scoria_device_test(api.image_kernel.as-gpu $<TARGET_FILE:api-image_kernel> --gtest_filter=-*Buffers)
set_property(TEST api.image_kernel.as-gpu PROPERTY ENVIRONMENT SCORIA_DEVICE_TYPE=gpu)

# And on a device that flushes double denormals.
scoria_device_test(api.platform.flushing $<TARGET_FILE:api-platform> --gtest_filter=*Doubles*)
set_property(TEST api.platform.flushing PROPERTY ENVIRONMENT SCORIA_DISABLE=denormals64)

# And on one that has sync files, which a layer beneath the validation layer provides. Debian 12's loader
# orders layers by their folders.
scoria_device_test(api.sharing.sync-files env
                   "VK_LAYER_PATH=/usr/share/vulkan/explicit_layer.d:${CMAKE_CURRENT_BINARY_DIR}/layers"
                   VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_SCORIA_sync_files
                   $<TARGET_FILE:api-sharing> --gtest_filter=SyncFiles.*:*Exported*)
set_tests_properties(api.sharing.sync-files PROPERTIES ENVIRONMENT VALIDATION_LAYER=system
                     FAIL_REGULAR_EXPRESSION SKIPPED)
add_dependencies(api-sharing sync_files)

scoria_device_test(api.vulkan-example $<TARGET_FILE:scoria-vulkan-sharing>)

# A Vulkan driver with two manifests offers each of its devices twice.
file(GLOB manifests /usr/share/vulkan/icd.d/*.json /etc/vulkan/icd.d/*.json)
foreach(manifest IN LISTS manifests)
  cmake_path(GET manifest FILENAME name)
  configure_file("${manifest}" "twins/vulkan/icd.d/twin_${name}" COPYONLY)
endforeach()
set_property(TEST api.several_devices api.several_devices.discrete APPEND
             PROPERTY ENVIRONMENT "XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR}/twins")

foreach(part conformance passes kernels gl cli apps bench fuzz graphs faults)
  add_subdirectory(${part})
endforeach()

add_dependencies(unit-frontend_compiler scoria-clc)
add_dependencies(unit-limits scoria-clc)
target_link_libraries(api-program PRIVATE SPIRV-Tools)

# Again with the library's own division, roots and exponentials, which a device whose own are good never uses.
scoria_device_test(api.accuracy-emulated $<TARGET_FILE:api-accuracy> --gtest_filter=*divide:*reciprocal:*sqrt:*exp*:*pow*)
set_tests_properties(api.accuracy-emulated PROPERTIES ENVIRONMENT
                     SCORIA_DISABLE=exact-divide32,exact-divide64,accurate-roots32,accurate-divide32,accurate-exp32)
# And as on a device that flushes float denormals, where the library takes other paths.
scoria_device_test(api.accuracy-flushing $<TARGET_FILE:api-accuracy> --gtest_filter=*Float/log*:*Float/*pow*:*Float/rem*:*Float/atan2*)
set_tests_properties(api.accuracy-flushing PROPERTIES ENVIRONMENT SCORIA_DISABLE=denormals32)
