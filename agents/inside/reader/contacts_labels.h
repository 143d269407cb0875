/* What a vCard's properties are called in plain words. Each maker has added its own. */
#ifndef AGENTS_READER_CONTACTS_LABELS_H
#define AGENTS_READER_CONTACTS_LABELS_H

#include "base/buf.h"

/* Appends the label for a property's name. False for what no address book shows. */
bool contacts_label(struct buf *out, struct slice name);
bool contacts_is_date(struct slice name);
/* Whether a TYPE says something to a person, as "work" does, and "pref" does not. */
bool contacts_is_use(struct slice type);
/* Android's name for a kind of event or relation, or "". */
const char *contacts_android_label(bool is_event, long kind);

#endif
