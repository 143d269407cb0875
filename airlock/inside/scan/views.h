/* The scanned text with its disguises taken off. Each view knows where its bytes came from. */
#ifndef AIRLOCK_VIEWS_H
#define AIRLOCK_VIEWS_H

#include "airlock/inside/common/pattern.h"
#include "airlock/inside/scan/scan.h"

/* No rule reads across the end of a line, and most need digits, which most lines lack. */
struct view_line {
    struct slice text;
    size_t digits;
};

struct view {
    const char *disguise; /* empty for the text as it stands */
    struct buf text;
    struct buf origins; /* a span for each byte; none if each stands where it stood */
    struct buf lines;   /* a view_line for each that is worth a search */
};

/* Any text can be read backwards or in ROT13, so those two are only compared with known secrets. */
enum { VIEW_PLAIN, VIEW_SPELLED, VIEW_DECODED, VIEW_BACKWARDS, VIEW_ROT13, VIEW_COUNT };
enum { VIEWS_READABLE = VIEW_BACKWARDS };

/* Makes the readable views. The others are empty until they are added. */
void views_make(struct slice text, struct view views[static VIEW_COUNT]);
void views_add_unreadable(struct view views[static VIEW_COUNT]);
/* Our word lists have US spellings, but a name keeps its own in a draft, and so does all that a
 * person types. The view is empty if the text has no word in another spelling. */
void view_in_us_spelling(struct view *view, struct slice text, const struct word_table *lexicon);
void view_free(struct view *view);
void views_free(struct view views[static VIEW_COUNT]);

/* What a line must have to be searched. */
struct needs {
    size_t digits;    /* at least */
    const char *sign; /* a pattern that is quick to look for, or NULL */
};

/* Starts with its first three members. */
struct view_search {
    const struct view *view;
    const char *pattern;
    struct needs needs;
    size_t line;
    struct match match;
};
bool view_next(struct view_search *search);

/* Where a part of the view's text, which is not empty, stands in the scanned text. */
struct span view_origin(const struct view *view, struct slice part);
struct span span_joined(struct span a, struct span b);

#endif
