add_library(answer_changes STATIC changes.c)
target_link_libraries(answer_changes PUBLIC check compute)
unit_test(changes answer_changes)

cell_program(today SOURCES events.c mail.c main.c LIBRARIES answer_changes)
