/* OpenDocument's paragraphs, lists, tables and frames, wherever they stand. */
#ifndef AGENTS_READER_ODF_TEXT_H
#define AGENTS_READER_ODF_TEXT_H

#include "agents/inside/reader/odf_styles.h"

struct odf_list {
    struct odf_list_style *style;
    struct counts *counts; /* NULL outside lists */
    long depth;
};

struct odf_text {
    struct package *package;
    struct buf *out;
    struct odf_styles styles;
    GHashTable *controls;     /* from an id to what it shows */
    GHashTable *counts_by_id; /* of the lists that another may continue */
    struct odf_list list;     /* that is being written */
    struct buf notes;         /* footnotes and comments, for the end */
    int note_count;

    /* Of the paragraph that is being written. */
    struct pen pen;
    struct look look;
    struct buf *boxes; /* text boxes, which follow it so as not to cut a sentence */
};

struct odf_text odf_text_open(struct package *package);
void odf_text_close(struct odf_text *text);
void odf_text_write(struct odf_text *text, const xmlNode *node);
/* These append to `out`: the node's children, or the node. */
void odf_text_within(struct odf_text *text, const xmlNode *node, struct buf *out);
void odf_text_into(struct odf_text *text, const xmlNode *node, struct buf *out);
bool odf_is_left_out(const struct odf_text *text, const xmlNode *node);

#endif
