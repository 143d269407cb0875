/* Arithmetic that is not left to the model: sums over rows, and periods of calendars and mail.
 *
 * Refunds are taken off. Balances, totals and declined payments are never added, and a row that two
 * exports share counts once. Of PDFs and scans only statements are used, whose tables have headings
 * for a date and an amount. Mail is counted by its sender and subject.
 *
 * "In March" is the last March for spending and mail, and the coming one for calendars. Weeks start
 * on Monday, a date in a question is read day first, and "next" and "last" look three years each
 * way. Seasons, tax years, times of day and "the first week of March" are not worked out. */
#ifndef AGENTS_COMPUTE_H
#define AGENTS_COMPUTE_H

#include "agents/inside/index/lookup.h"
#include "schemas/agent.pb-c.h"

/* Each source's text starts with the result as one sentence. Then come caveats, one a line, a blank
 * line, and the rows, events or messages, one a line. */
struct computed {
    Pb__Source **items;
    size_t count;
};

/* What code can work out for `question`, which is the last message of the task. For most questions
 * that is nothing, and no file is read. It may ask the model one short question of its own, so call
 * it before the request for the answer. `ranked` is what a search for the question found. */
struct computed compute_for(const Pb__Task *task, const char *question, struct passages ranked,
                            struct arena *arena);

#endif
