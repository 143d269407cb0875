/* Finding a document's fields in what an agent wrote. Nothing here is a guard: talk cleans what is
 * found, and shows it to the person. */
#ifndef AGENTS_FIELDS_H
#define AGENTS_FIELDS_H

#include "schemas/codec.h"
#include "schemas/document.pb-c.h"

#define DAY_FORM "%Y-%m-%d"
#define TIME_FORM DAY_FORM " %H:%M"
#define REMARK_REPEATS "It was meant to repeat. Only the first time is saved."

/* Says once what was guessed or left out. */
void fields_remark(Pb__FoundFields *found, const char *remark, struct arena *arena);
/* A library's string, kept in the arena as sound UTF-8. NULL, for an absent field, gives "". */
const char *fields_copy(const char *text, struct arena *arena);

void fields_of_table(const char *text, Pb__FoundFields *found, struct arena *arena);
void fields_of_mail(const char *text, Pb__FoundFields *found, struct arena *arena);
/* `head` is the plain text above a letter's greeting. */
void fields_remark_on_letter(const char *head, Pb__FoundFields *found, struct arena *arena);
/* A calendar file, or its events alone, anywhere in `text`. */
void fields_of_calendar(const char *text, Pb__FoundFields *found, struct arena *arena);
/* Events from ordinary sentences or from lines such as "Place: the hall". */
void fields_of_prose(const char *text, Pb__FoundFields *found, struct arena *arena);

#endif
