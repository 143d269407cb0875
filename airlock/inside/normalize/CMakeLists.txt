need(icu-uc libcmark-gfm)
add_library(normalize STATIC normalize.c)
target_link_libraries(normalize PUBLIC codec PRIVATE alphabet PkgConfig::icu-uc PkgConfig::libcmark-gfm)
