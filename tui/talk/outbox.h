/* Saving and exporting. Inert text, or a document that was rebuilt from its fields, goes to a new
 * file that is recorded beforehand. */
#ifndef TUI_TALK_OUTBOX_H
#define TUI_TALK_OUTBOX_H

#include "tui/kit/consent.h"
#include "tui/talk/documents/proposal.h"

/* Who is asked if the outbox looks synced to a cloud: one of the two. */
struct asker {
    struct app *app;
    const struct invocation *call;
};

/* The caller fills in `asker`. */
struct saved {
    struct asker asker;
    const char *path;
    const char *warning;       /* NULL, or that the folder looks synced to a cloud */
    const Pb__Message *answer; /* that was saved; NULL for a file or a whole chat */
};

/* Saves the conversation's last answer; or with a `file`, that text file of its scratch folder. */
MUST_CHECK bool outbox_save(struct client *client, const char *conversation, const char *file,
                            struct saved *out, struct arena *arena, struct error *err);
/* That answer or file, as the assistant wrote it. `*answer` is set unless there is a `file`. */
MUST_CHECK const char *outbox_text(const Pb__Transcript *all, const char *file,
                                   const Pb__Message **answer, struct arena *arena,
                                   struct error *err);
/* Once the person has been shown its fields. */
MUST_CHECK bool outbox_save_document(const struct proposal *proposal, struct saved *out,
                                     struct error *err);
/* The names of the files that the assistant has made in the conversation. */
struct string_list outbox_offers(const char *conversation, struct arena *arena);

enum export_format { EXPORT_MARKDOWN, EXPORT_JSON };
/* Gives the whole conversation as text. With `out` it is saved to the outbox too. */
MUST_CHECK const char *outbox_export(struct client *client, const char *conversation,
                                     enum export_format format, struct saved *out,
                                     struct arena *arena, struct error *err);

#endif
