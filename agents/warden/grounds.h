/* What an agent says that its answer rests on. */
#ifndef AGENTS_WARDEN_GROUNDS_H
#define AGENTS_WARDEN_GROUNDS_H

#include "schemas/codec.h"

/* A new message that is within our limits. If anything was cut, its last gap says so. */
NEVER_NULL Pb__Grounds *grounds_rebuild(const Pb__Grounds *untrusted, struct arena *arena);
/* Likewise for a page that the web side read. Its text is cut at 256 KiB. */
NEVER_NULL Pb__Source *page_rebuild(const Pb__Source *untrusted, struct arena *arena);

#endif
