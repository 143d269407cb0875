/* The rows of all the household's tables that a query could be about. */
#ifndef AGENTS_COMPUTE_LEDGER_H
#define AGENTS_COMPUTE_LEDGER_H

#include "agents/inside/compute/table.h"

struct ledger {
    struct table **tables;
    size_t count;
    struct items items;         /* of every table's entries */
    const char *measure;        /* the heading of the column that was read; NULL for money */
    const char *whole;          /* the words that named whole tables, and not rows; or NULL */
    size_t papers_left_out;     /* whose headings were not understood */
    const char *paper_left_out; /* the path of one of them */
    struct buf caveats;         /* a line for each; the owner frees it */
};

struct entries {
    struct entry **items;
    size_t count;
};

void ledger_add(struct ledger *ledger, const char *path, const char *text, struct arena *arena);
void ledger_add_grids(struct ledger *ledger, const char *path, struct grids grids,
                      struct arena *arena);
/* Reads the rows. Terms that name a column or an account narrow the ledger, and leave the query. */
void ledger_read(struct ledger *ledger, struct query *query, struct arena *arena);
/* Terms that no row has, but that name a file or a sheet, narrow it and leave the query too. */
void ledger_narrow(struct ledger *ledger, struct query *query, struct arena *arena);
/* The chosen entries, oldest first. One that is in two exports of an account is there once. */
struct entries ledger_chosen(struct ledger *ledger, struct periods periods, struct buf *caveats,
                             struct arena *arena);

#endif
