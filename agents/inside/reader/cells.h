/* Spreadsheet values, written the same way for XLSX and ODS. */
#ifndef AGENTS_READER_CELLS_H
#define AGENTS_READER_CELLS_H

#include "base/buf.h"

enum { COLUMNS_MAX = 16384 };

void cells_sheet_heading(struct buf *out, const char *name, bool invisible);
/* `look` is the cell's format or its displayed text. It adds a percent or currency sign. */
void cells_number(struct buf *out, double value, const char *look);
/* "2027-03-14", or "2027-03-14 09:30" unless it is midnight. */
void cells_date(struct buf *out, int64_t seconds_since_1970);
/* The same from ISO 8601. What cannot be parsed is written as it is. */
void cells_iso_date(struct buf *out, const char *text);
/* "09:30", or "36:00:15". */
void cells_duration(struct buf *out, int64_t seconds);

#endif
