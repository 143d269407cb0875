/* The local assistant's text, made unable to use the person as a way out: no link that a terminal
 * or an editor would make live, and no picture that a phone could scan.
 *
 * Apply it last. Anything that drops characters afterwards, as rendering Markdown does, could join
 * a link together again. */
#ifndef TUI_KIT_INERT_H
#define TUI_KIT_INERT_H

#include "schemas/codec.h"
#include "schemas/person.pb-c.h"
#include "tui/kit/picture.h"

/* Does all that escape_append() does. Links become https[:]//example[.]com, and one that is not in
 * `known` is marked as able to carry data. Pictures are withheld. */
const char *inert_text(const char *untrusted_text, struct slice known, struct arena *arena);
/* With no marks: for a passage, whose links an honest agent did not make up. */
const char *inert_passage(const char *untrusted_text, struct arena *arena);
/* On one line, and with no marks: for a note, a name or an error's detail. */
const char *inert_line(const char *untrusted_text, struct arena *arena);

/* Gives what inert_text() does, for a text that comes in pieces. Starts as { known }. */
struct inert_stream {
    const struct buf *known; /* NULL for no marks */
    struct picture_filter pictures;
};
/* Appends to `out` what can be shown now, whatever comes next. */
void inert_stream_add(struct inert_stream *stream, struct slice untrusted_text, struct buf *out);
/* Appends the rest. The stream can then take another text. */
void inert_stream_end(struct inert_stream *stream, struct buf *out);

/* Only the links, for a caller that deals with controls and pictures. `known` may be NULL. */
void inert_links(struct buf *out, struct slice text, const struct buf *known);

/* The same for a whole text, with no marks: for the person's own words, or a draft's. */
const char *inert_dead_links(const char *text, struct arena *arena);

/* Appends the links in what the person typed and the web side wrote: those are known. `transcript`
 * may be NULL. */
void inert_add_known(struct buf *known, const Pb__Transcript *transcript);
/* Whether the local assistant wrote it, or an imported one. */
bool message_is_local_output(const Pb__Message *message);
/* The text of a message in a conversation that is now on `side`. In a local one no link is live,
 * whoever wrote it, since "open the third link" would be a way out too. */
const char *inert_message(const Pb__Message *message, Pb__Side side, struct slice known,
                          struct arena *arena);
/* A conversation's title, on one line, likewise. */
const char *inert_title(const Pb__Conversation *conversation, struct arena *arena);

/* Finds the next link and takes all up to its end off `rest`, to offer it to the airlock. */
bool inert_next_link(struct slice *rest, struct slice *link);

#endif
