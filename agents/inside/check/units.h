/* The units that the check knows. A set of them is a mask, with a bit for each row of the table:
 * "pounds" may be money or a weight. */
#ifndef AGENTS_CHECK_UNITS_H
#define AGENTS_CHECK_UNITS_H

#include <stddef.h>
#include <stdint.h>

enum family { FAMILY_MONEY, FAMILY_MASS, FAMILY_VOLUME, FAMILY_TIME, FAMILY_OTHER };

struct unit {
    enum family family;
    const char *base;  /* units with the same base are converted exactly */
    double size;       /* in that base */
    const char *icu;   /* ICU gives the unit's full names from this; or NULL */
    const char *names; /* its other names and signs, parted by commas */
};

extern const struct unit units[];
extern const size_t unit_count;

uint64_t units_of_family(enum family family);
/* The first row that has the same base as this one. */
size_t unit_base(size_t row);

#endif
