/* Which web and mail addresses a document writes normally. One that the assistant made up could
 * carry data to whoever follows it, so it keeps the brackets that it has on the screen. One that
 * stands whole in the person's messages, typed notes or files is theirs. The files are asked
 * through the index, and never through the sources that the assistant claims. */
#ifndef TUI_TALK_DOCUMENTS_ADDRESSES_H
#define TUI_TALK_DOCUMENTS_ADDRESSES_H

#include "tui/kit/client.h"

/* Starts as { 0 }. */
struct addresses {
    struct string_list own; /* sorted */
    bool files_unchecked;
};

/* Takes every address in `text` as the person's own. */
void addresses_trust(struct addresses *addresses, const char *text, struct arena *arena);
/* Does that for the person's messages and notes, and for the conversation's attached files. */
void addresses_trust_words(struct addresses *addresses, struct client *client,
                           const Pb__Transcript *all, struct arena *arena);
/* Looks for those of `untrusted_text` in the shared files. */
void addresses_look_up(struct addresses *addresses, const char *untrusted_text,
                       struct arena *arena);
bool addresses_is_own(const struct addresses *addresses, const char *address);

/* The text as it goes into the file. Nothing may change it afterwards. */
const char *addresses_write(struct addresses *addresses, const char *text, struct arena *arena);
/* Takes the brackets out of a text that the person has corrected, to be written again. */
const char *addresses_unbracket(const char *text, struct arena *arena);
/* One mail address, such as ann@example.org, and nothing else. */
bool address_is_mailbox(const char *text);

#endif
