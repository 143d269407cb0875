#include "agents/inside/compute/result.h"

#include "base/utf8.h"
#include "schemas/codec.h"

enum { LINE_BYTES_MAX = 240, LINES_BYTES_MAX = 6000 };

bool report_has_room(const struct report *report)
{
    return report->line_count < RESULT_LINES_MAX && report->lines.len < LINES_BYTES_MAX;
}

void report_line(struct report *report, const char *line)
{
    if (report_has_room(report)) {
        struct slice whole = slice_of(line);
        struct slice part = utf8_prefix(whole, LINE_BYTES_MAX);
        buf_append(&report->lines, part);
        buf_puts(&report->lines, part.len < whole.len ? "…\n" : "\n");
    } else {
        report->left_off++;
    }
    report->line_count++;
}

void report_finish(struct report *report, const char *path, const char *title,
                   struct computed *computed, struct arena *arena)
{
    struct buf text = { 0 };
    buf_printf(&text, "%s\n%s\n%s", buf_text(&report->sentence), buf_text(&report->caveats),
               buf_text(&report->lines));
    if (report->left_off > 0)
        buf_printf(&text, "(%zu more were counted, and are not listed)\n", report->left_off);
    Pb__Source *source = codec_new(&pb__source__descriptor, arena);
    source->kind = PB__SOURCE__KIND__COMPUTED;
    source->path = utf8_repaired(arena, slice_of(path));
    source->title = utf8_repaired(arena, slice_of(title));
    source->text = utf8_repaired(arena, slice_trim(buf_slice(&text)));
    ARENA_PUSH(arena, computed->items, computed->count, source);
    buf_free(&text);
    buf_free(&report->sentence);
    buf_free(&report->caveats);
    buf_free(&report->lines);
}

const char *counted(size_t count, const char *noun, struct arena *arena)
{
    return arena_printf(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *periods_text(struct periods periods, struct arena *arena)
{
    struct buf text = { 0 };
    for (size_t i = 0; i < periods.count; i++)
        buf_printf(&text, "%s %s", i > 0 ? " and" : "", period_text(periods.items[i], arena));
    return arena_take(arena, &text);
}
