need(icu-uc icu-i18n md4c-html libpsl)

set(AIRLOCK_SCOWL /usr/share/dict/scowl CACHE PATH "The folder of SCOWL's word lists")
add_executable(make_lexicon make_lexicon.c)
target_link_libraries(make_lexicon PRIVATE base PkgConfig::icu-uc PkgConfig::icu-i18n)
set(lexicon ${AIRLOCK_SHARE}/tables/lexicon)
file(MAKE_DIRECTORY ${AIRLOCK_SHARE}/tables)
add_custom_command(OUTPUT ${lexicon} DEPENDS make_lexicon VERBATIM
  COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0
          $<TARGET_FILE:make_lexicon> ${AIRLOCK_SCOWL} ${lexicon})
add_custom_target(lexicon DEPENDS ${lexicon})
install(FILES ${lexicon} DESTINATION share/airlock/tables)

add_library(normalize STATIC addresses.c casing.c characters.c dates.c decode.c layout.c letters.c
  lexicon.c markup.c normalize.c numbers.c outline.c punctuation.c report.c rules.c)
add_dependencies(normalize lexicon)
target_link_libraries(normalize PUBLIC codec PRIVATE alphabet pattern PkgConfig::icu-uc
  PkgConfig::icu-i18n PkgConfig::md4c-html PkgConfig::libpsl)

unit_test(normalize normalize alphabet PkgConfig::jansson)
if(AIRLOCK_TESTS)
  target_compile_definitions(normalize_test PRIVATE TABLES_DIR="${AIRLOCK_SHARE}/tables")
endif()
