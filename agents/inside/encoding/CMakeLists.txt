need(icu-uc icu-i18n)

add_library(encoding STATIC encoding.c)
target_link_libraries(encoding PUBLIC base PkgConfig::icu-uc PkgConfig::icu-i18n)
