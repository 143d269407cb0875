/* The pieces of old-word that turn one of libwv's structures into XML. */
#ifndef AGENTS_READER_OLD_WORD_PARTS_H
#define AGENTS_READER_OLD_WORD_PARTS_H

#include <glib.h>
#include <wv.h>

#include "base/buf.h"

void put_xml_text(struct buf *out, struct slice text);
/* One of the sixteen colours that DOC files number, as "FF0000", or else "auto". */
const char *old_colour(unsigned number);
void put_shading(struct buf *out, SHD shading);
void put_numbering(struct buf *out, const wvParseStruct *parser);

/* These read what a character points to in the file's data stream, which may be empty. The first
 * appends the text that a form's field shows, and the second a run. */
void put_form_field(struct buf *text, struct slice data, uint32_t at);
void put_picture(struct buf *out, struct slice data, uint32_t at);

/* A DOC file has no columns, only each cell's edges. So a table is kept until its last row is
 * known. Starts as { 0 }. */
struct old_table {
    GPtrArray *rows;
    GPtrArray *cells; /* of the row that is not yet ended */
    struct buf cell;  /* the paragraphs of the cell that is not */
};
void table_end_cell(struct old_table *table);
void table_end_row(struct old_table *table, const TAP *row);
/* Appends the table, if it holds anything, and empties it. */
void table_end(struct old_table *table, struct buf *out);

#endif
