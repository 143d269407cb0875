need(icu-uc uchardet)

add_library(encoding STATIC encoding.c)
target_link_libraries(encoding PUBLIC base PkgConfig::icu-uc PkgConfig::uchardet)
