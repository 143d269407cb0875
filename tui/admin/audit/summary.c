#include "tui/admin/audit/summary.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "base/bound.h"
#include "schemas/record_kinds.h"
#include "tui/kit/as_json.h"
#include "tui/kit/phrases.h"

/* Approving is a reflex when most of the latest decisions were a yes, given too fast to read. */
enum { RECENT = 10, HASTY_MIN = 8, GLANCE_MS = 2000, MS_PER_BYTE = 10, BAR_WIDTH = 30 };

struct tally {
    struct summary *out;
    int64_t end;    /* of the last week */
    unsigned hasty; /* a bit for each decision, the latest lowest */
    char draft[ID_CHARS + 1];
    int64_t drafted;
};

/* A watch is one crossing, however often it runs. */
static bool is_signed(const char *kind)
{
    return kind_is(kind, RECORD_APPROVE) || kind_is(kind, RECORD_WATCH);
}

static void count_decision(struct tally *tally, const Pb__AuditRecord *record, const json_t *facts)
{
    bool approved = is_signed(record->kind);
    uint64_t ms = (uint64_t)field_number(facts, "reading_ms");
    if (!approved)
        tally->out->denied++;
    if (ms > 0)
        tally->out->timed++;
    tally->out->reading_ms += ms;
    /* A command cannot time the reading, but it was no longer than the draft's life. */
    if (ms == 0 && strcmp(tally->draft, field_text(facts, "draft")) == 0)
        ms = ((uint64_t)record->time - (uint64_t)tally->drafted) * 1000 + 1;
    bool hasty = ms > 0 && ms < GLANCE_MS + MS_PER_BYTE * strlen(field_text(facts, "text"));
    if (approved)
        tally->hasty = tally->hasty << 1 | hasty;
    else
        tally->hasty = 0; /* whoever turns a draft down is still reading */
}

static void add(struct week *week, const char *kind, const json_t *facts)
{
    if (kind_is(kind, RECORD_WEB_MESSAGE))
        week->typed++;
    if (is_signed(kind)) {
        week->crossings++;
        week->bits += (uint64_t)field_number(facts, "bits");
    }
    if (kind_is(kind, RECORD_LINK)) {
        week->links++;
        week->bits += (uint64_t)field_number(facts, "bits");
    }
}

/* NULL for a time outside the chart. */
static struct week *week_of(const struct tally *tally, int64_t time)
{
    if (time >= tally->end)
        return NULL;
    for (int i = SUMMARY_WEEKS - 1; i >= 0; i--)
        if (time >= tally->out->weeks[i].start)
            return &tally->out->weeks[i];
    return NULL;
}

static bool count(void *context, const Pb__AuditRecord *record)
{
    struct tally *tally = context;
    const char *kind = record->kind;
    if (kind_is(kind, RECORD_INTAKE)) {
        tally->out->account_fetches++;
        return true;
    }
    json_t *facts = NULL;
    if (!kind_is(kind, RECORD_WEB_MESSAGE)) /* those are only counted */
        facts = json_loads(record->facts, 0, NULL);
    if (kind_is(kind, RECORD_RECOVERED))
        kind = field_text(facts, "was");
    if (kind_is(kind, RECORD_WATCH_RUN))
        tally->out->watch_runs++;
    add(&tally->out->total, kind, facts);
    struct week *week = week_of(tally, record->time);
    if (week != NULL)
        add(week, kind, facts);
    bool decides = is_signed(record->kind) || kind_is(record->kind, RECORD_DENY);
    if (decides && strcmp(field_text(facts, "via"), "restore") != 0)
        count_decision(tally, record, facts);
    if (json_object_get(facts, "bound_void") != NULL)
        tally->out->unbounded++;
    if (kind_is(kind, RECORD_DRAFT)) {
        snprintf(tally->draft, sizeof tally->draft, "%s", field_text(facts, "draft"));
        tally->drafted = record->time;
    }
    json_decref(facts);
    return true;
}

static int64_t monday(time_t within, int weeks_later)
{
    struct tm day = { 0 };
    localtime_r(&within, &day);
    int since_monday = (day.tm_wday + 6) % 7; /* tm_wday counts from Sunday */
    struct tm midnight = { .tm_year = day.tm_year,
                           .tm_mon = day.tm_mon,
                           .tm_mday = day.tm_mday - since_monday + 7 * weeks_later,
                           .tm_isdst = -1 };
    return mktime(&midnight);
}

static void read_void_now(sqlite3 *log, struct summary *out)
{
    static const char query[] =
        "SELECT value FROM recorded_settings WHERE key = '" BOUND_GAPS_KEY "'";
    sqlite3_stmt *row = NULL;
    if (sqlite3_prepare_v2(log, query, -1, &row, NULL) == SQLITE_OK &&
        sqlite3_step(row) == SQLITE_ROW)
        sqlite3_snprintf(sizeof out->void_now, out->void_now, "%s", sqlite3_column_text(row, 0));
    sqlite3_finalize(row);
}

