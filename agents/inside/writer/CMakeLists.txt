need(pangocairo libarchive libxml-2.0 libical gmime-3.0)

cell_program(writer SOURCES docx.c eml.c ics.c main.c pdf.c table.c
  LIBRARIES codec PkgConfig::pangocairo PkgConfig::libarchive PkgConfig::libxml-2.0
            PkgConfig::libical PkgConfig::gmime-3.0)
