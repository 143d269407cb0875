need(glib-2.0)
cell_program(copier SOURCES main.c mirror.c needs.c LIBRARIES PkgConfig::glib-2.0)
