# scoria_application_test(NAME [ARGUMENT...]): under one validation layer only, since these are slow on lavapipe.
function(scoria_application_test name)
  scoria_device_test(apps.${name} "${CMAKE_CURRENT_SOURCE_DIR}/${name}" ${ARGN})
  set_tests_properties(apps.${name} PROPERTIES ENVIRONMENT VALIDATION_LAYER=system)
endfunction()

scoria_application_test(clblast xaxpy xdot xger xsyrk)
scoria_application_test(darktable)
scoria_application_test(ffmpeg)
scoria_application_test(hashcat 0:rules 1400:mask 600:mask:O 6000:pairs:O 17400:mask:O)
scoria_application_test(pyopencl)
