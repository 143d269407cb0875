need(jansson icu-uc)

add_library(worker_job STATIC job.c)
target_link_libraries(worker_job PUBLIC scan)
add_dependencies(worker_job word_costs)

cell_program(worker SOURCES main.c offers.c picks.c spelling.c
  LIBRARIES worker_job normalize release PkgConfig::jansson PkgConfig::icu-uc)
cell_program(scanner SOURCES scanner.c LIBRARIES worker_job)
