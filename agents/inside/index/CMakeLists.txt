need(sqlite3 icu-uc libsodium)

# What reads the index, and what its writer shares with that.
add_library(file_index STATIC alternatives.c database.c lookup.c nearby.c postings.c ranking.c
  search.c spellings.c split.c terms.c vectors.c words.c attached_ranking.c attachments.c)
target_link_libraries(file_index PUBLIC ipc index_snapshot PkgConfig::icu-uc pthread m)

add_library(dating STATIC dating.c)
target_link_libraries(dating PUBLIC check)

add_library(index_writer STATIC documents.c embedding.c pages.c store.c stretches.c)
target_link_libraries(index_writer PUBLIC check dating file_index prints PkgConfig::libsodium)

cell_program(indexer SOURCES indexer.c intake.c queue.c reconcile.c LIBRARIES index_writer reading)
cell_program(searcher SOURCES holding.c listing.c searcher.c LIBRARIES file_index)

unit_test(pages index_writer)

# `./run bench household` builds this.
add_executable(passages_bench EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/bench/passages_bench.c)
target_link_libraries(passages_bench PRIVATE index_writer)
set_target_properties(passages_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

# The scan's tests use this, and `./run bench scan` builds it.
add_executable(fill_index EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/fill_index.c)
target_link_libraries(fill_index PRIVATE index_writer)
set_target_properties(fill_index PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
if(AIRLOCK_TESTS)
  target_sources(fill_index PRIVATE ${PROJECT_SOURCE_DIR}/tests/no_leak_check.c)
  set_target_properties(fill_index PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()
