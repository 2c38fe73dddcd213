scoria_vulkan_layer(strict_device strict_device.cpp recording.cpp incoherent_memory.cpp)
scoria_test_program(command-graphs SOURCES main.cpp command_list.cpp graph.cpp memories.cpp schedule.cpp
                    LINKS scoria_test_support strict_device)

# The validation layer sees the driver's own barriers only without the strict device, which replaces them.
scoria_device_test(graphs.plain $<TARGET_FILE:command-graphs> 0 8 --all-devices)
set_property(TEST graphs.plain PROPERTY ENVIRONMENT "XDG_DATA_HOME=${PROJECT_BINARY_DIR}/tests/twins")
scoria_device_test(graphs.discrete $<TARGET_FILE:command-graphs> 8 8)
scoria_unvalidated_test(graphs.strict $<TARGET_FILE:command-graphs> 100 40 --strict)
scoria_unvalidated_test(graphs.strict.discrete $<TARGET_FILE:command-graphs> 200 23 --strict)
set_property(TEST graphs.discrete graphs.strict.discrete APPEND PROPERTY ENVIRONMENT SCORIA_DISABLE=unified-memory)
scoria_unvalidated_test(graphs.strict.window $<TARGET_FILE:command-graphs> 1000 23 --strict)
set_property(TEST graphs.strict.window APPEND PROPERTY ENVIRONMENT SCORIA_DISABLE=cached-memory)
scoria_unvalidated_test(graphs.strict.least-device $<TARGET_FILE:command-graphs> 1100 23 --strict)
set_property(TEST graphs.strict.least-device APPEND PROPERTY ENVIRONMENT SCORIA_DISABLE=all)
scoria_unvalidated_test(graphs.incoherent $<TARGET_FILE:command-graphs> 300 16 --incoherent)
scoria_unvalidated_test(graphs.sees-a-dropped-barrier $<TARGET_FILE:command-graphs> 400 12 --drop 4)
