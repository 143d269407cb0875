need(icu-uc icu-i18n)

add_library(check_tokens STATIC tokens.c units.c)
target_link_libraries(check_tokens PUBLIC file_index)

add_executable(make-vocabulary make_vocabulary.c)
target_link_libraries(make-vocabulary PRIVATE check_tokens PkgConfig::icu-i18n)
set(table ${CMAKE_CURRENT_BINARY_DIR}/vocabulary_table.c)
add_custom_command(OUTPUT ${table} COMMAND make-vocabulary ${table} DEPENDS make-vocabulary VERBATIM)

add_library(check STATIC
  amounts.c blood.c check.c codes.c dates.c excerpt.c figures.c grounds.c literals.c numbers.c
  quotations.c times.c vocabulary.c ${table})
target_link_libraries(check PUBLIC check_tokens m)

unit_test(check check)
unit_test(grounds check)
