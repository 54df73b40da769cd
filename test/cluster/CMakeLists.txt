mandelzoom_test(cluster
  SOURCES coordinator_test.cpp mpi_test.cpp
  LIBRARIES mandelzoom_cluster mandelzoom_program_runner mandelzoom_test_video)
if(TARGET mandelzoom-mpi)
  add_dependencies(cluster_test mandelzoom-mpi)
endif()
