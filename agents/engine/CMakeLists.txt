need(libcurl libsodium)

# Running llama-server in a cell. The launcher compiles cell_plan.c, which says what that cell sees.
add_library(llama STATIC llama.c)
target_link_libraries(llama PUBLIC codec)

add_library(model_servers STATIC model_servers.c)
target_link_libraries(model_servers PUBLIC codec llama)

# Getting the engine and the models.
add_library(builtin STATIC builtin_catalogue.c builtin_engine.c builtin_model.c builtin_plan.c
  builtin_set_up.c builtin_speed.c builtin_trial.c)
target_link_libraries(builtin PUBLIC ipc llama)

trusted_program(airlock-download SOURCES download/main.c download/transfer.c
  LIBRARIES ipc PkgConfig::libcurl PkgConfig::libsodium)

configure_file(downloads.ini ${AIRLOCK_SHARE}/downloads.ini COPYONLY)
install(FILES downloads.ini DESTINATION share/airlock)
