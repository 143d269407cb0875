/* One writer for each format. The same fields always give the same bytes: no file tells when, where
 * or with what it was made. */
#ifndef AGENTS_WRITER_H
#define AGENTS_WRITER_H

#include "base/buf.h"
#include "schemas/document.pb-c.h"

struct writing {
    const Pb__Document *document;
    const char *text; /* all of its fields, one to a line */
    struct buf file;
    const char *missing_font; /* the package's name, if that is why it failed */
};

/* A page in points, with a margin of an inch. */
struct paper {
    int width, height;
};
enum { MARGIN_POINTS = 72, TEXT_POINTS = 11, HEADING_POINTS = 13, INDENT_POINTS = 22 };
struct paper paper_of(const Pb__Document *document);

/* The most cells in any row of the table that starts at that block. */
size_t table_columns(const Pb__Document *document, size_t first);
/* Whether there is such a block, and it is of that kind. */
bool block_is(const Pb__Document *document, size_t index, Pb__Block__Kind kind);
/* "" for one that it lacks. */
const char *block_text(const Pb__Block *block, size_t index);

MUST_CHECK bool write_pdf(struct writing *writing);
MUST_CHECK bool write_docx(struct writing *writing);
MUST_CHECK bool write_csv(struct writing *writing);
MUST_CHECK bool write_ics(struct writing *writing);
MUST_CHECK bool write_eml(struct writing *writing);

#endif
