/* What an answer rests on, in words for people. The screens, the commands and the exports all say
 * it alike. It is the agent's own account, so it says "found in", and never "true". */
#ifndef TUI_TALK_GROUNDS_H
#define TUI_TALK_GROUNDS_H

#include "schemas/codec.h"

struct note {
    enum note_kind {
        NOTE_NOT_FOUND, /* figures that no source holds */
        NOTE_RESULT,    /* of a sum, a count or a range of dates */
        NOTE_ROW,       /* one that went into that result */
        NOTE_SOURCE,
        NOTE_GAP,
        NOTE_WEB_QUESTION, /* that Local would like to ask */
    } kind;
    const char *text; /* one line */
};

struct notes {
    struct note **items;
    size_t count;
};

enum { COMPUTED_ROWS_SHOWN = 12 };

/* The few lines that stand under an answer; none if it has no grounds. They are inert, unless the
 * conversation's `side` is the web. */
struct notes grounds_notes(const Pb__Message *answer, Pb__Side side, struct arena *arena);
/* The same with fewer rows under each computed result, for a small window. */
struct notes grounds_notes_with_rows(const Pb__Message *answer, Pb__Side side, size_t most_rows,
                                     struct arena *arena);
/* The advice to get an embedder comes with every answer, and a person needs it once in a chat. */
bool grounds_give_advice(const Pb__Message *message);
void notes_drop_advice(struct notes *notes);
/* The line that names every unsupported figure, inert likewise; NULL if there are none. */
const char *grounds_not_found(const Pb__Message *answer, Pb__Side side, struct arena *arena);

/* Computed results, then sources that hold a figure, then the rest; older versions after newer. */
const Pb__Source **grounds_in_order(const Pb__Grounds *grounds, struct arena *arena);
/* "policy.pdf (10 Feb 2026, older version)". Not yet inert. */
const char *source_label(const Pb__Source *source, const Pb__Message *answer, struct arena *arena);
/* A sentence of ours for a source that has no text; NULL for one that has. */
const char *source_why_no_text(const Pb__Source *source);
/* "£185; 3 May", or "". Not yet inert. */
const char *source_figures(const Pb__Source *source, struct arena *arena);

#endif
