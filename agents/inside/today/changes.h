/* Whether a watch's answer has changed. A model words the same answer anew each time, so the words
 * alone say nothing. An answer has changed when what it rests on has:
 *
 *   - it gives a figure from its sources that was in neither the earlier answer nor its sources;
 *   - it repeats a sentence of its sources that the earlier ones did not have; or
 *   - a figure or a sentence that the earlier answer gave has left a page that was read again.
 *
 * Answers that name no sources are compared by their figures, and by how many words they share. */
#ifndef AGENTS_TODAY_CHANGES_H
#define AGENTS_TODAY_CHANGES_H

#include "schemas/codec.h"
#include "schemas/today.pb-c.h"

NEVER_NULL Pb__AnswerChange *answer_change(const Pb__AnswerPair *pair, struct arena *arena);

#endif
