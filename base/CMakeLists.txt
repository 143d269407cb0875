need(inih libseccomp)

add_library(base STATIC
  arena.c bound.c buf.c cell.c clock.c error.c exchange.c files.c handing.c history.c inheritance.c
  landlock.c letters.c memory.c paths.c pdf_passwords.c process.c settings.c settings_check.c settings_file.c
  settings_spelling.c stage_settings.c utf8.c)
target_sources(base PRIVATE fetched.c)
target_link_libraries(base PUBLIC PkgConfig::inih)

add_library(syscalls STATIC syscalls.c)
target_link_libraries(syscalls PUBLIC base PkgConfig::libseccomp)

unit_test(base syscalls)
