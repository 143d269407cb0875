#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/utf8.h"
#include "tui/audit/checkpoint.h"
#include "tui/audit/entry.h"
#include "tui/person_keys.h"
#include "tui/plain.h"
#include "tui/printing.h"
#include "tui/words.h"

enum { LIST_RECORDS = 40, SUBJECT_BYTES = 60 };

struct review {
    struct invocation *call;
    const char *argument; /* NULL if there is none */
    sqlite3 *log;
    struct log_filter filter;
    bool filtered;
    uint64_t printed;
};

static bool read_number(struct invocation *call, const char *text, uint64_t *out, struct error *err)
{
    if (text == NULL)
        return true;
    *out = strlen(text) < 19 && !text[strspn(text, "0123456789")] ? strtoull(text, NULL, 10) : 0;
    return *out > 0 || wrong_usage(call, err, "A record's number, or a limit, is 1 or more.");
}

/* The start of that day, or of one `later`, where the person lives. */
static bool read_day(struct invocation *call, const char *text, int later, int64_t *out,
                     struct error *err)
{
    if (text == NULL)
        return true;
    struct tm day = { .tm_isdst = -1 };
    const char *end = strptime(text, "%Y-%m-%d", &day);
    struct tm checked = day;
    day.tm_mday += later;
    *out = mktime(&day);
    return (end != NULL && *end == '\0' && mktime(&checked) != -1 &&
            checked.tm_mday == strtol(strrchr(text, '-') + 1, NULL, 10)) ||
           wrong_usage(call, err, "Write a date as year-month-day, such as 2027-03-14.");
}

static bool read_kinds(struct invocation *call, struct log_filter *filter, struct error *err)
{
    const char *direction = option(call, "direction"), *known = record_kinds[0].name;
    struct setting_values given = option_all(call, "kind");
    for (size_t i = 0; i < given.count; i++)
        filter->kinds = i == 0 ? given.items[0]
                               : arena_printf(call->arena, "%s,%s", filter->kinds, given.items[i]);
    for (size_t i = 1; i < record_kind_count; i++)
        known = arena_printf(call->arena, "%s, %s", known, record_kinds[i].name);
    for (struct slice rest = slice_of(filter->kinds ? filter->kinds : ""), kind;
         slice_split(&rest, ',', &kind);)
        if (kind_named(arena_text(call->arena, kind))->name[0] == '\0')
            return fail_with(err, ERR_USAGE, "There is no such kind of record.", "use %s", known);
    if (direction != NULL && kinds_going(direction, NULL, call->arena)[0] == '\0')
        return wrong_usage(call, err, "A direction is out, in or home.");
    if (direction != NULL)
        filter->kinds = kinds_going(direction, filter->kinds, call->arena);
    return true;
}

static bool read_filter(struct review *review, struct error *err)
{
    struct invocation *call = review->call;
    struct log_filter *filter = &review->filter;
    filter->conversation = option(call, "conversation");
    bool ok = read_day(call, option(call, "since"), 0, &filter->since, err) &&
              read_day(call, option(call, "until"), 1, &filter->until, err) &&
              read_number(call, option(call, "before"), &filter->before, err) &&
              read_kinds(call, filter, err);
    review->filtered =
        filter->since || filter->until || filter->before || filter->kinds || filter->conversation;
    return ok;
}

static void print_row(struct review *review, const Pb__AuditRecord *record)
{
    struct arena arena = { 0 };
    struct slice subject = slice_of(entry_subject(record, &arena));
    struct slice start = utf8_prefix(subject, SUBJECT_BYTES);
    say(review->call, "%6" PRIu64 "  %s  %-16s  %-16s | %s%s\n", record->seq,
        words_time(record->time, &arena), kind_named(record->kind)->how,
        plain_line(record->conversation, &arena), plain_line(arena_text(&arena, start), &arena),
        start.len < subject.len ? "..." : "");
    arena_free(&arena);
}

/* An array is printed as it is read, so that a long log takes no more memory than a short one. */
static void print_item(struct review *review, json_t *item)
{
    putchar(review->printed > 0 ? ',' : '[');
    json_dumpf(item, stdout, JSON_ENSURE_ASCII | JSON_ESCAPE_SLASH);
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
        print_item(review, entry_describe(record));
    else
        print_row(review, record);
    review->printed++;
    return !ferror(stdout);
}

static bool keep_seq(void *seq, const Pb__AuditRecord *record)
{
    *(uint64_t *)seq = record->seq;
    return true;
}

