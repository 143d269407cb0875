need(icu-i18n gumbo glib-2.0 jansson libarchive libxml-2.0 gmime-3.0 libical lept poppler-glib)

# For other programs in cells. It links no parser.
add_library(reading STATIC
  child.c kind.c lines.c mail_headers.c mailbox.c quick.c reading.c session.c)
target_link_libraries(reading PUBLIC ipc)

# From a picture to words, and from words with boxes to text.
add_library(pages STATIC
  bitmap.c drawn.c drawn_ticks.c ocr.c ocr_words.c page.c page_cells.c page_centred.c
  page_close_cells.c page_columns.c page_earlier.c page_extent.c page_gutters.c page_layers.c
  page_lines.c page_phrases.c page_pieces.c page_rows.c page_rules.c page_sides.c page_study.c
  page_write.c)
target_link_libraries(pages PUBLIC reading PkgConfig::glib-2.0 m)

cell_program(reader
  SOURCES calendar.c cells.c contacts.c csv.c docx.c formats.c html.c html_invisible.c
          json.c mail.c main.c photo.c odf.c office.c package.c pdf.c
          serve.c xlsx.c zones.c
  LIBRARIES encoding pages PkgConfig::icu-i18n PkgConfig::gumbo PkgConfig::glib-2.0
            PkgConfig::jansson PkgConfig::libarchive PkgConfig::libxml-2.0 PkgConfig::gmime-3.0
            PkgConfig::libical m)

target_sources(reader PRIVATE archive.c archive_secrets.c caldav.c contacts_labels.c epub.c
  html_marks.c html_nodes.c html_table.c html_text.c mail_words.c pasted.c sheet_markup.c)
target_link_libraries(reader PRIVATE survey)

need(libgsf-1 wv-1.0)
target_sources(reader PRIVATE
  abiword.c clauses.c compound.c controls.c docx_fields.c docx_styles.c docx_text.c number_format.c
  number_format_date.c number_format_parse.c odf_forms.c odf_sheet.c odf_styles.c odf_text.c
  embedded.c old_office.c pen.c rtf.c symbols.c xlsx_notes.c xlsx_styles.c colours.c pptx.c
  slide_lists.c)
target_link_libraries(reader PRIVATE PkgConfig::libgsf-1)

cell_program(old-word
  SOURCES compound.c old_word.c old_word_parts.c
  LIBRARIES reading PkgConfig::libgsf-1 PkgConfig::wv-1.0)

cell_program(glance SOURCES glance.c LIBRARIES ipc PkgConfig::lept m)
cell_program(flatten SOURCES flatten.c flatten_keystone.c LIBRARIES ipc PkgConfig::lept m)
need(gio-2.0)
cell_program(pdf-reader
  SOURCES pdf_annotations.c pdf_fonts.c pdf_letters.c pdf_main.c pdf_page.c pdf_scans.c
          pdf_visible.c pdf_words.c symbols.c
  LIBRARIES pages PkgConfig::poppler-glib PkgConfig::gio-2.0)

unit_test(reading reading)
unit_test(ocr_words pages)
unit_test(mailbox reading)
unit_test(session reading)
if(AIRLOCK_TESTS)
  # The reader is looked for beside the running program, and reading_test needs there to be none.
  set(folder ${PROJECT_BINARY_DIR}/unit/with_reader)
  set_target_properties(session_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ../../libexec/airlock/cell/reader ${folder}/reader SYMBOLIC)
  file(CREATE_LINK with_reader/session_test ${PROJECT_BINARY_DIR}/unit/session_test SYMBOLIC)
endif()
