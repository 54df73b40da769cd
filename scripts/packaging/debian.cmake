# What `cpack` makes: mandelzoom.deb, and mandelzoom-mpi.deb, so that only a cluster needs MPI.

# Under /usr, Debian's zsh does not look in site-functions.
install_generated(zsh zsh/vendor-completions/_mandelzoom debian EXCLUDE_FROM_ALL)

file(READ LICENSE licence)
configure_file(${CMAKE_CURRENT_LIST_DIR}/copyright.in generated/copyright @ONLY)
function(install_copyright package component)
  install(FILES ${PROJECT_BINARY_DIR}/generated/copyright
          DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${package} COMPONENT ${component} EXCLUDE_FROM_ALL)
endfunction()
install_copyright(mandelzoom debian)
install_copyright(mandelzoom-mpi debian_mpi)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The mandelzoom authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "zoom videos of the Mandelbrot and Julia sets")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
# The CUDA runtime is linked statically and loads the driver if there is one, so neither is needed.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_COMPONENTS_ALL program debian)
set(CPACK_COMPONENT_PROGRAM_GROUP main)
set(CPACK_COMPONENT_DEBIAN_GROUP main)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME mandelzoom)
set(CPACK_DEBIAN_MAIN_DESCRIPTION
    "Renders videos, frames and stills at any depth, on NVIDIA GPUs or on the CPU.")

if(TARGET mandelzoom-mpi)
  list(APPEND CPACK_COMPONENTS_ALL mpi debian_mpi)
  set(CPACK_COMPONENT_MPI_GROUP cluster)
  set(CPACK_COMPONENT_DEBIAN_MPI_GROUP cluster)
  set(CPACK_DEBIAN_CLUSTER_PACKAGE_NAME mandelzoom-mpi)
  set(CPACK_DEBIAN_CLUSTER_PACKAGE_DEPENDS "mandelzoom (= ${PROJECT_VERSION}), openmpi-bin")
  set(CPACK_DEBIAN_CLUSTER_DESCRIPTION "Spreads a job of mandelzoom over MPI ranks.")
endif()

include(CPack)