bool summary_make(sqlite3 *log, struct log_filter filter, struct summary *out, struct error *err)
{
    time_t last = filter.until ? filter.until - 1 : time(NULL);
    struct tally tally = { .out = out, .end = monday(last, 1) };
    *out = (struct summary){ 0 };
    for (int i = 0; i < SUMMARY_WEEKS; i++)
        out->weeks[i].start = monday(last, i + 1 - SUMMARY_WEEKS);
    read_void_now(log, out);
    filter.kinds = "draft,approve,watch,deny,web_message,link,recovered,watch_run,intake";
    bool ok = log_each(log, filter, count, &tally, err);
    out->reflex = __builtin_popcount(tally.hasty % (1U << RECENT)) >= HASTY_MIN;
    return ok;
}

const char *summary_chart(const struct summary *summary, struct arena *arena)
{
    const char *chart = "Week of  Typed  Crossings     Bits\n";
    uint64_t most = 1;
    for (int i = 0; i < SUMMARY_WEEKS; i++)
        if (summary->weeks[i].bits > most)
            most = summary->weeks[i].bits;
    for (const struct week *week = summary->weeks; week < summary->weeks + SUMMARY_WEEKS; week++) {
        char day[32] = "";
        struct tm parts;
        if (localtime_r(&(time_t){ week->start }, &parts) != NULL)
            strftime(day, sizeof day, "%e %b", &parts);
        const char *bar = week->bits > 0 ? "  " : "";
        for (uint64_t step = 0; step * most < week->bits * BAR_WIDTH; step++)
            bar = arena_printf(arena, "%s\u2587", bar);
        chart = arena_printf(arena, "%s%-7s %6" PRIu64 " %10" PRIu64 " %8" PRIu64 "%s\n", chart,
                             day, week->typed, week->crossings, week->bits, bar);
    }
    return chart;
}

const char *summary_words(const struct summary *summary, struct arena *arena)
{
    uint64_t approved = summary->total.crossings;
    uint64_t decided = approved + summary->denied;
    const char *words = arena_printf(
        arena,
        "In all: %s through the airlock, with room to hide %s, and %s typed on the web side.\n",
        counted(approved, "crossing", arena), counted(summary->total.bits, "bit", arena),
        counted(summary->total.typed, "message", arena));
    if (summary->total.links > 0)
        words = arena_printf(arena, "%sThose bits include your choice of %s to open.\n", words,
                             counted(summary->total.links, "link", arena));
    if (summary->watch_runs > 0)
        words =
            arena_printf(arena, "%sWatches sent words that you signed %s, which adds no bits.\n",
                         words, counted(summary->watch_runs, "time", arena));
    if (summary->account_fetches > 0)
        words = arena_printf(arena, "%sYour mail and calendar servers were asked %s.\n", words,
                             counted(summary->account_fetches, "time", arena));
    if (summary->unbounded > 0)
        words = arena_printf(
            arena,
            "%sFor %s, a setting gave the two sides another way to talk, so more may have left.\n",
            words, counted(summary->unbounded, "crossing", arena));
    struct slice ids = slice_of(summary->void_now);
    struct slice id;
    while (slice_split(&ids, '\n', &id))
        words =
            arena_printf(arena, "%s%s\n", words, phrase_bound_void(arena_text(arena, id), arena));
    if (decided > 0)
        words = arena_printf(
            arena, "%sYou approved %" PRIu64 " of the %s that you decided (%" PRIu64 "%%).\n",
            words, approved, counted(decided, "draft", arena), 100 * approved / decided);
    if (summary->timed > 0)
        words = arena_printf(
            arena, "%sOn the review screen you read a draft for %s, on average.\n", words,
            counted((summary->reading_ms / summary->timed + 500) / 1000, "second", arena));
    if (summary->reflex)
        words = arena_printf(
            arena,
            "%sLately you have approved drafts within moments. That is an easy habit "
            "to fall into. Your reading is what keeps private things at home, so it is "
            "worth a few seconds more.\n",
            words);
    return words;
}

static json_t *describe_week(const struct week *week)
{
    return json_pack("{sI sI sI sI}", "crossings", (json_int_t)week->crossings, "bits",
                     (json_int_t)week->bits, "typed", (json_int_t)week->typed, "links",
                     (json_int_t)week->links);
}

json_t *summary_as_json(const struct summary *summary)
{
    json_t *weeks = json_array();
    json_t *all = describe_week(&summary->total);
    for (size_t i = 0; i < SUMMARY_WEEKS; i++) {
        json_array_append_new(weeks, describe_week(&summary->weeks[i]));
        json_object_set_new(json_array_get(weeks, i), "start",
                            time_as_json(summary->weeks[i].start));
    }
    json_object_update_new(all, json_pack("{sI sI sI sb so}", "denied", (json_int_t)summary->denied,
                                          "timed", (json_int_t)summary->timed, "reading_ms",
                                          (json_int_t)summary->reading_ms, "reflex",
                                          summary->reflex, "weeks", weeks));
    json_t *void_now = json_array();
    struct slice ids = slice_of(summary->void_now);
    struct slice id;
    while (slice_split(&ids, '\n', &id))
        json_array_append_new(void_now, json_stringn(id.ptr, id.len));
    json_object_set_new(all, "bound_void", void_now);
    json_object_set_new(all, "unbounded", json_integer((json_int_t)summary->unbounded));
    json_object_set_new(all, "watch_runs", json_integer((json_int_t)summary->watch_runs));
    json_object_set_new(all, "account_fetches", json_integer((json_int_t)summary->account_fetches));
    return all;
}
