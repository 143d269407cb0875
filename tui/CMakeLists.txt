need(jansson ncursesw sqlite3)

# airlock-confine starts these. They can open no socket and start no program, so they link neither
# ZeroMQ nor the kit's helpers for the host.
function(confined_program target)
  trusted_program(${target} ${ARGN})
  if(AIRLOCK_SANITIZE)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests/no_leak_check.c)
  endif()
endfunction()

add_subdirectory(kit)
add_subdirectory(main)
add_subdirectory(talk)
add_subdirectory(review)
add_subdirectory(admin)
