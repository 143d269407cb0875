need(libsodium)

add_library(survey STATIC
  cleared.c content.c hard_links.c ignore.c link_targets.c name_words.c reasons.c survey.c withhold.c)
target_link_libraries(survey PUBLIC base)

trusted_program(airlock-index SOURCES embedder.c manifest.c refresh.c report.c round.c
  LIBRARIES survey ipc llama PkgConfig::libsodium)
