# Trusted, outside the cells.
add_subdirectory(cell)
add_subdirectory(warden)
add_subdirectory(brokers)
add_subdirectory(engine)

# Untrusted, inside them.
add_subdirectory(inside/encoding)
add_subdirectory(inside/reader)
add_subdirectory(inside/index)
add_subdirectory(inside/importer)
add_subdirectory(inside/check)
add_subdirectory(inside/tools)
add_subdirectory(inside/compute)
add_subdirectory(inside/recall)
add_subdirectory(inside/assistant)
add_subdirectory(inside/adapter)
add_subdirectory(inside/probe)
add_subdirectory(inside/unpacker)
