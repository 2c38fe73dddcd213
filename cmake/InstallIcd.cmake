# Run at install time, when the prefix is known: writes the file that names the driver to the ICD loader.

get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
if(prefix MATCHES "^/usr(/local)?$")
  set(icd /etc/OpenCL/vendors/scoria.icd)
else()
  set(icd "${prefix}/etc/OpenCL/vendors/scoria.icd")
endif()
message(STATUS "Installing: $ENV{DESTDIR}${icd}")
file(WRITE "$ENV{DESTDIR}${icd}" "${prefix}/lib/libscoria.so\n")
file(CHMOD "$ENV{DESTDIR}${icd}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${icd}")
