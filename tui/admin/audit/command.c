#include "tui/admin/audit/command.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/utf8.h"
#include "tui/admin/audit/action.h"
#include "tui/admin/audit/entry.h"
#include "tui/admin/audit/options.h"
#include "tui/admin/audit/picks.h"
#include "tui/admin/audit/search.h"
#include "tui/admin/audit/summary.h"
#include "tui/kit/as_json.h"
#include "tui/kit/escape.h"
#include "tui/kit/person_keys.h"
#include "tui/kit/phrases.h"
#include "tui/kit/quoted.h"

enum { LIST_RECORDS = 40, SUBJECT_BYTES = 60 };

static void print_row(struct audit_run *run, const Pb__AuditRecord *record, const char *mark)
{
    struct arena arena = { 0 };
    struct slice subject = slice_of(entry_subject(record, &arena));
    struct slice start = utf8_prefix(subject, SUBJECT_BYTES);
    const char *facts =
        arena_printf(&arena, "%6" PRIu64 "  %s  %-16s  %-16s %s| ", record->seq,
                     phrase_time(record->time, &arena), kind_named(record->kind)->how,
                     escape_line(record->conversation, &arena), mark);
    const char *words = arena_printf(&arena, "%s%s", escape_line(arena_text(&arena, start), &arena),
                                     start.len < subject.len ? "..." : "");
    say_quoted(run->call, (struct margin){ facts, "        | " }, words);
    arena_free(&arena);
}

/* An array is printed as it is read, so that a long log takes no more memory than a short one. */
static void print_item(struct audit_run *run, json_t *item)
{
    putchar(run->printed > 0 ? ',' : '[');
    print_json(stdout, item, JSON_COMPACT);
    json_decref(item);
}

static bool list_one(void *context, const Pb__AuditRecord *record)
{
    struct audit_run *run = context;
    if (run->call->json)
        print_item(run, entry_as_json(record));
    else
        print_row(run, record, "");
    run->printed++;
    return !ferror(stdout);
}

static bool keep_seq(void *seq, const Pb__AuditRecord *record)
{
    *(uint64_t *)seq = record->seq;
    return true;
}

/* The router records a change of settings before it first uses it. That may not have come yet. */
static void record_settings(struct audit_run *run)
{
    struct invocation *call = run->call;
    struct stat file;
    struct error err;
    const char *latest =
        log_lookup(run->log, call->arena, "SELECT time FROM audit ORDER BY seq DESC LIMIT 1");
    if (stat(path_in(PLACE_CONFIG, "airlock.conf"), &file) != 0)
        return;
    if (file.st_mtime < strtoll(latest, NULL, 10))
        return;
    if (client_call(call->client, REQUEST(STATUS, status, EMPTY), call->arena, &err) == NULL)
        remark(call, "The latest change of settings may not be recorded yet. %s\n", err.message);
}

/* 0 stands for all. Unless they ask, a person gets a screenful and a program gets all. */
static bool read_limit(struct invocation *call, uint64_t *limit, struct error *err)
{
    const char *given = option(call, "limit");
    *limit = 0;
    if (given == NULL) {
        if (!call->json)
            *limit = LIST_RECORDS;
        return true;
    }
    if (strcmp(given, "all") == 0)
        return true;
    return options_number(call, given, limit, err);
}

static bool list(struct audit_run *run, struct error *err)
{
    struct invocation *call = run->call;
    uint64_t limit;
    if (!read_limit(call, &limit, err))
        return false;
    record_settings(run);
    run->filter.limit = limit;
    /* The newest records are shown oldest first, so walk back to find where they begin. */
    uint64_t first = 1;
    struct log_filter backwards = run->filter;
    backwards.newest_first = true;
    if (limit > 0 && !log_each(run->log, backwards, keep_seq, &first, err))
        return false;
    run->filter.after = first - 1;
    if (!log_each(run->log, run->filter, list_one, run, err))
        return false;
    if (run->printed == 0)
        remark(call, "No records were found.\n");
    else if (run->printed == limit && first > 1)
        remark(call, "For earlier records add --before %" PRIu64 ", or --limit all.\n", first);
    audit_end_array(run);
    return true;
}

static void print_story(struct audit_run *run, const struct entry_story *story)
{
    struct invocation *call = run->call;
    json_t *notes = json_array();
    json_t *then = json_array();
    if (story->before.text != NULL) {
        const char *before = picks_readable(story, call->arena);
        print_quoted(call, story->before.label, entry_below_request(story, before, call->arena));
        say(call, "\n");
    }
    if (story->after.text != NULL) {
        print_quoted(call, story->after.label, story->after.text);
        say(call, "\n");
    }
    if (story->more.text != NULL) {
        print_quoted(call, story->more.label, story->more.text);
        say(call, "\n");
    }
    for (size_t i = 0; i < story->note_count; i++) {
        json_array_append_new(notes, json_string(story->notes[i]));
        say_quoted(call, (struct margin){ "", "  | " }, escape_line(story->notes[i], call->arena));
    }
    for (size_t i = 0; i < story->then.count; i++) {
        json_array_append_new(then, entry_as_json(story->then.records[i]));
        print_row(run, story->then.records[i], "");
    }
    json_object_update_new(call->result,
                           json_pack("{ss? ss? so so}", "original", story->before.text, "text",
                                     story->after.text, "notes", notes, "then", then));
}

