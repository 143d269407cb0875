/* What the screens and the commands both say, in words for people. Each is one plain line. */
#ifndef TUI_KIT_PHRASES_H
#define TUI_KIT_PHRASES_H

#include "schemas/codec.h"
#include "schemas/person.pb-c.h"

/* What a draft has for a file's name when its text came from no file. */
#define FROM_TYPING "what you typed"
#define FROM_LINK "a link"

/* An agent's text on one line. It is inert, unless `side` is the web. */
const char *phrase_agent_line(const char *untrusted_text, Pb__Side side, struct arena *arena);
/* On one line, with an ellipsis if it was cut. Cutting can make a link, so make it inert after. */
const char *phrase_shortened(const char *text, size_t most_characters, struct arena *arena);

/* A step in plain words, with short names. What it names is inert, unless the web side did it. */
const char *phrase_activity(const Pb__Activity *activity, Pb__Side side, struct arena *arena);
/* The same with its whole path or command, which may have several lines, and is not yet inert. */
const char *phrase_activity_in_full(const Pb__Activity *activity, struct arena *arena);
/* NULL for ordinary waiting. */
const char *phrase_progress(const Pb__Progress *progress, struct arena *arena);
const char *phrase_finding(const Pb__Finding *finding, struct arena *arena);
const char *phrase_removal(const Pb__Removal *removal, struct arena *arena);
/* Whether an error's detail quotes only the person's words and settings. Any other is made inert.
 */
bool phrase_detail_is_own(const struct error *err);
const char *phrase_detail(const struct error *err, struct arena *arena);
const char *phrase_gap(Pb__Gap gap);
const char *phrase_draft_state(Pb__Draft__State state);
/* "26 digits (86 bits)" */
const char *phrase_room(uint32_t bits, struct arena *arena);
/* "heat pump (+21 bits)". It is not yet inert. */
const char *phrase_held_back(const Pb__HeldBack *held, struct arena *arena);
/* A sentence each, on a draft's `timing_bits` and `follows`. */
const char *phrase_timing(uint32_t bits, struct arena *arena);
const char *phrase_follow_up(uint32_t messages, struct arena *arena);
/* A sentence on the price of releasing a link. */
const char *phrase_link_price(uint32_t bits, struct arena *arena);
/* In the person's time zone: "14 Mar 2027 19:51". */
const char *phrase_time(int64_t seconds, struct arena *arena);
/* "14 Mar 2027" */
const char *phrase_date(int64_t seconds, struct arena *arena);
/* "every week until 14 Mar 2027" */
const char *phrase_schedule(const Pb__Schedule *schedule, struct arena *arena);
/* "1 page", "2 pages" */
const char *counted(uint64_t count, const char *noun, struct arena *arena);
/* For one of a draft's `bound_void`: that the bound does not hold, why, and the cure. */
NEVER_NULL const char *phrase_bound_void(const char *id, struct arena *arena);

#endif
