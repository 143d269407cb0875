trusted_program(airlock-serve-web SOURCES serve.c LIBRARIES ipc model_servers signed_forms)
