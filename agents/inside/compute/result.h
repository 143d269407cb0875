/* The form of every computed source: a sentence, caveats, a blank line, and what was counted. */
#ifndef AGENTS_COMPUTE_RESULT_H
#define AGENTS_COMPUTE_RESULT_H

#include "agents/inside/compute/compute.h"
#include "agents/inside/compute/periods.h"

enum { RESULT_LINES_MAX = 100 };

/* Starts as { 0 }. */
struct report {
    struct buf sentence;
    struct buf caveats; /* whole lines */
    struct buf lines;
    size_t line_count, left_off;
};

/* Past the limit, lines are only counted. */
void report_line(struct report *report, const char *line);
bool report_has_room(const struct report *report);
/* Adds the source, and frees the report's buffers. */
void report_finish(struct report *report, const char *path, const char *title,
                   struct computed *computed, struct arena *arena);
/* "1 row", "2 rows" */
NEVER_NULL const char *counted(size_t count, const char *noun, struct arena *arena);
/* " in March 2025 and in May 2025", with its space; "" if there are none. */
NEVER_NULL const char *periods_text(struct periods periods, struct arena *arena);

#endif
