/* What English, German, French and Spanish call the entries of the lists in airlock/brief.h.
 *
 * Each is a pattern that matches a whole name, and whose mark is the entry. The mark UNLISTED is
 * for a name that has no entry and that must not be passed over, such as "a quarter" or "pesos". */
#ifndef AIRLOCK_SPELLING_NAMES_H
#define AIRLOCK_SPELLING_NAMES_H

#define UNLISTED "?"

extern const char counted_names[], purpose_names[], currency_names[], period_names[], unit_names[];

/* The marks of these are numbers. A scale is what follows a number and multiplies it. */
extern const char month_names[], number_names[], scale_names[];

#endif
