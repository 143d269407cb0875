# What any agent's side of the door needs: the door itself, and the tools of both sides.
add_library(tools STATIC door.c tool.c tools_local.c tools_web.c web_results.c)
target_link_libraries(tools PUBLIC json_tokens reading)

add_library(tool_loop STATIC context.c loop.c prompt.c)
target_link_libraries(tool_loop PUBLIC tools)

cell_program(assistant SOURCES main.c LIBRARIES tool_loop)
