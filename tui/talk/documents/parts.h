/* A proposal as the person sees and corrects it. The chat and the command both use this, so what
 * they show is all that a document holds. */
#ifndef TUI_TALK_DOCUMENTS_PARTS_H
#define TUI_TALK_DOCUMENTS_PARTS_H

#include "tui/talk/documents/proposal.h"

#define NOTHING_SENT "Nothing was sent."

enum part_kind {
    PART_TITLE,
    PART_START,
    PART_END,
    PART_PLACE,
    PART_DESCRIPTION,
    PART_TO,
    PART_SUBJECT,
    PART_BODY,
    PART_TEXT, /* all of a letter */
    PART_ROWS, /* all of a table, which cannot be corrected */
};

struct part {
    enum part_kind kind;
    const char *name;  /* "start", for --set and for JSON */
    const char *label; /* "Start" */
    const char *value; /* as the writer gets it */
    const char *shown; /* with no live link, since this is a local chat; a time is in words */
    Pb__CalendarEntry *event;
};

struct parts {
    struct part *items;
    size_t count;
};

struct parts parts_of(const struct proposal *proposal);
/* What the person is given to correct. */
const char *part_to_correct(const struct proposal *proposal, const struct part *part);
/* Takes what the person typed. After a failure, nothing has changed. */
MUST_CHECK bool part_correct(struct proposal *proposal, const struct part *part, const char *typed,
                             struct error *err);
/* What seems wrong with it, and what else they should know before they save it, as inert lines. */
struct string_list parts_warnings(const struct proposal *proposal);
struct string_list parts_remarks(const struct proposal *proposal);
/* What a saved file of that format has not done, and what to do with it. */
const char *format_next_step(Pb__Document__Format format);

#endif
