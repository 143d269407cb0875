need(libseccomp)

program(airlock bin
  SOURCES child.c foreground.c help.c lending.c main.c permits.c reading.c relay.c session.c
          documents.c starting.c today.c writing.c
  LIBRARIES kit_commands kit_host kit_keys link)

confined_program(airlock-confine
  SOURCES confine.c confine_calls.c
  LIBRARIES kit_commands PkgConfig::libseccomp)
