need(jansson icu-uc)

cell_program(worker SOURCES main.c picks.c spelling.c
  LIBRARIES normalize release scan PkgConfig::jansson PkgConfig::icu-uc)
add_dependencies(worker word_costs)
