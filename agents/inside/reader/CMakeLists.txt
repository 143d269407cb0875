need(icu-uc icu-i18n gumbo glib-2.0 jansson libarchive libxml-2.0 gmime-3.0 libical)

# For other programs in cells. It links no parser.
add_library(reading STATIC child.c kind.c lines.c reading.c)
target_link_libraries(reading PUBLIC codec)

cell_program(reader
  SOURCES calendar.c cells.c contacts.c csv.c docx.c encoding.c formats.c html.c html_hidden.c
          json.c mail.c main.c ocr.c ocr_words.c odf.c office.c package.c pdf.c pdf_visible.c
          xlsx.c zones.c
  LIBRARIES reading PkgConfig::icu-uc PkgConfig::icu-i18n PkgConfig::gumbo PkgConfig::glib-2.0
            PkgConfig::jansson PkgConfig::libarchive PkgConfig::libxml-2.0 PkgConfig::gmime-3.0
            PkgConfig::libical m)

unit_test(reading reading)
