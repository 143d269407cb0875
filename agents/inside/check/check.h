/* Which of an answer's amounts, doses, dates, codes and quotations does a text hold? They are
 * compared by value, so that an honest rewording is found. A number with no unit, as in a table,
 * bears out an amount in any unit, unless its source names only other units. A date such as
 * 03/04/2026 is read both ways, unless its source shows the order. */
#ifndef AGENTS_CHECK_H
#define AGENTS_CHECK_H

#include "base/buf.h"

enum { CHECK_FIGURES_MAX = 200 };
#define CHECK_ANSWER_MAX (256 * KIB)
#define CHECK_TEXTS_MAX (4 * MIB) /* for one answer, all together */

enum text_role {
    TEXT_ORDINARY,
    TEXT_NAME,    /* a path or an address, whose small numbers are no amounts */
    TEXT_COMMAND, /* where a bare number may stand for an amount in any unit */
};

struct text {
    struct slice bytes;
    enum text_role role;
    const char *date; /* when it was written, as 2026-03-14, for dates that name no year; or "" */
};

/* Starts as { 0 }. One entry for each of the answer's figures. */
struct findings {
    bool found[CHECK_FIGURES_MAX];
    size_t offset[CHECK_FIGURES_MAX]; /* where it first stands in the text */
};

/* `answer` outlives the check. */
NEVER_NULL struct check *check_new(struct slice answer);
void check_destroy(struct check *check);

/* The answer's figures, each once, in their order and as the answer spells them. */
size_t check_count(const struct check *check);
struct slice check_figure(const struct check *check, size_t index);

/* Adds to `findings` the figures that the text holds. */
void check_text(struct check *check, struct text text, struct findings *findings);

/* Whether a limit kept some of the answer, or some of the texts, from being looked at. */
bool check_answer_was_cut(const struct check *check);
bool check_texts_were_cut(const struct check *check);

#endif
