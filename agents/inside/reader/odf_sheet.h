/* OpenDocument's spreadsheets, row by row. */
#ifndef AGENTS_READER_ODF_SHEET_H
#define AGENTS_READER_ODF_SHEET_H

#include "agents/inside/reader/cells.h"
#include "agents/inside/reader/odf_text.h"

/* Starts as { 0 }. */
struct odf_sheet {
    bool skipped;
    size_t rows, column_count;
    struct {
        bool invisible;
        const char *cell_style;
    } columns[COLUMNS_MAX];
};

#define ODF_SHEET_WHOLE "table-row shapes forms"
/* Takes each element of a spreadsheet in turn, and those above whole. */
void odf_sheet_visit(struct odf_sheet *sheet, struct odf_text *text, const xmlNode *node);

#endif
