/* From an answer and all that was put before the model, to the account that the person sees. */
#ifndef AGENTS_CHECK_GROUNDS_H
#define AGENTS_CHECK_GROUNDS_H

#include "schemas/agent.pb-c.h"
#include "schemas/codec.h"

/* The title of a command's output is this, and then the command. */
#define COMMAND_TITLE "Output of the command: "
/* Likewise for what the assistant said in another chat, and then that chat's title. */
#define EARLIER_ANSWER_TITLE "An answer in: "

struct evidence {
    Pb__Source **sources;
    size_t source_count;
    Pb__Source **standing; /* given with every question, so listed only if they hold a figure */
    size_t standing_count;
    Pb__Source **dated; /* the path and date of each document that states its own date */
    size_t dated_count;
    const char **gaps;
    size_t gap_count;
    struct buf own_words; /* what the model put into commands and files in this turn */
};

bool source_is_earlier_answer(const Pb__Source *source);
/* A file's date may be only when it was last saved or copied, and that bears out nothing. */
bool evidence_has_own_date(const struct evidence *evidence, const Pb__Source *source);
bool evidence_has(const struct evidence *evidence, const Pb__Source *source);
/* The result borrows from all three, and is within the warden's limits. */
NEVER_NULL Pb__Grounds *grounds_of(const struct evidence *evidence, const Pb__Task *task,
                                   const char *answer, struct arena *arena);

#endif
