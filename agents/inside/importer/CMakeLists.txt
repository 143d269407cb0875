need(jansson libarchive libsodium yajl)
cell_program(importer
  SOURCES branch.c conversation.c fields.c main.c marks.c message.c source.c stream.c tree.c
          unknown.c
  LIBRARIES encoding ipc PkgConfig::jansson PkgConfig::libarchive PkgConfig::libsodium
            PkgConfig::yajl)
