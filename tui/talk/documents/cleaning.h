/* Making a field of a document hold only what a screen shows, and nothing that the program which
 * opens the file would act on. Addresses come after all this: see addresses.h. */
#ifndef TUI_TALK_DOCUMENTS_CLEANING_H
#define TUI_TALK_DOCUMENTS_CLEANING_H

#include "base/arena.h"

enum field_kind {
    FIELD_TEXT,
    FIELD_SUBJECT,    /* one line, in which a mail program finds no encoded word */
    FIELD_CELL,       /* one line, in which a spreadsheet finds no formula */
    FIELD_EVENT_LINE, /* one line, in which a calendar finds no HTML */
    FIELD_EVENT_TEXT, /* likewise, in many */
};

/* Without invisible characters, and with one kind of space. Tabs and line feeds stay. */
const char *clean_characters(const char *untrusted_text, struct arena *arena);
/* That, with no space or blank line that a reader would not notice, and fit for its kind. */
const char *clean_field(const char *untrusted_text, enum field_kind kind, struct arena *arena);

#endif
