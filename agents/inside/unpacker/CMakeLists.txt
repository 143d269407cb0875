need(libarchive)
cell_program(unpacker SOURCES unpacker.c LIBRARIES PkgConfig::libarchive)
