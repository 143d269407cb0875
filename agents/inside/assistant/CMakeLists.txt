add_library(wanted STATIC wanted.c)
target_link_libraries(wanted PUBLIC check_tokens)

add_library(tool_loop STATIC ask.c circles.c context.c local_earlier.c loop.c prompt.c)
target_link_libraries(tool_loop PUBLIC tools wanted)

add_library(gather STATIC local_attached.c local_choice.c local_gather.c
  web_gather.c web_passages.c web_query.c)
target_link_libraries(gather PUBLIC compute dating tool_loop tools m)

cell_program(assistant SOURCES brief.c brief_terms.c identifiers.c main.c LIBRARIES tool_loop gather)
