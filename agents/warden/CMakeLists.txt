trusted_program(airlock-warden SOURCES grounds.c indexing.c main.c relay.c task.c
  LIBRARIES link llama syscalls)
