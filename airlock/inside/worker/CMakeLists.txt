need(jansson icu-uc icu-i18n)

add_library(worker_job STATIC job.c)
target_link_libraries(worker_job PUBLIC scan)
add_dependencies(worker_job word_costs)

add_library(spelling STATIC spelling.c spelling_amounts.c spelling_dates.c spelling_names.c
  spelling_number.c)
target_link_libraries(spelling PUBLIC normalize PRIVATE release worker_common PkgConfig::icu-uc m)

unit_test(number_styles spelling worker_common PkgConfig::icu-uc PkgConfig::icu-i18n m)
if(AIRLOCK_TESTS)
  target_compile_definitions(number_styles_test PRIVATE TABLES="${tables}")
endif()

cell_program(worker SOURCES main.c offers.c picks.c
  LIBRARIES worker_job spelling release PkgConfig::jansson PkgConfig::icu-uc)
cell_program(scanner SOURCES scanner.c LIBRARIES worker_job)
