target_sources(airlock PRIVATE never_send.c)
target_link_libraries(airlock PRIVATE never_send_list)
