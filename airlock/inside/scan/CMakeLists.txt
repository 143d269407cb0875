need(sqlite3)

add_library(scan STATIC births.c copies.c encodings.c labels.c language.c letters.c
  names.c rules.c scan.c topic_words.c topics.c views.c words.c)
target_link_libraries(scan PUBLIC index_snapshot never_send_list release worker_common)
