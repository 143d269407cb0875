/* One page with no link, image, font or script. Its policy would stop one, were escaping to fail.
 */
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "tui/admin/audit/entry.h"
#include "tui/admin/audit/report.h"
#include "tui/admin/audit/summary.h"
#include "tui/admin/audit/verify.h"
#include "tui/kit/escape.h"
#include "tui/kit/phrases.h"

static const char top[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<title>What left this house</title>\n<style>\n"
    ":root { color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif }\n"
    "body { max-width: 64em; margin: 2em auto; padding: 0 1em }\n"
    "p { margin: .3em 0; white-space: pre-wrap; overflow-wrap: anywhere; overflow: hidden }\n"
    "pre { overflow-x: auto }\n"
    "section { border-left: 4px solid #8886; margin: .9em 0; padding-left: .8em }\n"
    "h3 { font-size: 1em; margin: 0 } h4 { font-size: .85em; margin: .3em 0 0 }\n"
    ".out { border-color: #d97706 } .in { border-color: #16a34a }\n"
    ".bad { color: #dc2626; font-weight: bold } .note { font-size: .85em; opacity: .8 }\n"
    ".pair { display: flex; gap: 1em } .pair div { flex: 1; min-width: 0 }\n"
    ".text { background: #8882; padding: .4em .6em; border-radius: 4px }\n"
    "</style>\n<h1>What left this house</h1>\n";

static void element(FILE *out, const char *tag, const char *class, const char *untrusted_text)
{
    struct buf text = { 0 };
    escape_append(&text, slice_of(untrusted_text));
    fprintf(out, "<%s class=\"%s\">", tag, class);
    for (const char *at = buf_text(&text); *at != '\0'; at++) {
        if (strchr("<>&\"':=(", *at) != NULL)
            fprintf(out, "&#%d;", *at);
        else
            putc(*at, out);
    }
    fprintf(out, "</%s>\n", tag);
    buf_free(&text);
}

static const char *about_report(const struct report *report, struct arena *arena)
{
    struct buf words = { 0 };
    buf_printf(&words, "Airlock wrote this report on %s. ", phrase_time(time(NULL), arena));
    if (report->public_only)
        buf_puts(&words, "Private content is left out.");
    else
        buf_puts(&words, "It is private: it holds drafts and originals that never left.");
    if (log_filtered(&report->filter))
        buf_puts(&words, " A filter chose the records.");
    return arena_take(arena, &words);
}

bool html_begin(struct report *report, struct arena *arena)
{
    struct verdict verdict;
    struct summary summary;
    if (!verify_home(report->log, NULL, &verdict, report->err))
        return false;
    if (!summary_make(report->log, report->filter, &summary, report->err))
        return false;
    fputs(top, report->out);
    element(report->out, "p", verdict.problem ? "bad" : "", verdict_words(&verdict, arena));
    element(report->out, "p", "note", about_report(report, arena));
    element(report->out, "h2", "", "Summary");
    element(report->out, "p", "", summary_words(&summary, arena));
    element(report->out, "pre", "", summary_chart(&summary, arena));
    element(report->out, "h2", "", "Timeline");
    return true;
}

static void part(FILE *out, const char *label, const char *untrusted_text)
{
    if (label == NULL)
        return;
    fputs("<div>", out);
    if (strcmp(label, ENTRY_ABOUT) != 0)
        element(out, "h4", "", label);
    element(out, "p", "text", untrusted_text);
    fputs("</div>", out);
}

bool html_record(struct report *report, const Pb__AuditRecord *record, struct arena *arena)
{
    const struct record_kind *kind = kind_named(record->kind);
    struct entry_story story = { .after = { ENTRY_ABOUT, entry_subject(record, arena) } };
    if (!report->public_only && !entry_open(report->log, record, &story, arena, report->err))
        return false;
    fprintf(report->out, "<section class=\"%s\">\n", kind->direction);
    element(report->out, "h3", "",
            arena_printf(arena, "%s: %s", phrase_time(record->time, arena), kind->how));
    const char *title = record->conversation;
    if (!report->public_only) /* a title may be private */
        title = entry_title(report->log, record, arena);
    element(report->out, "p", "note",
            arena_printf(arena, "Record %" PRIu64 "%s%s", record->seq, title[0] ? ", in: " : "",
                         title));
    fputs("<div class=\"pair\">", report->out);
    const char *before = story.passed_picks != NULL ? story.passed_picks : story.before.text;
    part(report->out, story.before.label, entry_below_request(&story, before, arena));
    part(report->out, story.after.label, story.after.text);
    fputs("</div>\n", report->out);
    for (size_t i = 0; i < story.note_count; i++)
        element(report->out, "p", "note", escape_line(story.notes[i], arena));
    fputs("</section>\n", report->out);
    return true;
}

void html_end(struct report *report, struct arena *arena)
{
    element(report->out, "p", "note",
            arena_printf(arena, "End of the report: %s.", counted(report->count, "record", arena)));
    fputs("</html>\n", report->out);
}
