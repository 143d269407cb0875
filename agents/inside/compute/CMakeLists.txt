add_library(compute STATIC compute.c)
target_link_libraries(compute PUBLIC tools)
