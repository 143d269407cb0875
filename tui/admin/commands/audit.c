#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/utf8.h"
#include "tui/admin/audit/checkpoint.h"
#include "tui/admin/audit/entry.h"
#include "tui/admin/audit/options.h"
#include "tui/admin/audit/report.h"
#include "tui/admin/audit/search.h"
#include "tui/admin/audit/summary.h"
#include "tui/kit/as_json.h"
#include "tui/kit/escape.h"
#include "tui/kit/input.h"
#include "tui/kit/person_keys.h"
#include "tui/kit/phrases.h"
#include "tui/kit/quoted.h"

enum { LIST_RECORDS = 40, SUBJECT_BYTES = 60 };

struct review {
    struct invocation *call;
    const char *argument; /* NULL if there is none */
    sqlite3 *log;
    struct log_filter filter;
    uint64_t printed;
};

static void print_row(struct review *review, const Pb__AuditRecord *record, const char *mark)
{
    struct arena arena = { 0 };
    struct slice subject = slice_of(entry_subject(record, &arena));
    struct slice start = utf8_prefix(subject, SUBJECT_BYTES);
    say(review->call, "%6" PRIu64 "  %s  %-16s  %-16s %s| %s%s\n", record->seq,
        phrase_time(record->time, &arena), kind_named(record->kind)->how,
        escape_line(record->conversation, &arena), mark,
        escape_line(arena_text(&arena, start), &arena), start.len < subject.len ? "..." : "");
    arena_free(&arena);
}

/* An array is printed as it is read, so that a long log takes no more memory than a short one. */
static void print_item(struct review *review, json_t *item)
{
    putchar(review->printed > 0 ? ',' : '[');
    print_json(stdout, item, JSON_COMPACT);
    json_decref(item);
}

static void end_array(struct review *review)
{
    if (review->call->json)
        puts(review->printed > 0 ? "]" : "[]");
    review->call->json = false; /* its one value is out */
}

static bool list_one(void *context, const Pb__AuditRecord *record)
{
    struct review *review = context;
    if (review->call->json)
        print_item(review, entry_as_json(record));
    else
        print_row(review, record, "");
    review->printed++;
    return !ferror(stdout);
}

static bool keep_seq(void *seq, const Pb__AuditRecord *record)
{
    *(uint64_t *)seq = record->seq;
    return true;
}

/* The router records a change of settings before it first uses it. That may not have come yet. */
static void record_settings(struct review *review)
{
    struct invocation *call = review->call;
    struct stat file;
    struct error err;
    const char *latest =
        log_lookup(review->log, call->arena, "SELECT time FROM audit ORDER BY seq DESC LIMIT 1");
    if (stat(path_in(PLACE_CONFIG, "airlock.conf"), &file) == 0 &&
        file.st_mtime >= strtoll(latest, NULL, 10) &&
        client_call(call->client, REQUEST(STATUS, status, EMPTY), call->arena, &err) == NULL)
        remark(call, "The latest change of settings may not be recorded yet. %s\n", err.message);
}

static bool list(struct review *review, struct error *err)
{
    struct invocation *call = review->call;
    const char *most = option(call, "limit");
    uint64_t limit = call->json || most ? 0 : LIST_RECORDS, first = 1;
    if (most != NULL && strcmp(most, "all") != 0 && !options_number(call, most, &limit, err))
        return false;
    record_settings(review);
    struct log_filter backwards = review->filter;
    backwards.limit = review->filter.limit = limit;
    backwards.newest_first = true;
    if (limit > 0 && !log_each(review->log, backwards, keep_seq, &first, err))
        return false;
    review->filter.after = first - 1;
    if (!log_each(review->log, review->filter, list_one, review, err))
        return false;
    if (review->printed == 0)
        remark(call, "No records were found.\n");
    else if (review->printed == limit && first > 1)
        remark(call, "For earlier records add --before %" PRIu64 ", or --limit all.\n", first);
    end_array(review);
    return true;
}

static void print_story(struct review *review, const struct entry_story *story)
{
    struct invocation *call = review->call;
    json_t *notes = json_array(), *then = json_array();
    if (story->before.text != NULL) {
        print_quoted(call, story->before.label, story->before.text);
        say(call, "\n");
    }
    if (story->after.text != NULL) {
        print_quoted(call, story->after.label, story->after.text);
        say(call, "\n");
    }
    for (size_t i = 0; i < story->note_count; i++) {
        json_array_append_new(notes, json_string(story->notes[i]));
        say(call, "%s\n", escape_line(story->notes[i], call->arena));
    }
    for (size_t i = 0; i < story->then.count; i++) {
        json_array_append_new(then, entry_as_json(story->then.records[i]));
        print_row(review, story->then.records[i], "");
    }
    json_object_update_new(call->result,
                           json_pack("{ss? ss? so so}", "original", story->before.text, "text",
                                     story->after.text, "notes", notes, "then", then));
}

