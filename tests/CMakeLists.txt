# The unit tests are declared beside the code that they test.
add_subdirectory(fuzz)

add_executable(hostile-talk hostile_talk.c no_leak_check.c)
target_link_libraries(hostile-talk PRIVATE kit_commands)
set_target_properties(hostile-talk PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_library(later_clock MODULE later_clock.c)
set_target_properties(later_clock PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_options(later_clock PRIVATE -fno-sanitize=all)
target_link_options(later_clock PRIVATE -shared -fno-sanitize=all)
