find_package(nlohmann_json REQUIRED)

add_library(mandelzoom_program_runner STATIC program.cpp)
add_dependencies(mandelzoom_program_runner mandelzoom)

mandelzoom_test(cli
  SOURCES arguments_test.cpp install_test.cpp program_test.cpp
  LIBRARIES mandelzoom_cli mandelzoom_program_runner nlohmann_json::nlohmann_json)
set_property(SOURCE install_test.cpp PROPERTY COMPILE_DEFINITIONS MANDELZOOM_CMAKE="${CMAKE_COMMAND}")