static bool show(struct review *review, struct error *err)
{
    struct invocation *call = review->call;
    const Pb__AuditRecord *record;
    struct entry_story story;
    uint64_t seq = 0;
    if (!options_number(call, review->argument, &seq, err) ||
        (record = log_record(review->log, seq, call->arena, err)) == NULL ||
        !entry_open(review->log, record, &story, call->arena, err))
        return false;
    call->result = entry_as_json(record);
    say(call, "Record %" PRIu64 ", %s: %s\n", seq, phrase_time(record->time, call->arena),
        kind_named(record->kind)->how);
    if (record->conversation[0] != '\0')
        say(call, "Conversation %s: %s\n", escape_line(record->conversation, call->arena),
            escape_line(entry_title(review->log, record, call->arena), call->arena));
    say(call, "\n");
    print_story(review, &story);
    return true;
}

static bool print_hit(struct review *review, const struct search_hit *hit, struct error *err)
{
    static const char *const encodings[] = { "", "plain", "percent", "base64" };
    struct arena arena = { 0 };
    const Pb__AuditRecord *record = log_record(review->log, hit->seq, &arena, err);
    if (record != NULL && review->call->json) {
        json_t *item = entry_as_json(record);
        json_object_set_new(item, "match", json_string(encodings[hit->how]));
        print_item(review, item);
    } else if (record != NULL) {
        print_row(review, record,
                  hit->how == MATCH_PLAIN ? ""
                                          : arena_printf(&arena, "(%s) ", encodings[hit->how]));
    }
    review->printed++;
    arena_free(&arena);
    return record != NULL;
}

static bool search(struct review *review, struct error *err)
{
    struct invocation *call = review->call;
    struct search found;
    const char *term =
        strcmp(review->argument, "-") ? review->argument : input_text("-", call->arena, err);
    if (term == NULL || !search_log(review->log, review->filter, term, &found, call->arena, err))
        return false;
    say(call, "%s\n%s\n%s", found.answer, found.scope, found.hit_count > 0 ? "\n" : "");
    for (size_t i = 0; i < found.hit_count; i++)
        if (!print_hit(review, found.hits[i], err))
            return false;
    if (found.hit_count > 0)
        remark(call, "\nTo open one: airlock audit show NUMBER\n");
    end_array(review);
    return true;
}

static bool summarize(struct review *review, struct error *err)
{
    struct invocation *call = review->call;
    struct summary summary;
    if (!summary_make(review->log, review->filter, &summary, err))
        return false;
    call->result = summary_as_json(&summary);
    say(call, "%s\n%s", summary_chart(&summary, call->arena), summary_words(&summary, call->arena));
    return true;
}

static bool export(struct review *review, struct error *err)
{
    struct invocation *call = review->call;
    bool to_file = review->argument != NULL && strcmp(review->argument, "-") != 0;
    struct report report = { review->log, review->filter, option(call, "format"),
                             to_file ? review->argument : NULL,
                             .public_only = option(call, "public") != NULL };
    if (call->json && !to_file)
        return wrong_usage(call, err, "With --json, name a file for the export.");
    if (!report_export(&report, call->client, call->arena, err))
        return false;
    const char *path = escape_line(to_file ? report.path : "standard output", call->arena);
    call->result = json_pack("{ss ss sI}", "file", path, "format", report.format, "records",
                             (json_int_t)report.count);
    remark(call, "Wrote %s to %s.%s\n", counted(report.count, "record", call->arena), path,
           report.public_only ? "" : " It holds private drafts too; --public leaves them out.");
    return true;
}

static bool check(struct review *review, const char *file, const char *checkpoint_path,
                  struct verdict *verdict, struct error *err)
{
    struct log_keys keys;
    struct checkpoint kept;
    bool ours = file == NULL || (checkpoint_path == NULL && keys_exist());
    struct log_trust trust = { ours ? &keys : NULL, checkpoint_path ? &kept : NULL };
    if ((checkpoint_path != NULL && !checkpoint_read(&kept, checkpoint_path, err)) ||
        (file == NULL && !log_open(&review->log, review->call->client, err)) ||
        (ours && !log_keys_load(&keys, path_in(PLACE_STATE, ""), err)) ||
        !(file ? verify_export(file, trust, verdict, err)
               : verify_log(review->log, trust, verdict, err)))
        return false;
    const char *source = checkpoint_path ? "checkpoint" : ours ? "home" : "export";
    review->call->result = json_pack(
        "{sb sI sI ss so?}", "ok", verdict->problem == NULL, "records",
        (json_int_t)verdict->head.seq, "approvals", (json_int_t)verdict->approvals, "keys", source,
        "first_bad", verdict->problem ? json_integer((json_int_t)verdict->bad) : NULL);
    return verdict->problem == NULL ||
           fail_with(
               err, ERR_FAILED,
               "The audit log does NOT verify. Keep it as it is, and compare it with a backup.",
               "record %" PRIu64 " %s", verdict->bad, verdict->problem);
}