static bool show(struct audit_run *run, struct error *err)
{
    struct invocation *call = run->call;
    uint64_t seq = 0;
    if (!options_number(call, run->argument, &seq, err))
        return false;
    const Pb__AuditRecord *record = log_record(run->log, seq, call->arena, err);
    struct entry_story story;
    if (record == NULL || !entry_open(run->log, record, &story, call->arena, err))
        return false;
    if (story.digest_note != NULL) /* the screen and the report leave it out */
        ARENA_PUSH(call->arena, story.notes, story.note_count, story.digest_note);
    call->result = entry_as_json(record);
    say(call, "Record %" PRIu64 ", %s: %s\n", seq, phrase_time(record->time, call->arena),
        kind_named(record->kind)->how);
    if (record->conversation[0] != '\0') {
        const char *id = escape_line(record->conversation, call->arena);
        struct margin margin = { arena_printf(call->arena, "Conversation %s: ", id), "  | " };
        say_quoted(call, margin,
                   escape_line(entry_title(run->log, record, call->arena), call->arena));
    }
    say(call, "\n");
    print_story(run, &story);
    return true;
}

static bool print_hit(struct audit_run *run, const struct search_hit *hit, struct error *err)
{
    static const char *const encodings[] = { "", "plain", "percent", "base64" };
    struct arena arena = { 0 };
    const Pb__AuditRecord *record = log_record(run->log, hit->seq, &arena, err);
    if (record != NULL && run->call->json) {
        json_t *item = entry_as_json(record);
        json_object_set_new(item, "match", json_string(encodings[hit->how]));
        json_object_set_new(item, "in_answer", json_boolean(hit->in_answer));
        print_item(run, item);
    } else if (record != NULL) {
        const char *mark = "";
        if (hit->how != MATCH_PLAIN)
            mark = arena_printf(&arena, "(%s) ", encodings[hit->how]);
        if (hit->in_answer)
            mark = arena_printf(&arena, "%s(in the answer) ", mark);
        print_row(run, record, mark);
    }
    run->printed++;
    arena_free(&arena);
    return record != NULL;
}

static bool search(struct audit_run *run, struct error *err)
{
    struct invocation *call = run->call;
    struct search found;
    const char *term = run->argument;
    if (strcmp(term, "-") == 0)
        term = monitor_ask_text(MONITOR(NAMED_INPUT, named_input, EMPTY), call->arena, err);
    if (term == NULL || !search_log(run->log, run->filter, term, &found, call->arena, err))
        return false;
    say(call, "%s\n%s\n", found.answer, found.scope);
    if (call->json && found.is_unsure) /* an empty array could be taken for an all-clear */
        fprintf(stderr, "%s\n%s\n", found.answer, found.scope);
    if (found.hit_count > 0)
        say(call, "\n");
    for (size_t i = 0; i < found.hit_count; i++)
        if (!print_hit(run, found.hits[i], err))
            return false;
    if (found.hit_count > 0)
        remark(call, "\nTo open one: airlock audit show NUMBER\n");
    audit_end_array(run);
    return true;
}

static bool summarize(struct audit_run *run, struct error *err)
{
    struct invocation *call = run->call;
    struct summary summary;
    if (!summary_make(run->log, run->filter, &summary, err))
        return false;
    call->result = summary_as_json(&summary);
    say(call, "%s\n%s", summary_chart(&summary, call->arena), summary_words(&summary, call->arena));
    return true;
}

static bool verify(struct audit_run *run, struct error *err)
{
    struct invocation *call = run->call;
    struct verdict verdict;
    const char *kept = option(call, "checkpoint");
    if (!audit_check(run, run->argument, kept, &verdict, err))
        return false;
    say(call, "%s\n", verdict_words(&verdict, call->arena));
    if (verdict.absent > 0)
        say(call, "The private content of %s was forgotten or left out.\n",
            counted(verdict.absent, "record", call->arena));
    if (kept != NULL)
        say(call, "Its keys are the checkpoint's, and it holds all that the checkpoint saw.\n");
    else
        say(call, "%s\nOnly --checkpoint can show that it was not rolled back, or begun anew.\n",
            keys_exist() ? "Its keys are this home's."
                         : "Its keys are from its own first record, so anyone could have made it.");
    return true;
}

static const struct audit_action actions[] = {
    { "list", 0, 0, true, AUDIT_FILTERS "limit ", list },
    { "show", 1, 1, true, "", show },
    { "search", 1, 1, true, AUDIT_FILTERS, search },
    { "summary", 0, 0, true, " since until ", summarize },
    { "verify", 0, 1, false, " checkpoint ", verify },
    { 0 },
};

bool audit_review_command(struct invocation *call, struct error *err)
{
    return audit_action_run(call, actions, err);
}