static bool list(struct review *review, struct error *err)
{
    struct invocation *call = review->call;
    const char *most = option(call, "limit");
    uint64_t limit = call->json || most ? 0 : LIST_RECORDS, first = 1;
    if (most != NULL && strcmp(most, "all") != 0 && !read_number(call, most, &limit, err))
        return false;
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
        say(call, "%s\n", plain_line(story->notes[i], call->arena));
    }
    for (size_t i = 0; i < story->then.count; i++) {
        json_array_append_new(then, entry_describe(story->then.records[i]));
        print_row(review, story->then.records[i]);
    }
    json_object_update_new(call->result,
                           json_pack("{ss? ss? so so}", "original", story->before.text, "text",
                                     story->after.text, "notes", notes, "then", then));
}

static bool show(struct review *review, struct error *err)
{
    struct invocation *call = review->call;
    struct log_page page;
    struct entry_story story;
    uint64_t seq = 0;
    if (!read_number(call, review->argument, &seq, err) ||
        !log_page(review->log, (struct log_filter){ .after = seq - 1, .before = seq + 1 }, &page,
                  call->arena, err))
        return false;
    if (page.count == 0)
        return fail(err, ERR_NOT_FOUND,
                    "There is no such record. See them with: airlock audit list");
    const Pb__AuditRecord *record = page.records[0];
    if (!entry_open(review->log, record, &story, call->arena, err))
        return false;
    call->result = entry_describe(record);
    say(call, "Record %" PRIu64 ", %s: %s\n", seq, words_time(record->time, call->arena),
        kind_named(record->kind)->how);
    if (record->conversation[0] != '\0')
        say(call, "Conversation %s: %s\n", plain_line(record->conversation, call->arena),
            plain_line(entry_title(review->log, record, call->arena), call->arena));
    say(call, "\n");
    print_story(review, &story);
    return true;
}

static bool check(struct review *review, const char *export, const char *checkpoint_path,
                  struct verdict *verdict, struct error *err)
{
    struct log_keys keys;
    struct checkpoint kept;
    bool ours = export == NULL || (checkpoint_path == NULL && keys_exist());
    struct log_trust trust = { ours ? &keys : NULL, checkpoint_path ? &kept : NULL };
    if ((checkpoint_path != NULL && !checkpoint_read(&kept, checkpoint_path, err)) ||
        (export == NULL && !log_open(&review->log, review->call->client, err)) ||
        (ours && !log_keys_load(&keys, path_in(PLACE_STATE, ""), err)) ||
        !(export ? verify_export(export, trust, verdict, err)
                 : verify_log(review->log, trust, verdict, err)))
        return false;
    const char *source = checkpoint_path ? "checkpoint" : ours ? "home" : "export";
    review->call->result = json_pack(
        "{sb sI sI ss so?}", "ok", verdict->problem == NULL, "records",
        (json_int_t)verdict->head.seq, "approvals", (json_int_t)verdict->approvals, "keys", source,
        "first_bad", verdict->problem ? json_integer((json_int_t)verdict->bad) : NULL);
    return verdict_intact(verdict, err);
}

static bool verify(struct review *review, struct error *err)
{
    struct invocation *call = review->call;
    struct verdict verdict;
    const char *kept = option(call, "checkpoint");
    if (!check(review, review->argument, kept, &verdict, err))
        return false;
    say(call, "The audit log is intact: %s, with %s that you signed.\n",
        counted(verdict.head.seq, "record", call->arena),
        counted(verdict.approvals, "approval", call->arena));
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
    const char *key = check(review, NULL, access(path, F_OK) == 0 ? path : NULL, &verdict, err)
                          ? checkpoint_write(&verdict.head, path, call->arena, err)
                          : NULL;
    if (key == NULL)
        return false;
    json_object_set_new(call->result, "public_key", json_string(key));
    say(call,
        "Wrote a checkpoint of %s to %s, with its .minisig and .pub files.\n"
        "Keep them away from this computer. They hold nothing private.\n\n"
        "To check the log:         airlock audit verify --checkpoint FILE\n"
        "To check the checkpoint:  minisign -Vm FILE -P %s\n",
        counted(verdict.head.seq, "record", call->arena), plain_line(path, call->arena), key);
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
    bool ok = read_filter(&review, err) &&
              (!action->opens_log || log_open(&review.log, call->client, err)) &&
              action->run(&review, err);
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
