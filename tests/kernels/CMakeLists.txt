file(GLOB sources CONFIGURE_DEPENDS runner/*.cpp)
scoria_test_program(kernel-runner SOURCES ${sources} LINKS scoria_test_support scoria_formats)

file(GLOB cases CONFIGURE_DEPENDS *.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS producer-faults.tsv)
foreach(case IN LISTS cases)
  get_filename_component(name "${case}" NAME_WLE)
  scoria_device_test(kernels.${name} $<TARGET_FILE:kernel-runner> "${case}")
  set(tests kernels.${name})
  file(STRINGS "${case}" refused REGEX "^expect_build_fail")
  file(STRINGS producer-faults.tsv faulty REGEX "^${name}\t(clang-22|llvm-spirv-15)\t")
  list(LENGTH faulty faulty_count) # With both producers left out, the test would check nothing.
  if(NOT refused AND faulty_count LESS 2)
    scoria_device_test(producers.${name} $<TARGET_FILE:kernel-runner> --producers "${case}")
    list(APPEND tests producers.${name})
  endif()
  set_tests_properties(${tests} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIP: ")
endforeach()

# scoria_small_device_test(NAME DISABLED CASE...): many cases in one process and under one layer, to be quick.
function(scoria_small_device_test name disabled)
  scoria_device_test(kernels.${name} $<TARGET_FILE:kernel-runner> ${ARGN})
  set_tests_properties(kernels.${name} PROPERTIES WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
                       ENVIRONMENT "SCORIA_DISABLE=${disabled};VALIDATION_LAYER=system")
endfunction()
scoria_small_device_test(least-device all ${cases} emulated/long-calls-and-switches.cl)
scoria_small_device_test(v3dv v3dv neighbouring-byte-stores.cl half-storage.cl packed-and-vec3-layout.cl)
scoria_small_device_test(turnip turnip neighbouring-byte-stores.cl half-storage.cl emulated/flags-that-stay-set.cl)
scoria_small_device_test(only-words int8,int16,int64 emulated/sub-group-integer-widths.cl
                         narrowing-in-each-rounding-mode.cl ranges-and-local-arguments.cl)
scoria_small_device_test(no-int8 int8,storage16 union-and-char-punning.cl)
scoria_small_device_test(no-int16 int16,storage8 union-and-char-punning.cl)

# The runner must fail each of these, and say why.
file(GLOB cases CONFIGURE_DEPENDS runner/must-fail/*.cl)
foreach(case IN LISTS cases)
  get_filename_component(name "${case}" NAME_WLE)
  file(STRINGS "${case}" report REGEX "^// Reported: ")
  string(REPLACE "// Reported: " "" report "${report}")
  scoria_device_test(runner.${name} $<TARGET_FILE:kernel-runner> "${case}")
  set_tests_properties(runner.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${report}.*ended with status 1")
endforeach()

# Checking must change no result and report nothing, in the cases that do the most with pointers.
set(cases bit-fields by-value-arguments generic-pointer-at-run-time guarded-load-and-null-buffer local-memory-shapes
          packed-and-vec3-layout pointer-integer-round-trip pointers-in-aggregates program-scope-variables)
list(TRANSFORM cases REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/\\0.cl")
scoria_device_test(kernels.checked $<TARGET_FILE:scoria_cli> run --check -- $<TARGET_FILE:kernel-runner> ${cases})
