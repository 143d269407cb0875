/* A wrapped cell that is centred on its row's height has as many lines above the row's value as
 * below it. The last row shows how many it has, which leaves the rest for the row above, and so on
 * up the table. If that comes out even, it needs no rules and no spacing. */
#include <math.h>

#include "agents/inside/reader/page_study.h"

/* How far a value may be from the middle of its row, in heights of a letter. */
static const double MIDDLE_SLACK = 0.3;

/* Whether the lines from `first` to `last` are one row, with its value in the middle. */
static bool is_centred_row(const struct study *study, size_t first, size_t last)
{
    const struct line *lines = study->table->lines.items;
    size_t middle = (first + last) / 2;
    for (size_t line = first; line <= last; line++) {
        if (line != middle && study_has_value(study, line))
            return false;
        if (line > first && study->ruled_above[line])
            return false;
    }
    double centre = (lines[first].base + lines[last].base) / 2;
    return fabs(centre - lines[middle].base) < MIDDLE_SLACK * lines[middle].height;
}

/* Cells that are set to the top may come out even by chance. But then no line lies half a line
 * off, and no sentence runs on into the line with the value. */
static bool shows_centring(const struct study *study, size_t first, size_t middle)
{
    if (first == middle)
        return false;
    if (lines_interleave(study->table->lines, middle))
        return true;
    for (size_t column = 0; column < study->table->columns.count; column++) {
        bool begins = study_is_filled(study, first, column) &&
                      !text_starts_small(study_text(study, first, column));
        if (begins && text_starts_small(study_text(study, middle, column)))
            return true;
    }
    return false;
}

struct rows study_centred_rows(const struct study *study)
{
    const struct rows none = { 0 };
    size_t count = study->table->lines.count;
    size_t *starts = arena_alloc(study->table->sheet->arena, (count + 1) * sizeof *starts);
    size_t top = count; /* `starts` is filled from its end */
    starts[top] = count;
    bool shown = false;
    for (size_t after = count; after > 0; after--) {
        size_t middle = after - 1;
        if (!study_has_value(study, middle))
            continue;
        size_t last = starts[top] - 1;
        size_t below = last - middle;
        if (below > middle || !is_centred_row(study, middle - below, last))
            return none;
        top--;
        starts[top] = middle - below;
        if (shows_centring(study, starts[top], middle))
            shown = true;
    }
    if (!shown)
        return none;
    return (struct rows){ starts + top, count - top };
}
