target_sources(airlock PRIVATE health.c servers.c walls.c)
