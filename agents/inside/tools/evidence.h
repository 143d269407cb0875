/* What was put before the model in this turn, against which its answer is checked. A program
 * with threads holds the door while it calls these. */
#ifndef AGENTS_EVIDENCE_H
#define AGENTS_EVIDENCE_H

#include "schemas/agent.pb-c.h"

/* These copy what they are given, mend what is not UTF-8, and drop repeats. */
void evidence_add(const Pb__Source *source);
/* The source's date stands in its document, though maybe not in this passage. */
void evidence_own_date(const Pb__Source *source);
/* One sentence for the person, about a search or a check that was not made. */
void evidence_gap(const char *sentence);
/* What a command printed. A figure that the command itself holds does not count as found. */
void evidence_command(const char *command, const char *output);
/* What the model wrote to a file, which a command could then print. */
void evidence_own_words(const char *text);

/* Checks the answer, and sends its Grounds through the door. Once, before door_done(). */
void evidence_report(const Pb__Task *task, const char *answer);

#endif
