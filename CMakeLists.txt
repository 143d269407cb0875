cmake_minimum_required(VERSION 3.22)
project(airlock VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "household assistant that keeps your files and the internet apart")

option(AIRLOCK_TESTS "Build the unit tests" OFF)
option(AIRLOCK_SANITIZE "Build with ASan and UBSan, for tests only" OFF)

include(cmake/flags.cmake)
include(cmake/targets.cmake)

add_subdirectory(base)
add_subdirectory(schemas)
add_subdirectory(ipc)
add_subdirectory(airlock)
add_subdirectory(router)
add_subdirectory(agents)
add_subdirectory(tui)
add_subdirectory(packaging)
if(AIRLOCK_TESTS)
  add_subdirectory(tests)
endif()
