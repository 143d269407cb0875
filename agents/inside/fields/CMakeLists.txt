need(icu-i18n libical gmime-3.0)
find_library(LIBCSV csv REQUIRED)

cell_program(fields SOURCES calendar.c letter.c lines.c mail.c main.c prose.c table.c when.c
  ../reader/zones.c
  LIBRARIES check codec wanted
            PkgConfig::icu-i18n PkgConfig::libical PkgConfig::gmime-3.0 ${LIBCSV})
