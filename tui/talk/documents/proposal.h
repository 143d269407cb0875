/* An answer or a scratch file as the fields of a document, for the person to check and correct. The
 * writer gets these fields, and never the assistant's own file. */
#ifndef TUI_TALK_DOCUMENTS_PROPOSAL_H
#define TUI_TALK_DOCUMENTS_PROPOSAL_H

#include "schemas/document.pb-c.h"
#include "tui/talk/documents/recipients.h"

#define DOCUMENT_WARNING "Once you send or share it, it carries whatever the assistant wrote in it."

struct proposal {
    struct arena *arena;
    const char *conversation;
    const char *name;          /* for the file, if its fields suggest none */
    const Pb__Message *answer; /* that it was made from; NULL for a file */
    Pb__Document *document;
    const char *markdown;        /* of a letter, to be corrected; else NULL */
    struct string_list left_out; /* what the assistant said to the person around it */
    struct addresses addresses;
    const char *date_remark;      /* inert, if that letter is not dated today; else NULL */
    struct recipients recipients; /* to offer */
    struct string_list remarks;   /* inert */
};

/* From the last answer; or with a `file`, from that one of the conversation's scratch folder. The
 * caller fills in `arena` and `conversation`. */
MUST_CHECK bool proposal_make(struct proposal *proposal, struct client *client, const char *file,
                              Pb__Document__Format format, struct error *err);
/* Fails if it cannot be saved as it stands. */
MUST_CHECK bool proposal_check(const struct proposal *proposal, struct error *err);

/* settling.c. The first cleans each field and writes its addresses, and follows every change. */
void proposal_settle(struct proposal *proposal);
MUST_CHECK bool proposal_has_no_picture(const struct proposal *proposal, struct error *err);

/* For the person's corrections. */
void proposal_set_letter(struct proposal *proposal, const char *untrusted_markdown);
Pb__FoundFields *proposal_find_fields(Pb__Document__Format format, const char *untrusted_text,
                                      struct arena *arena, struct error *err);

#endif
