target_sources(tools PRIVATE browse.c paths.c read.c scratch.c)
target_link_libraries(tools PUBLIC file_index)
