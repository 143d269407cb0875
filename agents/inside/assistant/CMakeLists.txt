add_library(tool_loop STATIC context.c loop.c prompt.c)
target_link_libraries(tool_loop PUBLIC tools)

add_library(web_gather STATIC web_gather.c web_passages.c web_query.c)
target_link_libraries(web_gather PUBLIC tools m)

cell_program(assistant SOURCES main.c LIBRARIES tool_loop web_gather)
