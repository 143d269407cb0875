/* Spreadsheet values, written the same way for every format.
 *
 * A cell reads as the sheet shows it, but for what depends on the country where the sheet is
 * opened: a number has a decimal point and no marks between its thousands, and a whole date is
 * year-month-day. That also lets sums tell 1.200 from 1,200. */
#ifndef AGENTS_READER_CELLS_H
#define AGENTS_READER_CELLS_H

#include "base/buf.h"

enum { COLUMNS_MAX = 16384 };

void cells_sheet_heading(struct buf *out, const char *name, bool invisible);
/* A number that has no format. */
void cells_general(struct buf *out, double value);
/* A number in one of Excel's formats. For many cells, parse it once: see number_format.h. */
void cells_number(struct buf *out, double value, const char *code);
/* Appends what a sheet shows for `value`, with a minus sign where only a colour told of it, and
 * with 0 for an accountant's dash. */
void cells_signed(struct buf *out, double value, struct slice shown);
/* The same from text in any country's notation. */
void cells_number_as_shown(struct buf *out, double value, struct slice shown);
/* From ISO 8601, with as much of it as `shown` has, or all of it if that is empty. */
void cells_date_as_shown(struct buf *out, const char *iso, struct slice shown, bool for_draft);
/* "2027-03-14", with its time unless that is midnight. */
void cells_iso_date(struct buf *out, const char *iso);
/* Adds "[Comment on B2: ...]" to the line that will follow a row. Both places count from 0. */
void cells_note(struct buf *line, const char *label, size_t row, size_t column, struct slice text);

#endif
