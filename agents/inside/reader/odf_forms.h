/* OpenDocument's tick boxes, radio buttons, drop-downs and fields. */
#ifndef AGENTS_READER_ODF_FORMS_H
#define AGENTS_READER_ODF_FORMS_H

#include "agents/inside/reader/package.h"

/* Controls are listed apart from the text, which places them by id. This takes <office:forms>, and
 * adds what each control shows to `controls` under its id. */
void odf_forms_add(struct package *package, const xmlNode *node, GHashTable *controls);
/* Appends what a <field:fieldmark> shows. Those come from Word's forms. */
void odf_fieldmark_write(const xmlNode *node, struct buf *out);

#endif
