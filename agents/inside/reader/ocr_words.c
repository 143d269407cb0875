#include "agents/inside/reader/ocr_words.h"

#include <math.h>
#include <stdlib.h>

#include "agents/inside/reader/lines.h"
#include "base/utf8.h"

enum { SURE_PERCENT = 70, LEVEL_OF_WORDS = 5 };
enum column { LEVEL, LINE = 4, WORD, LEFT, TOP, WIDTH, HEIGHT, CONFIDENCE, TEXT };

struct line {
    struct buf text;
    size_t breaks;             /* before it */
    struct point centre, size; /* of its first word */
    double row, along;
};

void words_add(struct words *words, struct slice row)
{
    double at[TEXT];
    struct slice column;
    for (size_t i = 0; i < TEXT; i++)
        at[i] = slice_split(&row, '\t', &column) ? strtod(column.ptr, NULL) : 0;
    struct slice word = slice_trim(row);
    if (at[LEVEL] != LEVEL_OF_WORDS || word.len == 0)
        return;
    struct point centre = { at[LEFT] + at[WIDTH] / 2, at[TOP] + at[HEIGHT] / 2 };
    if (at[WORD] == 1 || words->line_count == 0) {
        words->lines = xreallocarray(words->lines, words->line_count + 1, sizeof *words->lines);
        words->lines[words->line_count++] = (struct line){ .breaks = at[LINE] == 1 ? 2 : 1,
                                                           .centre = centre,
                                                           .size = { at[WIDTH], at[HEIGHT] } };
    } else {
        words->direction.x += centre.x - words->last.x;
        words->direction.y += centre.y - words->last.y;
    }
    bool sure = at[CONFIDENCE] >= SURE_PERCENT;
    buf_printf(&words->lines[words->line_count - 1].text, " %.*s%s", (int)word.len, word.ptr,
               sure ? "" : "(?)");
    words->last = centre;
    words->count++;
    words->sure += sure;
    words->sure_letters += sure ? utf8_count(word) : 0;
}

static int by_place(const void *a, const void *b)
{
    const struct line *one = a, *other = b;
    double difference = one->row != other->row ? one->row - other->row : one->along - other->along;
    return (difference > 0) - (difference < 0);
}

void words_join_rows(struct words *words)
{
    double length = hypot(words->direction.x, words->direction.y);
    if (length == 0)
        return;
    struct point forward = { words->direction.x / length, words->direction.y / length };
    struct line *lines = words->lines;
    for (size_t i = 0; i < words->line_count; i++) {
        lines[i].along = lines[i].centre.x * forward.x + lines[i].centre.y * forward.y;
        lines[i].row = lines[i].centre.y * forward.x - lines[i].centre.x * forward.y;
    }
    qsort(lines, words->line_count, sizeof *lines, by_place);
    for (size_t i = 1; i < words->line_count; i++) {
        double height = fabs(forward.x) > fabs(forward.y) ? lines[i].size.y : lines[i].size.x;
        if (lines[i].row - lines[i - 1].row < height * 0.7)
            lines[i].row = lines[i - 1].row;
    }
    qsort(lines, words->line_count, sizeof *lines, by_place);
    for (size_t i = 1; i < words->line_count; i++)
        lines[i].breaks = lines[i].row != lines[i - 1].row;
}

void words_write(const struct words *words, struct buf *out)
{
    for (size_t i = 0; i < words->line_count; i++) {
        lines_break(out, i > 0 ? words->lines[i].breaks : 1);
        lines_flow(out, buf_slice(&words->lines[i].text));
    }
}

void words_free(struct words *words)
{
    for (size_t i = 0; i < words->line_count; i++)
        buf_free(&words->lines[i].text);
    free(words->lines);
}
