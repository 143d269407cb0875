/* What lies on a sheet above its cells: notes, comments, pictures, charts, shapes and tick boxes.
 */
#ifndef AGENTS_READER_XLSX_NOTES_H
#define AGENTS_READER_XLSX_NOTES_H

#include "agents/inside/reader/package.h"

struct sheet_note {
    size_t row, column; /* from 0 */
    const char *label, *text;
};

/* Gives the `struct sheet_note`s of the sheet at `path`, by row. The caller frees the array. */
GArray *sheet_notes_read(struct package *package, const char *path);

#endif
