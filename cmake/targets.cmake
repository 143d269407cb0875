# The build folder has the shape of an installed prefix, so programs find each other the same way
# in both: bin/, libexec/airlock/ (trusted), libexec/airlock/cell/ (runs in cells), share/airlock/.
find_package(PkgConfig REQUIRED)

set(AIRLOCK_SHARE ${PROJECT_BINARY_DIR}/share/airlock)
file(MAKE_DIRECTORY ${AIRLOCK_SHARE} ${PROJECT_BINARY_DIR}/generated)

# need(libzmq) makes the target PkgConfig::libzmq.
function(need)
  foreach(module IN LISTS ARGN)
    if(NOT TARGET PkgConfig::${module})
      pkg_check_modules(${module} REQUIRED QUIET IMPORTED_TARGET GLOBAL ${module})
    endif()
  endforeach()
endfunction()

# program(TARGET FOLDER SOURCES ... LIBRARIES ...): an installed executable.
function(program target folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} base)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  install(TARGETS ${target} DESTINATION ${folder})
endfunction()

function(trusted_program target)
  program(${target} libexec/airlock ${ARGN})
endfunction()

# Cells see these programs, and no others of ours, in /airlock.
function(cell_program target)
  program(${target} libexec/airlock/cell ${ARGN})
  if(AIRLOCK_SANITIZE)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests/no_leak_check.c)
  endif()
endfunction()

# unit_test(NAME LIBRARIES...): tests/unit/NAME_test.c, a cmocka program.
function(unit_test name)
  if(AIRLOCK_TESTS)
    need(cmocka)
    add_executable(${name}_test ${PROJECT_SOURCE_DIR}/tests/unit/${name}_test.c)
    target_link_libraries(${name}_test PRIVATE ${ARGN} base PkgConfig::cmocka)
    target_compile_definitions(${name}_test PRIVATE TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
    set_target_properties(${name}_test PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unit)
  endif()
endfunction()
