need(sqlite3)

# The indexer links this too.
add_library(prints STATIC identifiers.c labels.c prints.c unstyled.c)
target_link_libraries(prints PUBLIC lexicon_entry never_send_list worker_common)

add_library(scan STATIC births.c checks.c copied_identifiers.c copied_runs.c copies.c encodings.c
  language.c leads.c letters.c names.c places.c rules.c scan.c topic_words.c topics.c views.c
  words.c)
target_link_libraries(scan PUBLIC index_snapshot ipc prints release)
