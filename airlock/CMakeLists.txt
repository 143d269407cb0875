# Trusted: the router links these.
add_subdirectory(alphabet)

set(AIRLOCK_WORD_LISTS /usr/share/dict CACHE PATH "SCOWL's folder, and other languages' word lists")
set(word_costs ${AIRLOCK_SHARE}/tables/word-costs)
file(MAKE_DIRECTORY ${AIRLOCK_SHARE}/tables)
add_custom_command(OUTPUT ${word_costs} DEPENDS word_costs.sh ${AIRLOCK_WORD_LISTS} VERBATIM
  COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/word_costs.sh ${AIRLOCK_WORD_LISTS} ${word_costs})
add_custom_target(word_costs ALL DEPENDS ${word_costs})
install(FILES ${word_costs} DESTINATION share/airlock/tables)

add_library(release STATIC brief.c instructions.c meter.c release.c)
target_link_libraries(release PUBLIC alphabet codec m)

unit_test(meter codec m)
unit_test(release release PkgConfig::jansson)
if(AIRLOCK_TESTS)
  foreach(test meter_test release_test)
    target_compile_definitions(${test} PRIVATE TABLES="${AIRLOCK_SHARE}/tables")
  endforeach()
endif()

# These parse hostile text, and run only in a cell.
add_subdirectory(inside/pattern)
add_subdirectory(inside/normalize)
add_subdirectory(inside/scan)
add_subdirectory(inside/worker)
