/* Microsoft's paragraphs, runs, tables and drawings. Their elements have the same names in Word, on
 * slides, and in the shapes that lie on a sheet. */
#ifndef AGENTS_READER_DOCX_TEXT_H
#define AGENTS_READER_DOCX_TEXT_H

#include "agents/inside/reader/clauses.h"
#include "agents/inside/reader/docx_fields.h"

struct word_text {
    struct package *package;
    struct buf *out;
    struct word_styles styles;
    struct relations relations; /* of the part that is being written */
    GPtrArray *margins;         /* the paths of the headers and footers in use */
    GHashTable *notes;          /* from "footnote2" to its number in the text; 0 for a comment */
    int note_count;
    struct counts slide_counts;
    bool even_pages_differ;

    /* Of the paragraph that is being written. */
    struct pen pen;
    struct look look;
    struct fields fields;
    struct buf *boxes; /* text boxes, which follow it so as not to cut a sentence */
};

struct word_text word_text_open(struct package *package, struct buf *out);
void word_text_close(struct word_text *text);
/* Walks a part with its own relations. The visitor is given `text`. */
void word_text_walk(struct word_text *text, const char *path, const char *whole,
                    xml_visitor *visit);
void word_text_write(struct word_text *text, const xmlNode *node);
/* The caller frees the result. */
struct buf word_text_within(struct word_text *text, const xmlNode *node);

#endif
