need(icu-uc icu-i18n gumbo glib-2.0)

# For other programs in cells. It links no parser.
add_library(reading STATIC child.c kind.c lines.c reading.c)
target_link_libraries(reading PUBLIC codec)

cell_program(reader
  SOURCES encoding.c formats.c html.c html_hidden.c main.c
  LIBRARIES reading PkgConfig::icu-uc PkgConfig::icu-i18n PkgConfig::gumbo PkgConfig::glib-2.0)
