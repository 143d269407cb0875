target_sources(airlock PRIVATE report.c)
target_link_libraries(airlock PRIVATE files_client)
