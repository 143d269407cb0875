need(icu-uc icu-i18n md4c-html libpsl)

add_executable(make_lexicon make_lexicon.c)
target_link_libraries(make_lexicon PRIVATE word_table PkgConfig::icu-uc PkgConfig::icu-i18n)
word_table(lexicon DEPENDS make_lexicon
  COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0
          $<TARGET_FILE:make_lexicon> ${AIRLOCK_WORD_LISTS} ${tables}/lexicon)
indexed_table(lexicon ${tables}/lexicon)

add_library(lexicon_entry STATIC lexicon_entry.c)
add_dependencies(lexicon_entry lexicon)
target_link_libraries(lexicon_entry PUBLIC word_table)

add_library(normalize STATIC addresses.c casing.c characters.c contractions.c dates.c decode.c
  encoded.c english.c layout.c letters.c lexicon.c lookalikes.c marks.c markup.c normalize.c
  numbers.c outline.c punctuation.c report.c rules.c typed.c units.c)
target_link_libraries(normalize PUBLIC codec PRIVATE alphabet lexicon_entry worker_common
  PkgConfig::icu-uc
  PkgConfig::icu-i18n PkgConfig::md4c-html PkgConfig::libpsl)

unit_test(normalize normalize alphabet PkgConfig::jansson)
if(AIRLOCK_TESTS)
  target_compile_definitions(normalize_test PRIVATE TABLES="${tables}")
endif()

add_executable(word_lists_bench EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/bench/word_lists_bench.c)
target_link_libraries(word_lists_bench PRIVATE normalize PkgConfig::icu-uc)
set_target_properties(word_lists_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
if(AIRLOCK_TESTS)
  set_target_properties(word_lists_bench PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()
