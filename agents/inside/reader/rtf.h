/* AbiWord reads RTF's letters, code pages, looks and tables for us. But it drops clause numbers,
 * tick boxes, the results of fields and embedded objects without a word, shows deleted text as
 * current, and moves merged cells. So those are first rewritten as ordinary text. */
#ifndef AGENTS_READER_RTF_H
#define AGENTS_READER_RTF_H

#include "base/buf.h"

/* Appends the same document in plainer RTF. False if it is cut off, or nested too deeply. */
bool rtf_make_plainer(struct slice rtf, bool for_draft, struct buf *out);

#endif
