need(sqlite3)

file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schemas/migrations/*.sql)
list(LENGTH migrations version)
target_sources(airlock PRIVATE ${sources})
target_compile_definitions(airlock PRIVATE AIRLOCK_SCHEMA=${version})
target_link_libraries(airlock PRIVATE PkgConfig::sqlite3)
