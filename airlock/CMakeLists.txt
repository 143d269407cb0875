# Trusted: the router links these.
add_subdirectory(alphabet)

# These parse hostile text, and run only in a cell.
add_subdirectory(inside/normalize)
add_subdirectory(inside/scan)
add_subdirectory(inside/worker)
