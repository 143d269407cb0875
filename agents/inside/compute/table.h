/* A table's rows as entries that can be added up. */
#ifndef AGENTS_COMPUTE_TABLE_H
#define AGENTS_COMPUTE_TABLE_H

#include "agents/inside/compute/days.h"
#include "agents/inside/compute/layout.h"
#include "agents/inside/compute/subject.h"

enum entry_state {
    ENTRY_READ,
    ENTRY_UNREAD, /* its amount could not be read */
    ENTRY_VOID,   /* declined or cancelled: no money moved */
};

struct entry {
    struct item item; /* its words are those of all its text cells */
    struct table *table;
    struct grid_row row;
    enum entry_state state;
    int day;       /* or NO_DAY */
    int64_t value; /* where the table is `directed`, above zero for money that went out */
    const char *currency;
    bool has_fee;     /* in a column of its own, and not in `value` */
    bool way_unknown; /* nothing shows whether it came in or went out, so that is a guess */
};

struct table {
    const char *path;
    const char *name;  /* for a person: the file's name, and the sheet's */
    const char *about; /* its path, sheet and title, folded */
    const struct grid *grid;
    struct layout layout;
    bool is_money;
    bool directed;  /* it tells money out from money in */
    bool gave_rows; /* to the result that is being worked out */
    int decimals;
    struct period covers; /* `first` is NO_DAY if no row has a date */
    const char *caveats;  /* what had to be assumed, a line for each */
    size_t number;        /* its place in the ledger */
    struct entry *entries;
    size_t count;
};

/* Finds the columns. The rows are not read yet. */
NEVER_NULL struct table *table_open(const char *path, const struct grid *grid, struct arena *arena);
/* Reads the rows, but not those that are totals or balances. With NO_COLUMN, the values are the
 * table's money. */
void table_read(struct table *table, int column, struct arena *arena);
bool table_has_chosen(const struct table *table);

#endif
