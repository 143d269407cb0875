/* What kind of file is this? The content decides first; the name and the type come second. */
#ifndef AGENTS_READER_KIND_H
#define AGENTS_READER_KIND_H

#include "agents/inside/reader/reading.h"

#define UTF8_BOM "\xEF\xBB\xBF"

enum kind {
    KIND_TEXT,
    KIND_CSV,
    KIND_JSON,
    KIND_HTML,
    KIND_FLAT_OFFICE,
    KIND_MAIL,
    KIND_MAILBOX,
    KIND_APPLE_MAIL,
    KIND_SHEET_MARKUP,
    KIND_SHEET_ARCHIVE,
    KIND_CONTACTS,
    KIND_CALENDAR,
    KIND_CALDAV,
    KIND_PDF,
    KIND_IMAGE,
    KIND_ZIP,
    KIND_OLD_OFFICE,
    KIND_BARE_SHEET,
    KIND_RTF,
    KIND_OTHER,
    KIND_MISNAMED, /* text, under the name of a format that is not */
};

struct signature {
    size_t offset;
    const char *bytes;
    enum kind kind;
    const char *label;
};

/* NULL if the bytes start like no binary format that we know. */
const struct signature *kind_of_bytes(struct slice bytes);
/* `text` is the start of the file, in an encoding that agrees with ASCII, with no BOM. */
enum kind kind_of_text(struct slice text, struct reading_hints hints);
/* The kind that the name or the type claims. KIND_TEXT if they claim none. */
enum kind kind_claimed(struct reading_hints hints);
/* Banks give that name to a table in any form that Excel opens. */
bool kind_is_named_as_sheet(struct reading_hints hints);

#endif
