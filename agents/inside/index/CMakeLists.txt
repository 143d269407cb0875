need(sqlite3 icu-uc libsodium)

# What reads the index, and what its writer shares with that.
add_library(file_index STATIC database.c lookup.c postings.c search.c split.c terms.c vectors.c words.c)
target_link_libraries(file_index PUBLIC codec index_snapshot PkgConfig::icu-uc m)

cell_program(indexer
  SOURCES dating.c documents.c embedding.c indexer.c intake.c pages.c queue.c reconcile.c store.c
  LIBRARIES file_index reading PkgConfig::libsodium)
cell_program(searcher SOURCES searcher.c LIBRARIES file_index)
