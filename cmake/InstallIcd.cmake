# Run at install time, when the prefix is known: writes `icd_file`, which names the driver to the ICD loader.

get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
if(prefix MATCHES "^/usr(/local)?$")
  set(vendors /etc/OpenCL/vendors)
else()
  set(vendors "${prefix}/etc/OpenCL/vendors")
endif()
file(WRITE "${icd_file}" "${prefix}/lib/libscoria.so\n")
file(INSTALL "${icd_file}" DESTINATION "${vendors}")
