/* What can be recognized by its form, or by the words around it. */
#ifndef AIRLOCK_RULES_H
#define AIRLOCK_RULES_H

#include "airlock/inside/scan/views.h"

/* Keys, passwords, cards, accounts, national ids, passports, phones, emails and street addresses.
 */
void flag_known_forms(struct scan *scan, const struct view *view);
/* Other numbers that are long, or that a word such as "policy" comes before. */
void flag_other_identifiers(struct scan *scan, const struct view *view);

/* Whether a living person's date of birth stands within a line or so of `part`, a part of `text`.
 */
bool is_near_birth_date(struct slice text, struct slice part);
/* Comes last, because any other finding near a date of birth says whose it is. */
void flag_birth_dates(struct scan *scan);

/* Whether `word`, a part of the scanned text, names a person there: "Will" and "rose" may not. */
bool is_used_as_name(const struct scan *scan, struct slice word);

void flag_topics(struct scan *scan, const struct view *view);
/* Topics and labels are known in English, German, Spanish and French. */
bool has_other_language(const struct meter *meter, struct slice text);

#endif
