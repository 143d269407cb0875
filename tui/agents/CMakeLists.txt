target_sources(airlock PRIVATE install.c known.c)
