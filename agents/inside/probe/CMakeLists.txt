cell_program(probe SOURCES probe.c)
