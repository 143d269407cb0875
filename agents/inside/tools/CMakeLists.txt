# What any agent's side of the door needs: the door itself, and the tools of both sides.
add_library(tools STATIC
  door.c evidence.c tool.c tools_local.c browse.c paths.c read.c scratch.c tools_web.c
  web_client.c web_exa.c web_links.c web_results.c)
target_link_libraries(tools PUBLIC check json_tokens search_services reading file_index)
