need(libpcre2-8 sqlite3)

add_library(scan STATIC copies.c labels.c letters.c pattern.c rules.c scan.c topics.c views.c)
target_link_libraries(scan PUBLIC never_send_list release PkgConfig::libpcre2-8 PkgConfig::sqlite3)
