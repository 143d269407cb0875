need(libmicrohttpd)
find_package(Threads REQUIRED)

cell_program(adapter SOURCES acp.c agent.c chat.c endpoint.c json.c main.c mcp.c turn.c updates.c
  LIBRARIES tool_loop gather PkgConfig::libmicrohttpd Threads::Threads)

configure_file(hosted.sh ${PROJECT_BINARY_DIR}/libexec/airlock/cell/hosted.sh COPYONLY)
install(PROGRAMS hosted.sh DESTINATION libexec/airlock/cell)

add_library(main-stack MODULE main_stack.c)
set_target_properties(main-stack PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/airlock/cell)
target_compile_options(main-stack PRIVATE -fno-sanitize=all) # it joins programs built without them
target_link_options(main-stack PRIVATE -shared -fno-sanitize=all)
install(TARGETS main-stack DESTINATION libexec/airlock/cell)
