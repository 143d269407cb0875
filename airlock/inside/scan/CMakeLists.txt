need(sqlite3)

add_library(scan STATIC copies.c encodings.c labels.c language.c letters.c
  rules.c scan.c topics.c views.c)
target_link_libraries(scan PUBLIC index_snapshot never_send_list release worker_common)
