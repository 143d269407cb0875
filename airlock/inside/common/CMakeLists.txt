# What the normalizer, the scan and the picks all use.
need(libpcre2-8)

add_library(worker_common STATIC ascii.c codes.c pattern.c)
target_link_libraries(worker_common PUBLIC base PRIVATE PkgConfig::libpcre2-8)
