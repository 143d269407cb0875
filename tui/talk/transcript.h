/* The messages of the open conversation, and the part of them that is in sight. Messages are
 * fetched and laid out only as they are scrolled to. Starts as { client }. */
#ifndef TUI_TALK_TRANSCRIPT_H
#define TUI_TALK_TRANSCRIPT_H

#include "tui/kit/view.h"

/* Rows `first` to just before `end`. */
struct row_span {
    int first, end;
};

struct entry {
    const Pb__Message *message;
    struct arena arena; /* holds the rows */
    struct rows rows;
    struct row_span answer; /* the rows of its text, if notes follow that; else empty */
    int width;              /* that they were made for */
};

struct transcript {
    struct client *client;
    struct arena arena;
    Pb__Conversation *conversation; /* NULL until the first message is sent */
    struct entry *entries;          /* oldest first; the last is `live` */
    size_t count;
    bool has_older;
    struct buf known_links;
    Pb__Message live; /* the answer that is arriving, or else why the last one failed */
    struct buf live_text;
    /* While a new answer is on its way to take their place, messages from this id on are hidden. */
    uint64_t replaced_from;
    const char *new_question; /* the changed message that it answers, or NULL */
    struct area area;         /* as last drawn */
    bool scrolled;            /* else the end stays in sight */
    bool notes_wanted; /* the person scrolled to the end, so the answer may go out of sight */
    bool notes_below;  /* the end is out of sight, to keep the last answer in it */
    size_t top_entry;
    int top_row;
};

void transcript_clear(struct transcript *transcript);
/* Fetches what is new in the conversation, and drops the live answer. */
MUST_CHECK bool transcript_refresh(struct transcript *transcript, const char *id,
                                   struct error *err);
/* Sets those two fields. With 0 and NULL, all is shown again. */
void transcript_replace(struct transcript *transcript, uint64_t from, const char *new_question);
/* The last one that is stored, or NULL. */
const Pb__Message *transcript_last_message(const struct transcript *transcript);
void transcript_hear(struct transcript *transcript, const Pb__Reply *event);
void transcript_scroll(struct transcript *transcript, int rows);
void transcript_scroll_to_end(struct transcript *transcript);
bool transcript_has_more_below(const struct transcript *transcript);
void transcript_draw(struct transcript *transcript, struct area area);

/* In message_rows.c. */
const char *side_style(Pb__Side side);
struct rows message_rows(const struct transcript *transcript, size_t index, int width,
                         struct row_span *answer, struct arena *arena);

#endif
