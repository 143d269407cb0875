/* Word's fields. One is stored as a start, an instruction that nobody sees, a separator, the result
 * that is shown, and an end. A form's boxes and drop-downs are fields that have no stored result.
 */
#ifndef AGENTS_READER_DOCX_FIELDS_H
#define AGENTS_READER_DOCX_FIELDS_H

#include "agents/inside/reader/docx_styles.h"

/* Starts as { 0 }. */
struct fields {
    size_t open;        /* they nest */
    size_t instructing; /* the outermost that is still in its instruction, counted from 1; or 0 */
    struct buf instruction;
};

/* Takes a <w:fldChar> or a <w:instrText>, and appends what Word draws for it. */
void fields_follow(struct fields *fields, const xmlNode *node, struct buf *out);
/* For an instruction that has no result. */
void fields_draw(const char *instruction, struct buf *out);

#endif
