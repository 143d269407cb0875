#include "tui/admin/audit/report.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/utf8.h"
#include "tui/admin/audit/entry.h"
#include "tui/admin/audit/lines.h"
#include "tui/admin/new_file.h"
#include "tui/kit/as_json.h"
#include "tui/kit/escape.h"

static bool jsonl_record(struct report *report, const Pb__AuditRecord *record, struct arena *arena)
{
    (void)arena;
    lines_write_record(report->out, record);
    return true;
}

static void jsonl_end(struct report *report, struct arena *arena)
{
    Pb__AuditHead head = log_head(report->log, arena);
    lines_write_head(report->out, &head, report->public_only);
}

static bool starts_formula(int32_t point)
{
    if (point >= 0xFF01 && point <= 0xFF5E)
        point -= 0xFF01 - '!'; /* a full-width form counts as its ASCII twin */
    return point == '=' || point == '+' || point == '-' || point == '@';
}

/* What a spreadsheet may pass over before it looks for a formula. */
static bool is_blank(int32_t point)
{
    switch (point) {
    case ' ':
    case '"':
    case 0xA0:   /* no-break space */
    case 0x3000: /* ideographic space */
    case 0xFEFF: /* byte order mark */
        return true;
    default:
        return point >= 0x2000 && point <= 0x200D; /* spaces of every width, and joiners */
    }
}

static bool may_split_cell(int32_t point)
{
    return point < 0x80 && strchr(";\t\n", point) != NULL;
}

/* An apostrophe goes before whatever could start a formula: at the start of the cell, and after
 * each character at which a spreadsheet set up for another country would split it. */
static void csv_cell(FILE *out, const char *untrusted_text)
{
    struct buf text = { 0 }, cell = { 0 };
    escape_append(&text, slice_of(untrusted_text));
    bool at_start = true;
    for (struct slice rest = buf_slice(&text); rest.len > 0;) {
        int32_t point = utf8_next(&rest);
        if (at_start && starts_formula(point))
            buf_putc(&cell, '\'');
        if (point == '"')
            buf_putc(&cell, '"');
        utf8_put(&cell, point);
        if (may_split_cell(point))
            at_start = true;
        else if (!is_blank(point))
            at_start = false;
    }
    fprintf(out, ",\"%s\"", buf_text(&cell));
    buf_free(&text);
    buf_free(&cell);
}

static bool csv_begin(struct report *report, struct arena *arena)
{
    (void)arena;
    /* Without the mark, Excel takes a file for another encoding. */
    if (report->path != NULL)
        fputs("\xEF\xBB\xBF", report->out);
    fputs("seq,time,kind,direction,conversation,bits,text\r\n", report->out);
    return true;
}

static bool csv_record(struct report *report, const Pb__AuditRecord *record, struct arena *arena)
{
    json_t *time = time_as_json(record->time);
    json_t *facts = json_loads(record->facts, 0, NULL);
    int64_t bits = field_number(facts, "bits");
    const char *cells[] = { json_string_value(time),
                            record->kind,
                            kind_named(record->kind)->direction,
                            record->conversation,
                            bits > 0 ? arena_printf(arena, "%" PRId64, bits) : "",
                            entry_subject(record, arena) };
    fprintf(report->out, "%" PRIu64, record->seq);
    for (size_t i = 0; i < COUNT(cells); i++)
        csv_cell(report->out, cells[i] ? cells[i] : "");
    fputs("\r\n", report->out);
    json_decref(time);
    json_decref(facts);
    return true;
}

static const struct format {
    const char *name;
    bool (*begin)(struct report *report, struct arena *arena);
    bool (*record)(struct report *report, const Pb__AuditRecord *record, struct arena *arena);
    void (*end)(struct report *report, struct arena *arena);
} formats[] = {
    { "jsonl", NULL, jsonl_record, jsonl_end },
    { "csv", csv_begin, csv_record, NULL },
    { "html", html_begin, html_record, html_end },
};

static const struct format *format_named(const char *name)
{
    for (size_t i = 0; i < COUNT(formats); i++)
        if (strcasecmp(formats[i].name, name) == 0)
            return &formats[i];
    return NULL;
}

struct writing {
    struct report *report;
    const struct format *format;
    bool ok;
};

static bool write_record(void *context, const Pb__AuditRecord *record)
{
    struct writing *writing = context;
    struct arena arena = { 0 };
    Pb__AuditRecord shown = *record;
    if (writing->report->public_only) {
        shown.salt.len = 0;
        shown.content = "";
    }
    writing->ok = writing->format->record(writing->report, &shown, &arena);
    writing->report->count++;
    arena_free(&arena);
    return writing->ok && !ferror(writing->report->out);
}

static bool write_parts(struct report *report, const struct format *format, struct arena *arena)
{
    if (format->begin != NULL && !format->begin(report, arena))
        return false;
    struct writing writing = { report, format, .ok = true };
    if (!log_each(report->log, report->filter, write_record, &writing, report->err))
        return false;
    if (!writing.ok)
        return false;
    if (format->end != NULL)
        format->end(report, arena);
    return true;
}

static bool write_all(struct report *report, const struct format *format, int fd,
                      struct arena *arena)
{
    const char *name = report->path ? report->path : "standard output";
    report->out = fdopen(dup(fd), "w");
    if (report->out == NULL)
        return new_file_failed(name, report->err);
    log_freeze(report->log);
    bool ok = write_parts(report, format, arena);
    log_thaw(report->log);
    bool written = !ferror(report->out);
    if (fclose(report->out) != 0 || !written)
        return new_file_failed(name, report->err);
    return ok;
}

/* The log is told first, so that no copy is made without a trace. */
static bool record_and_write(struct report *report, const struct format *format, int fd,
                             struct client *client, struct arena *arena)
{
    if (!new_file_record(client, PB__NOTE__KIND__AUDIT_EXPORT, report->path, arena, report->err))
        return false;
    return write_all(report, format, fd, arena);
}

/* The format that was asked for, or else the one that the file's ending names, or else JSON Lines.
 */
static const struct format *choose_format(const struct report *report)
{
    if (report->format != NULL)
        return format_named(report->format);
    if (report->path != NULL) {
        const char *dot = strrchr(report->path, '.');
        if (dot != NULL && format_named(dot + 1) != NULL)
            return format_named(dot + 1);
    }
    return format_named("jsonl");
}

bool report_export(struct report *report, struct client *client, struct arena *arena,
                   struct error *err)
{
    const struct format *format = choose_format(report);
    if (format == NULL)
        return fail(err, ERR_USAGE, "There is no such format. Use jsonl, csv or html.");
    if (format == format_named("jsonl") && log_filtered(&report->filter))
        return fail(err, ERR_USAGE,
                    "A part of the log cannot be verified, so JSON Lines takes no filter. Use csv "
                    "or html.");
    report->format = format->name;
    report->err = err;
    if (report->path == NULL)
        return record_and_write(report, format, STDOUT_FILENO, client, arena);
    struct new_file file;
    if (!new_file_begin(&file, report->path, arena, err))
        return false;
    bool ok = record_and_write(report, format, file.fd, client, arena);
    return new_file_end(&file, ok, err);
}
