trusted_program(airlock-warden SOURCES indexing.c main.c relay.c task.c
  LIBRARIES link syscalls)
