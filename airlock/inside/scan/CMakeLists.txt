need(libpcre2-8)

add_library(scan STATIC pattern.c)
target_link_libraries(scan PUBLIC release PkgConfig::libpcre2-8)
