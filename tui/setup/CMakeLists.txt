file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(airlock PRIVATE ${sources})
target_link_libraries(airlock PRIVATE never_send_list)
