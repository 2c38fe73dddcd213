scoria_vulkan_layer(faulty_device faulty_device.cpp)
scoria_test_program(injected-faults SOURCES cache_test.cpp device_test.cpp heap.cpp process_test.cpp shortage_test.cpp
                    LINKS scoria_test_support faulty_device GTest::gtest_main ${CMAKE_DL_LIBS})
if(SCORIA_SANITIZERS)
  target_link_options(injected-faults PRIVATE -fno-sanitize-link-c++-runtime) # It has its own operator new.
endif()
scoria_device_test(faults.shortage $<TARGET_FILE:injected-faults> --gtest_filter=Shortage.*Memory)
scoria_unvalidated_test(faults.others $<TARGET_FILE:injected-faults> --gtest_filter=-Shortage.*Memory)

scoria_test_program(stress SOURCES stress.cpp LINKS scoria_test_support)
scoria_unvalidated_test(faults.stress $<TARGET_FILE:stress> 16 40000)
