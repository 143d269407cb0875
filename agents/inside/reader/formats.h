/* One function for each format, from bytes to text.
 *
 * Besides those in docs/files.md, these are known to be misread with no note:
 * - Scans: a bent page is not evened out.
 * - PDFs: two lists side by side can read as a table. A stroke through a lone 4, or through light
 *   print on a dark ground, is missed. White or covered text is read too.
 * - Office files: conditional formatting and a sheet's printed headers are not read. A table within
 *   a table of a DOC loses its columns. In XLS, TODAY() gives the day of reading, and a Japanese
 *   date may be a number.
 * - Pages and mail: a frame, or a picture that is kept elsewhere.
 * - Calendars: a change to "this and all later events" moves only the one date.
 *
 * A draft may keep text in a colour close to its background, white text on a slide or on a page
 * with coloured parts, text behind a photo, and a PDF's words for screen readers.
 *
 * A spreadsheet's formula gives the value that was saved with it, and sums use the figures as the
 * sheet shows them. */
#ifndef AGENTS_READER_FORMATS_H
#define AGENTS_READER_FORMATS_H

#include "agents/inside/reader/kind.h"
#include "agents/inside/reader/lines.h"
#include "agents/inside/reader/reading.h"

struct source {
    struct slice bytes; /* as saved, for binary formats and mail; else decoded to UTF-8 */
    struct reading_hints hints;
    bool visible;            /* only what a person would see on opening the file */
    int depth;               /* how many messages this is attached within */
    struct related *related; /* the pictures that came with a message's body, or NULL */
};

enum { HEADER_MAX = 500 };

struct result {
    struct buf text;
    Pb__Reading__Problem problem;
    const char *detail; /* our own words, as a literal */
    Pb__Reading__Shape shape;
    /* Of a single message. */
    int64_t date;
    char sender[HEADER_MAX + 1], subject[HEADER_MAX + 1];
};

static inline bool set_problem(struct result *result, Pb__Reading__Problem problem,
                               const char *detail)
{
    result->problem = problem;
    result->detail = detail;
    return false;
}

/* This is false, for `return give_up(result, DAMAGED, "why")`. */
#define give_up(result, why, words) set_problem(result, PB__READING__PROBLEM__##why, words)

/* False, with the problem set, once the text has passed its limit. */
bool result_fits(struct result *result);
/* For children: they are stopped early enough to report what was read. */
int seconds_left(void);

/* Appends a line that says why a part of a file was not read. */
void note_unread(struct buf *out, const struct result *result);
/* Appends what the picture at `address` says, if it is one of those that came with the message. */
void mail_write_related(struct related *related, const char *address, struct buf *out);

/* Finds the kind, and gives tidy UTF-8 or a problem. `result` starts as { 0 }. */
bool read_any(const struct source *source, struct result *result);

/* The same for a whole file, as against an attachment. It heeds the hint `no_ocr`. */
bool read_file(const struct source *source, struct result *result);

/* Appends the text of what is known to be of a kind that has a reader, or gives up. */
bool read_as(enum kind kind, const struct source *source, struct result *result);

/* Each appends to the result's text, or gives up. */
bool read_apple_mail(const struct source *source, struct result *result);
bool read_bare_sheet(const struct source *source, struct result *result);
bool read_caldav(const struct source *source, struct result *result);
bool read_calendar(const struct source *source, struct result *result);
bool read_contacts(const struct source *source, struct result *result);
bool read_csv(const struct source *source, struct result *result);
bool read_epub(const struct source *source, struct result *result);
bool read_flat_office(const struct source *source, struct result *result);
bool read_html(const struct source *source, struct result *result);
bool read_html_chapter(const struct source *source, const char *styles, struct result *result);
bool read_image(const struct source *source, struct result *result);
bool read_json(const struct source *source, struct result *result);
bool read_sheet_archive(const struct source *source, struct result *result);
bool read_sheet_markup(const struct source *source, struct result *result);
bool read_zip(const struct source *source, struct result *result);
bool read_mail(const struct source *source, struct result *result);
bool read_mailbox(const struct source *source, struct result *result);
bool read_office(const struct source *source, struct result *result);
bool read_old_office(const struct source *source, struct result *result);
bool read_pdf(const struct source *source, struct result *result);
bool read_rtf(const struct source *source, struct result *result);

#endif
