need(jansson libarchive libsodium yajl)
cell_program(importer SOURCES conversation.c fields.c main.c message.c source.c stream.c tree.c
  LIBRARIES encoding ipc PkgConfig::jansson PkgConfig::libarchive PkgConfig::libsodium
            PkgConfig::yajl)
