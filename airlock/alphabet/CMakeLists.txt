# The table is made from ICU at build time, so that the router does not link ICU.
need(icu-uc icu-i18n)
add_executable(make_alphabet make_alphabet.c)
target_link_libraries(make_alphabet PRIVATE PkgConfig::icu-uc PkgConfig::icu-i18n)
set(table ${PROJECT_BINARY_DIR}/generated/alphabet_table.inc)
add_custom_command(OUTPUT ${table} DEPENDS make_alphabet VERBATIM
  COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0 $<TARGET_FILE:make_alphabet> ${table})

add_library(alphabet STATIC alphabet.c ${table})
target_link_libraries(alphabet PUBLIC base)
