need(libpcre2-8)

add_library(pattern STATIC pattern.c)
target_link_libraries(pattern PUBLIC base PRIVATE PkgConfig::libpcre2-8)
