# What `cmake --install` puts where. Palettes, locations and the explorer's page are inside the
# program, so it needs no data files.

include(GNUInstallDirs)

install(TARGETS mandelzoom COMPONENT program)
if(TARGET mandelzoom-mpi)
  # scripts/demo.sh does not build it.
  install(TARGETS mandelzoom-mpi COMPONENT mpi OPTIONAL)
endif()

install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)

# Installs what `mandelzoom --generate KIND` prints, as `path` under the data folder. The program
# runs while installing, so that a cross build needs no emulator until then.
function(install_generated kind path component)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  set(file ${PROJECT_BINARY_DIR}/generated/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
  if(name MATCHES "\\.gz$")
    set(compress "COMMAND gzip -9n")
  endif()
  install(CODE "execute_process(
    COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} [[$<TARGET_FILE:mandelzoom>]] --generate ${kind}
    ${compress} OUTPUT_FILE [[${file}]] COMMAND_ERROR_IS_FATAL ANY)" COMPONENT ${component} ${ARGN})
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} COMPONENT ${component} ${ARGN})
endfunction()

install_generated(man man/man1/mandelzoom.1.gz program)
install_generated(bash bash-completion/completions/mandelzoom program)
install_generated(zsh zsh/site-functions/_mandelzoom zsh)
