/* What a record means, in words. What the local assistant wrote is made inert; the rest is
 * anyone's text, and not yet escaped. */
#ifndef TUI_ADMIN_AUDIT_ENTRY_H
#define TUI_ADMIN_AUDIT_ENTRY_H

#include "schemas/record_kinds.h"
#include "tui/admin/audit/log.h"
#include "tui/kit/phrases.h"

/* Those of `kinds` (NULL for all) that go in `direction`, as a filter takes them. */
const char *kinds_going(const char *direction, const char *kinds, struct arena *arena);

/* The whole of what it was about: a message, an address, a reason. */
const char *entry_subject(const Pb__AuditRecord *record, struct arena *arena);
/* The same for a screen, where the reasons that a message was stopped are words, each said once. */
const char *entry_subject_in_words(const Pb__AuditRecord *record, struct arena *arena);
/* The conversation's title, or its id once it is forgotten. */
const char *entry_title(sqlite3 *log, const Pb__AuditRecord *record, struct arena *arena);
/* What the web assistant wrote in answer to the message of this record; "" if that is not kept. */
const char *entry_web_answer(sqlite3 *log, const Pb__AuditRecord *record, struct arena *arena);
/* Its own fields, with `facts` and `content` parsed. */
json_t *entry_as_json(const Pb__AuditRecord *record);

/* A private field of a record's content, made inert. `content` is NULL once it is forgotten. */
const char *entry_private(const json_t *content, const char *name, struct arena *arena);

#define ENTRY_ABOUT "About"
/* A record opened: what was there before, what came of it, and what the web side then did. */
struct entry_story {
    struct {
        const char *label, *text; /* both NULL if there is no such part */
    } before, after, more;        /* the last is the web's answer, or a synced file's text */
    bool has_picks;               /* `before` is a brief's JSON: see picks.h */
    const char *request;          /* a line to show above `before`; or NULL */
    const char *passed_picks;     /* in words, for a program that may not parse it; or NULL */
    const char **notes;
    size_t note_count;
    const char *digest_note; /* of use only for checking something; or NULL */
    struct log_page then;    /* the web requests of the turn that it began */
};
MUST_CHECK bool entry_open(sqlite3 *log, const Pb__AuditRecord *record, struct entry_story *out,
                           struct arena *arena, struct error *err);
/* The story's `before` as `untrusted_text` words it, below the request that it was made for. */
const char *entry_below_request(const struct entry_story *story, const char *untrusted_text,
                                struct arena *arena);

#endif
