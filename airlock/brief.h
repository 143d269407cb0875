/* The details of a brief. Each value has one spelling, and no other is accepted.
 *
 *   TASK      plan a trip               one of brief_tasks
 *   PLACE     new york                  one to three words in lower case
 *   COUNT     2 adults                  1 to 99, and one of brief_counted
 *   MONEY     budget 180 USD a night    one of brief_purposes, a number of two significant digits,
 *                                       one of brief_currencies, and perhaps one of brief_periods
 *   DATES     2027-05-16 to 2027-05-23  or one day; it starts in 2000 to 2063, and lasts 366 days
 *                                       more at most
 *   QUANTITY  6.875 %                   a number of four significant digits, perhaps with a minus,
 *                                       and one of brief_units
 *   CODE      E24                       up to 12 capitals, digits and inner hyphens
 *   KEYWORD   heat pump                 like a place, but it may have four digits
 *   NOTE      Car: 2019 Subaru Outback  one line of prose, of up to BRIEF_NOTE_BYTES
 *
 * A number is 0, or from 0.0001 to below a billion, with no separators and no needless zeros. */
#ifndef AIRLOCK_BRIEF_H
#define AIRLOCK_BRIEF_H

#include "airlock/meter.h"
#include "schemas/airlock.pb-c.h"

enum { BRIEF_KINDS = PB__DETAIL__KIND__NOTE + 1, BRIEF_DETAILS_MAX = 32 };
enum { BRIEF_PHRASE_WORDS = 3, BRIEF_NOTE_BYTES = 400 };
enum { BRIEF_MONEY_DIGITS = 2, BRIEF_QUANTITY_DIGITS = 4 };

/* Lists with commas between their entries. */
extern const char brief_tasks[], brief_counted[], brief_purposes[], brief_currencies[],
    brief_periods[], brief_units[];

struct brief_kind {
    const char *key; /* in the assistant's JSON */
    size_t most;     /* that the assistant may pick; any more are held back */
    /* Takes a value off `rest`, adds its cost and writes its line. False if it is misspelled. */
    bool (*read)(const struct meter *meter, struct slice *rest, uint64_t *cost, struct buf *line);
    const char *list_label; /* if its values share one line */
};
extern const struct brief_kind brief_kinds[BRIEF_KINDS];

/* Checks a detail, adds to `cost` and appends to `line`. The costs of one kind are a complete code.
 */
MUST_CHECK bool brief_read(const struct meter *meter, const Pb__Detail *untrusted_detail,
                           uint64_t *cost, struct buf *line);

#endif
