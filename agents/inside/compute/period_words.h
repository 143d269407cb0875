/* The words that periods are made of, in each language: numbers, units, months, "last" and "next".
 * period_forms.c knows the orders in which they come. */
#ifndef AGENTS_COMPUTE_PERIOD_WORDS_H
#define AGENTS_COMPUTE_PERIOD_WORDS_H

#include "agents/inside/compute/periods.h"

enum unit { DAYS, WEEKS, WEEKENDS, FORTNIGHTS, MONTHS, QUARTERS, HALVES, YEARS, NO_UNIT };

/* Lists of phrases, parted by "|". */
extern const char *const period_units[NO_UNIT];
extern const char period_last_words[];
extern const char period_to_words[];
extern const char period_and_words[];
extern const char period_articles[];

/* One period, as it was found. */
struct found {
    struct period period;
    size_t from, until; /* its words */
    bool year_guessed;
};

/* A place in a question. To look ahead without moving, read from a copy. */
struct reader {
    const struct wording *wording;
    struct viewpoint view;
    size_t at;
    struct found found;
};

const char *next_word(const struct reader *reader);

/* Each of these moves past what it finds. If that does not come next, it gives false, 0 or NO_UNIT.
 */
bool skip_phrase(struct reader *reader, const char *phrases);
/* The place in `list` of the longest phrase that comes next, or `count`. */
size_t skip_one_of(struct reader *reader, const char *const *list, size_t count);
enum unit skip_unit(struct reader *reader);
/* A number from `low` to `high` in digits, perhaps with an ending as in "3rd". */
int skip_digits(struct reader *reader, int low, int high);
int skip_day_of_month(struct reader *reader);
int skip_year_in_digits(struct reader *reader);
/* How many days, weeks or the like, in words or in digits. */
int skip_count(struct reader *reader);
/* Sets `*shift` to -1 for "last", 1 for "next" and 0 for "this". */
bool skip_shift(struct reader *reader, int *shift);
/* "last year" or "l'année dernière". */
enum unit skip_shifted_unit(struct reader *reader, int *shift);
/* The year after a month or a quarter: "2025", "of 2025", "last year". */
int skip_year(struct reader *reader);
/* From 1 to 12. `beside_number` settles a doubt, as in "3 may". */
int skip_month(struct reader *reader, bool beside_number);

#endif
