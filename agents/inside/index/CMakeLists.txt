need(sqlite3 icu-uc)

add_library(file_index STATIC database.c search.c words.c)
target_link_libraries(file_index PUBLIC codec PkgConfig::sqlite3 PkgConfig::icu-uc)

cell_program(indexer SOURCES indexer.c writer.c LIBRARIES file_index reading)
cell_program(searcher SOURCES searcher.c LIBRARIES file_index)
