# The Debian package. scoria.icd is not a configuration file, so that removing the package unregisters the driver.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME scoria)
set(CPACK_PACKAGE_CONTACT "The Scoria maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Runs unchanged OpenCL programs on Vulkan 1.2, and turns OpenCL kernels into
Vulkan compute shaders, with a command-line tool and a C++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_THREADS 0)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
# Naming the only component keeps the manifest of a real installation from being overwritten.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};Unspecified;/")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1) # Loaded at run time, where dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_PROVIDES opencl-icd)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_SOURCE_GENERATOR "")
include(CPack)
