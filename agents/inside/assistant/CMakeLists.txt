add_library(tool_loop STATIC context.c loop.c prompt.c)
target_link_libraries(tool_loop PUBLIC tools)

cell_program(assistant SOURCES main.c LIBRARIES tool_loop)
