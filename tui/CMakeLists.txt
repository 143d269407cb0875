need(jansson ncursesw sqlite3)

# Each file in commands/ defines NAME_command, and the table of commands is made from their names.
file(GLOB commands CONFIGURE_DEPENDS */commands/*.c)
list(TRANSFORM commands REPLACE ".*/(.*)\\.c$" "COMMAND(\\1)\n" OUTPUT_VARIABLE rows)
list(SORT rows)
string(JOIN "" rows ${rows})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/commands.inc CONTENT "${rows}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schemas/migrations/*.sql)
list(LENGTH migrations version)
program(airlock bin SOURCES ${sources}
  LIBRARIES builtin link never_send_list PkgConfig::jansson PkgConfig::ncursesw PkgConfig::sqlite3)
target_compile_definitions(airlock PRIVATE AIRLOCK_SCHEMA=${version})
