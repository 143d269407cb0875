/* A row of the view `usable`, for those that read the index. */
#ifndef AGENTS_INDEX_DOCUMENT_ROW_H
#define AGENTS_INDEX_DOCUMENT_ROW_H

#include "agents/inside/index/database.h"
#include "agents/inside/index/lookup.h"

#define SELECT_DOCUMENTS                                                                           \
    "SELECT id, path, root_len, title, sender, date, shape, advert, file FROM usable "

NEVER_NULL struct document *document_from_row(sqlite3_stmt *row, struct arena *arena);

#endif
