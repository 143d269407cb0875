/* What the screens and the commands both say, in words for people. Each is one plain line. */
#ifndef TUI_WORDS_H
#define TUI_WORDS_H

#include "schemas/codec.h"
#include "schemas/person.pb-c.h"

/* What it names is inert, unless the web side did it. */
const char *words_activity(const Pb__Activity *activity, Pb__Side side, struct arena *arena);
/* NULL for ordinary waiting. */
const char *words_progress(const Pb__Progress *progress, struct arena *arena);
const char *words_finding(const Pb__Finding *finding, struct arena *arena);
const char *words_removal(const Pb__Removal *removal, struct arena *arena);
/* Whether an error's detail quotes only the person's words and settings. Any other is made inert.
 */
bool words_detail_is_own(const struct error *err);
const char *words_detail(const struct error *err, struct arena *arena);
const char *words_gap(Pb__Gap gap);
const char *words_draft_state(Pb__Draft__State state);
/* "26 digits (86 bits)" */
const char *words_room(uint32_t bits, struct arena *arena);
/* In the person's time zone: "14 Mar 2027 19:51". */
const char *words_time(int64_t seconds, struct arena *arena);
/* "1 page", "2 pages" */
const char *counted(uint64_t count, const char *noun, struct arena *arena);

#endif
