#include "airlock/inside/normalize/report.h"

#include <string.h>
#include <unicode/uchar.h>

#include "base/utf8.h"

enum { ENTRIES_MAX = 40, SAMPLES_MAX = 8, SAMPLES_TRIED = 64, SAMPLE_MAX = 40, TEXT_MAX = 1000 };
enum { ENCODED_MAX = 4 * TEXT_MAX }; /* since text grows when it is encoded */

/* These held words of their own, so each gets an entry. The other kinds share one. */
static bool is_content(Pb__Removal__Kind kind)
{
    return kind >= REMOVED(COMMENT) && kind <= REMOVED(REPEATED_ITEM);
}

static const char *bounded(struct report *report, struct slice untrusted_text, size_t bytes)
{
    struct buf text = { 0 };
    utf8_repair(&text, utf8_prefix(untrusted_text, bytes));
    const char *copy = arena_text(report->arena, slice_trim(buf_slice(&text)));
    buf_free(&text);
    return copy;
}

static void start_entry(struct report *report, Pb__Removal__Kind kind, struct slice sample)
{
    Pb__Removal *entry = codec_new(&pb__removal__descriptor, report->arena);
    entry->kind = kind;
    if (is_content(kind)) {
        struct buf decoded = { 0 };
        decode_visible(utf8_prefix(sample, ENCODED_MAX), &decoded);
        if (decoded.len == 0 && kind == REMOVED(COMMENT))
            buf_append(&decoded, sample);
        entry->text = bounded(report, sample, TEXT_MAX);
        entry->decoded = bounded(report, buf_slice(&decoded), TEXT_MAX);
        buf_free(&decoded);
    }
    ARENA_PUSH(report->arena, report->removed, report->count, entry);
    report->kinds[kind].latest = entry;
    report->kinds[kind].entries++;
}

static bool wants_sample(const struct report *report, Pb__Removal__Kind kind)
{
    const Pb__Removal *entry = report->kinds[kind].latest;
    if (entry == NULL)
        return true;
    return entry->count < SAMPLES_TRIED && report->kinds[kind].samples < SAMPLES_MAX;
}

static void add_sample(struct report *report, Pb__Removal__Kind kind, struct slice untrusted_sample)
{
    Pb__Removal *entry = report->kinds[kind].latest;
    const char *sample = bounded(report, untrusted_sample, SAMPLE_MAX);
    if (strstr(entry->text, sample) != NULL)
        return;
    const char *separator = report->kinds[kind].samples > 0 ? "  " : "";
    entry->text = arena_printf(report->arena, "%s%s%s", entry->text, separator, sample);
    report->kinds[kind].samples++;
}

void report_add(struct report *report, Pb__Removal__Kind kind, struct slice untrusted_sample)
{
    if (kind == UNREPORTED)
        return;
    bool is_style = kind >= REMOVED(FORMATTING);
    if (is_style && report->ignore_style)
        return;
    unsigned most_entries = is_content(kind) ? ENTRIES_MAX : 1;
    if (report->kinds[kind].entries < most_entries)
        start_entry(report, kind, untrusted_sample);
    if (!is_content(kind) && wants_sample(report, kind))
        add_sample(report, kind, untrusted_sample);
    report->kinds[kind].latest->count++;
}

/* One that could not be seen by itself is written as its number. */
static void put_sample(struct buf *sample, Pb__Removal__Kind kind, int32_t code_point)
{
    bool is_unseen = kind == REMOVED(INVISIBLE_CHARACTERS) || kind == REMOVED(STRAY_MARKS);
    if (is_unseen || !u_isgraph(code_point))
        buf_printf(sample, "U+%04X", (unsigned)code_point);
    else
        utf8_put(sample, code_point);
}

void report_character(struct report *report, Pb__Removal__Kind kind, int32_t code_point)
{
    struct buf sample = { 0 };
    if (wants_sample(report, kind))
        put_sample(&sample, kind, code_point);
    report_add(report, kind, buf_slice(&sample));
    buf_free(&sample);
}

void report_invisible_message(struct report *report, struct slice characters)
{
    Pb__Removal *entry = report->kinds[REMOVED(INVISIBLE_CHARACTERS)].latest;
    struct buf decoded = { 0 };
    decode_invisible(characters, &decoded);
    if (entry != NULL && decoded.len > 0 && entry->decoded[0] == '\0')
        entry->decoded = bounded(report, buf_slice(&decoded), TEXT_MAX);
    buf_free(&decoded);
}