static bool verify(struct review *review, struct error *err)
{
    struct invocation *call = review->call;
    struct verdict verdict;
    const char *kept = option(call, "checkpoint");
    if (!check(review, review->argument, kept, &verdict, err))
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

/* An older checkpoint in its place is checked first, so that a new one never hides a rollback. */
static bool checkpoint(struct review *review, struct error *err)
{
    struct invocation *call = review->call;
    struct verdict verdict;
    const char *path = review->argument;
    char passphrase[PASSPHRASE_MAX] = "";
    bool ready = check(review, NULL, access(path, F_OK) == 0 ? path : NULL, &verdict, err) &&
                 (!keys_locked() || input_passphrase("Passphrase: ", passphrase, err));
    const char *key =
        ready ? checkpoint_write(&verdict.head, path, passphrase, call->arena, err) : NULL;
    sodium_memzero(passphrase, sizeof passphrase);
    if (key == NULL)
        return false;
    json_object_set_new(call->result, "public_key", json_string(key));
    say(call,
        "Wrote a checkpoint of %s to %s, with its .minisig and .pub files.\n"
        "Keep them away from this computer. They hold nothing private.\n\n"
        "To check the log:         airlock audit verify --checkpoint FILE\n"
        "To check the checkpoint:  minisign -Vm FILE -P %s\n",
        counted(verdict.head.seq, "record", call->arena), escape_line(path, call->arena), key);
    return true;
}

static const struct action {
    const char *name;
    int min_args, max_args;
    bool opens_log;
    const char *options; /* those that it takes, each between spaces */
    bool (*run)(struct review *review, struct error *err);
} actions[] = {
#define FILTERS " since until direction kind conversation before "
    { "list", 0, 0, true, FILTERS "limit ", list },
    { "show", 1, 1, true, "", show },
    { "search", 1, 1, true, FILTERS, search },
    { "summary", 0, 0, true, " since until ", summarize },
    { "export", 0, 1, true, FILTERS "format public ", export },
    { "verify", 0, 1, false, " checkpoint ", verify },
    { "checkpoint", 1, 1, false, "", checkpoint },
};

static bool takes_its_options(struct invocation *call, const struct action *action)
{
    for (size_t i = 0; i < OPTIONS_MAX; i++)
        if (call->options[i].count > 0 &&
            !strstr(action->options,
                    arena_printf(call->arena, " %s ", call->command->options[i].name)))
            return false;
    return true;
}

static bool run(struct invocation *call, struct error *err)
{
    const struct action *action = actions;
    int given = call->arg_count > 0 ? call->arg_count - 1 : 0;
    while (call->arg_count > 0 && strcmp(action->name, call->args[0]) != 0)
        if (++action == actions + COUNT(actions))
            return wrong_usage(call, err, "The audit command cannot do that.");
    if (given < action->min_args || given > action->max_args || !takes_its_options(call, action))
        return wrong_usage(call, err, "A word is missing from that command, or does not belong.");
    struct review review = { .call = call, .argument = given > 0 ? call->args[1] : NULL };
    bool ok = options_filter(call, &review.filter, err) &&
              (!action->opens_log || log_open(&review.log, call->client, err)) &&
              action->run(&review, err);
    if (!ok && review.printed > 0) /* no error can be added to an array that has begun */
        end_array(&review);
    sqlite3_close(review.log);
    return ok;
}

const struct command audit_command = {
    "audit",
    GROUP_INSPECT,
    "list [FILTER]... [--limit N]\nshow NUMBER\nsearch TEXT [FILTER]...\nsummary\n"
    "export [FILE] [--format FORMAT] [--public] [FILTER]...\ncheckpoint FILE\n"
    "verify [EXPORT] [--checkpoint FILE]",
    "See what left this house, and check the record of it",
    { { "since", "DATE", "Filter: from this day, such as 2027-03-14" },
      { "until", "DATE", "Filter: up to the end of this day" },
      { "direction", "WAY", "Filter: out (to the web), in (to local) or home" },
      { "kind", "KINDS", "Filter: such as approve,web_message" },
      { "conversation", "ID", "Filter: one conversation" },
      { "before", "NUMBER", "Filter: records before this one" },
      { "limit", "N", "List the newest N, or all; else 40, or all with --json" },
      { "format", "FORMAT", "jsonl, csv or html; else from the file's name" },
      { "public", NULL, "Leave private content out of an export" },
      { "checkpoint", "FILE", "Also catch a log that was cut, rolled back or replaced" } },
    0,
    2,
    run,
};
