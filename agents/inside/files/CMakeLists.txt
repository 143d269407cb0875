add_library(file_tools STATIC browse.c pages.c paths.c read.c scratch.c)
target_link_libraries(file_tools PUBLIC file_index reading)
