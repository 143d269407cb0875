need(ncursesw)

file(GLOB screens CONFIGURE_DEPENDS *.c)
target_sources(airlock PRIVATE ${screens})
target_link_libraries(airlock PRIVATE PkgConfig::ncursesw)
