trusted_program(airlock-warden
  SOURCES far_turn.c grounds.c head_start.c indexing.c main.c relay.c task.c
  LIBRARIES link llama syscalls)
