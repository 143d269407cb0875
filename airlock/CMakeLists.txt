# Trusted: the router links these.
add_subdirectory(alphabet)

add_library(word_table STATIC word_table.c)
target_link_libraries(word_table PUBLIC base)
add_executable(index_words index_words.c)
target_link_libraries(index_words PRIVATE word_table)

set(tables ${AIRLOCK_SHARE}/tables)
file(MAKE_DIRECTORY ${tables})
# indexed_table(TARGET FILE): indexes a table of words, and installs both.
function(indexed_table target file)
  add_custom_command(OUTPUT ${file}.index DEPENDS index_words ${file} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0
            $<TARGET_FILE:index_words> < ${file} > ${file}.index)
  add_custom_target(${target} ALL DEPENDS ${file}.index)
  install(FILES ${file} ${file}.index DESTINATION share/airlock/tables)
endfunction()

# word_table(NAME DEPENDS ... COMMAND ...): makes one. That is slow and gives the same in every
# build, so the tests' builds copy it from the optimized one.
set(AIRLOCK_TABLES_FROM "" CACHE PATH "Another build's share/airlock/tables, to copy from")
function(word_table name)
  if(AIRLOCK_TABLES_FROM)
    add_custom_command(OUTPUT ${tables}/${name} DEPENDS ${AIRLOCK_TABLES_FROM}/${name} VERBATIM
      COMMAND ${CMAKE_COMMAND} -E copy ${AIRLOCK_TABLES_FROM}/${name} ${tables}/${name})
  else()
    add_custom_command(OUTPUT ${tables}/${name} VERBATIM ${ARGN})
  endif()
endfunction()

set(AIRLOCK_WORD_LISTS /usr/share/dict CACHE PATH "SCOWL's folder, and other languages' word lists")
word_table(word-costs
  DEPENDS word_costs.sh common_words/french.txt common_words/german.txt common_words/spanish.txt
          ${AIRLOCK_WORD_LISTS}
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/word_costs.sh ${AIRLOCK_WORD_LISTS} ${tables}/word-costs)
indexed_table(word_costs ${tables}/word-costs)

add_library(release STATIC brief.c fitting.c instructions.c known.c languages.c meter.c pricing.c
  release.c)
target_link_libraries(release PUBLIC alphabet codec word_table m)

unit_test(known release)
unit_test(meter codec word_table m)
unit_test(release release PkgConfig::jansson)
if(AIRLOCK_TESTS)
  foreach(test meter_test release_test)
    target_compile_definitions(${test} PRIVATE TABLES="${tables}")
  endforeach()
endif()

# These parse hostile text, and run only in a cell.
add_subdirectory(inside/common)
add_subdirectory(inside/normalize)
add_subdirectory(inside/scan)
add_subdirectory(inside/worker)
