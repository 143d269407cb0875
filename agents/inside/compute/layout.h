/* Which of a table's columns hold its dates, its payees and its amounts, and how they are written.
 */
#ifndef AGENTS_COMPUTE_LAYOUT_H
#define AGENTS_COMPUTE_LAYOUT_H

#include "agents/inside/compute/amounts.h"
#include "agents/inside/compute/grid.h"
#include "agents/inside/compute/headings.h"

enum { NO_COLUMN = -1 };

struct column {
    struct slice heading;
    const char *folded;
    enum role role;
    /* How many of the cells that were looked at are... */
    size_t filled, dates, amounts, with_cents, references, negatives, directions, currencies;
    size_t bytes;
    bool varies;
};

struct layout {
    struct column columns[GRID_COLUMNS_MAX];
    int count;
    size_t headed; /* how many cells the row of headings has */
    /* Each is a column, or NO_COLUMN. */
    int date, payee, description, category, currency, fee, balance;
    int amount;          /* where there are two, this is what was paid out... */
    int paid_in;         /* ...and this what came in */
    int direction;       /* says "debit" or "credit" of each amount */
    bool amount_guessed; /* another column could have been meant */
};

void layout_of(const struct grid *grid, struct layout *layout, struct arena *arena);
/* Whether adding up the column could mean anything. */
bool column_is_summable(const struct column *column);
bool column_is_text(const struct column *column);
/* What a cell such as "Debit", "CR" or "Haben" says. */
enum direction direction_named(struct slice cell);

#endif
