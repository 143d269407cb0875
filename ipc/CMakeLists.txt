need(libzmq sqlite3)

add_library(ipc STATIC
  accounts.c advice.c channel.c far_link.c files_client.c index_claims.c index_status.c
  worker_call.c attached.c)
target_link_libraries(ipc PUBLIC codec)

add_library(link STATIC link.c zeromq.c)
target_include_directories(link SYSTEM PUBLIC ${libzmq_INCLUDE_DIRS})
target_link_libraries(link PUBLIC ipc signed_forms)

add_library(index_snapshot STATIC index_snapshot.c)
target_link_libraries(index_snapshot PUBLIC base PkgConfig::sqlite3)
