/* What the router and the person's programs must say alike about a Finding. */
#ifndef SCHEMAS_FINDING_NOTES_H
#define SCHEMAS_FINDING_NOTES_H

/* The note of a COPIED_FROM_CONVERSATION that the person took out of an earlier draft. It has no
 * kind of its own, since older clients refuse a kind that they do not know. */
#define NOTE_TAKEN_OUT "you took it out before"

#endif
