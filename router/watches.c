#include "router/watches.h"

#include <stdio.h>
#include <string.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "router/approvals.h"
#include "router/audit.h"
#include "router/conversations.h"
#include "router/drafts.h"
#include "router/messages.h"
#include "router/settings_log.h"
#include "router/turns.h"
#include "router/watch_list.h"
#include "schemas/standing_approval.h"

enum { ACTIVE_MAX = 50 };
/* In seconds. The first two are how long local agents are held before and after a run is due. */
enum { QUIET_BEFORE = 3, QUIET_AFTER = 2, TRY_AGAIN_AFTER = 60 };
/* A machine that has just woken has no network yet, and a run that failed for that would not be
 * made up. A timer that rings this late shows that it slept, and a run then waits this long. */
enum { LATE_RING = 30, WAKING = 60 };

/* A watch as its record has it. */
struct watch {
    const char *id, *text, *signature;
    Pb__Schedule schedule;
    int64_t due;
};

Pb__Schedule watch_schedule_in(sqlite3_stmt *row, int first_column)
{
    Pb__Schedule schedule = PB__SCHEDULE__INIT;
    schedule.period = sqlite3_column_int64(row, first_column);
    schedule.start = sqlite3_column_int64(row, first_column + 1);
    schedule.until = sqlite3_column_int64(row, first_column + 2);
    return schedule;
}

int64_t watch_next_time(const Pb__Schedule *schedule, int64_t last_run, int64_t now)
{
    struct error unusable;
    if (!schedule_check(schedule, &unusable) || now >= schedule->until)
        return 0;
    if (last_run < -1 || last_run >= schedule_run_at(schedule, schedule->until - 1))
        return 0;
    return schedule_time_of(schedule, last_run + 1);
}

#define FACT(name) "json_extract(facts, '$." name "')"

/* Brings the tables up to the log: after a record of ours, and after those that a restore kept. */
static void follow_log(struct store *store)
{
    /* clang-format off */
    store_run(store,
              "INSERT INTO signed_watches SELECT seq, " FACT("draft") ", " FACT("text") ", "
              FACT("period") ", " FACT("start") ", " FACT("until") ", " FACT("signature") ", "
              "coalesce(" FACT("source") ", ''), " FACT("bits") " FROM audit "
              "WHERE kind = 'watch' AND seq NOT IN (SELECT seq FROM signed_watches)", NO_VALUES);
    store_run(store,
              "INSERT INTO watch_ends SELECT seq, " FACT("watch") ", " FACT("via") " FROM audit "
              "WHERE kind = 'watch_end' AND seq NOT IN (SELECT seq FROM watch_ends)", NO_VALUES);
    store_run(store,
              "INSERT INTO watch_runs "
              "SELECT seq, " FACT("watch") ", " FACT("run") ", time, conversation, " FACT("text")
              " FROM audit WHERE kind = 'watch_run' AND seq NOT IN (SELECT seq FROM watch_runs) "
              "ORDER BY seq", NO_VALUES);
    /* clang-format on */
}

static void record(struct router *router, enum record_kind_id kind, const char *conversation,
                   json_t *facts)
{
    audit_append(router, kind, conversation, facts, NULL);
    follow_log(router->store);
}

static bool is_signed(const struct router *router, const char *draft, const char *text,
                      const Pb__Schedule *schedule, struct slice signature)
{
    char digest[DIGEST_CHARS + 1];
    digest_of(slice_of(text), digest); /* of the very bytes that will cross */
    struct approval approval = { router->installation, draft, digest };
    return standing_approval_verify(approval, schedule, signature, router->person_sign_key);
}

static bool may_add(struct router *router, const Pb__Draft *draft,
                    const Pb__StandingApproval *wanted, struct error *err)
{
    int64_t now = time(NULL);
    if (!schedule_check(wanted->schedule, err))
        return false;
    if (!approval_check_digest(draft, wanted->decision, err))
        return false;
    if (!is_signed(router, draft->id, draft->text, wanted->schedule,
                   slice_of_bytes(wanted->decision->signature)))
        return fail(err, ERR_POLICY, "The watch is not signed with your key, so nothing was sent.");
    if (now >= wanted->schedule->until)
        return fail(err, ERR_USAGE, "That end date is past. Give a later one.");
    if (draft->follows > 0)
        return fail(err, ERR_POLICY,
                    "A watch sends its words alone, so it cannot be a follow-up. Make a draft that "
                    "starts afresh.");
    sqlite3_stmt *active = store_query(
        router->store, "SELECT count(*) FROM watches WHERE ended IS NULL AND until > ?", INT(now));
    if (store_number(router->store, active) >= ACTIVE_MAX)
        return fail(err, ERR_LIMIT, "There are 50 watches already. End one that you do not need.");
    return true;
}

/* The draft's bits are in this record alone, since no run adds any. */
bool watch_add(struct call *call, struct error *err)
{
    struct router *router = call->router;
    struct arena *arena = &call->arena;
    const Pb__StandingApproval *wanted = call->request->add_watch;
    if (wanted->decision == NULL || wanted->schedule == NULL)
        return fail(err, ERR_USAGE, "A watch needs a decision and a schedule.");
    struct settings settings;
    if (!settings_current(router, &settings, arena, err))
        return false;
    Pb__Draft *draft = draft_find_pending(router->store, wanted->decision->draft, arena, err);
    if (draft == NULL)
        return false;
    if (!may_add(router, draft, wanted, err))
        return false;
    if (!approval_pay(router, draft, &settings, arena, err))
        return false;

    draft_decide(router->store, draft->id, PB__DRAFT__STATE__SENT, "");
    json_t *facts = approval_facts(wanted->decision, draft, &settings, arena);
    json_put_number(facts, "period", (uint64_t)wanted->schedule->period);
    json_put_number(facts, "start", (uint64_t)wanted->schedule->start);
    json_put_number(facts, "until", (uint64_t)wanted->schedule->until);
    if (draft->source[0] != '\0')
        json_put_text(facts, "source", draft->source);
    else if (draft->owner[0] != '\0')
        json_put_text(facts, "source", draft->owner);
    record(router, RECORD_WATCH, "", facts);
    router->watch_clock.must_look = true;
    return watch_reply_with(call, draft->id, err);
}

static void record_end(struct router *router, const char *id, const char *text, const char *via)
{
    json_t *facts = json_object();
    json_put_text(facts, "watch", id);
    json_put_text(facts, "text", text);
    json_put_text(facts, "via", via);
    record(router, RECORD_WATCH_END, "", facts);
}

/* To end one twice is no error. */
bool watch_end(struct call *call, struct error *err)
{
    struct router *router = call->router;
    const char *id = call->request->end_watch->id;
    if (strcmp(id, router->watch_clock.watch) == 0)
        job_stop_in(router, router->watch_clock.conversation);
    sqlite3_stmt *row = store_query(
        router->store, "SELECT text FROM watches WHERE id = ? AND ended IS NULL", TEXT(id));
    if (store_next(router->store, row))
        record_end(router, id, column_text(row, 0, &call->arena), "person");
    router->watch_clock.must_look = true;
    return watch_reply_with(call, id, err);
}

/* That whose next run is due soonest. Its `due` is 0 if there is none. */
static struct watch find_next(struct store *store, int64_t now, struct arena *arena)
{
    struct watch next = { 0 };
    sqlite3_stmt *rows = store_query(store,
                                     "SELECT period, start, until, last_run, id, text, signature "
                                     "FROM watches WHERE ended IS NULL ORDER BY seq",
                                     NO_VALUES);
    while (store_next(store, rows)) {
        Pb__Schedule schedule = watch_schedule_in(rows, 0);
        int64_t due = watch_next_time(&schedule, sqlite3_column_int64(rows, 3), now);
        if (due == 0 || (next.due != 0 && next.due <= due))
            continue;
        next.id = column_text(rows, 4, arena);
        next.text = column_text(rows, 5, arena);
        next.signature = column_text(rows, 6, arena);
        next.schedule = schedule;
        next.due = due;
    }
    return next;
}

static bool is_still_signed(const struct router *router, const struct watch *watch)
{
    uint8_t signature[crypto_sign_BYTES];
    size_t len = 0;
    if (sodium_hex2bin(signature, sizeof signature, watch->signature, strlen(watch->signature),
                       NULL, &len, NULL) != 0)
        return false;
    struct slice bytes = { (const char *)signature, len };
    return is_signed(router, watch->id, watch->text, &watch->schedule, bytes);
}

/* One transaction records the run and starts its conversation. Its number is that of the present
 * period, so however many were missed, one is made up. */
static bool cross(struct router *router, struct job *job, const struct watch *watch, int64_t now,
                  struct error *err)
{
    if (!settings_current(router, &job->settings, &job->arena, err))
        return false;
    store_run(
        router->store,
        "UPDATE conversations SET earlier_run = 1 "
        "WHERE NOT earlier_run AND id IN (SELECT conversation FROM watch_runs WHERE watch = ?)",
        TEXT(watch->id));
    conversation_insert(router->store, job->conversation, PB__SIDE__WEB, watch->text, "");
    json_t *facts = json_object();
    json_put_text(facts, "watch", watch->id);
    json_put_number(facts, "run", (uint64_t)schedule_run_at(&watch->schedule, now));
    json_put_text(facts, "text", watch->text);
    record(router, RECORD_WATCH_RUN, job->conversation, facts);
    return turn_begin(router, job, watch->text, err);
}

static bool begin_run(struct router *router, const struct watch *watch, int64_t now,
                      struct error *err)
{
    struct watch_clock *clock = &router->watch_clock;
    if (!is_still_signed(router, watch)) {
        record_end(router, watch->id, watch->text, "check");
        return store_commit(router->store, err);
    }
    char conversation[ID_CHARS + 1];
    id_random(conversation);
    struct job *job = job_new(router, PB__SIDE__WEB, conversation);
    if (!cross(router, job, watch, now, err)) {
        job_fail(router, job, err);
        return false;
    }
    snprintf(clock->watch, sizeof clock->watch, "%s", watch->id);
    memcpy(clock->conversation, conversation, sizeof conversation);
    return true;
}

/* Every run that is over, also one that a crash cut short. */
static void bring_runs_home(struct router *router, struct arena *arena)
{
    struct store *store = router->store;
    struct string_list ids = { 0 };
    sqlite3_stmt *rows =
        store_query(store,
                    "SELECT id FROM conversations JOIN watch_runs ON conversation = id "
                    "WHERE side = 'web'",
                    NO_VALUES);
    while (store_next(store, rows))
        ARENA_PUSH(arena, ids.items, ids.count, column_text(rows, 0, arena));
    if (ids.count == 0)
        return;
    for (size_t i = 0; i < ids.count; i++) {
        if (job_in(router, ids.items[i]) != NULL)
            continue; /* the person has asked in it, in the moment since the run ended */
        store_run(store,
                  "INSERT INTO watch_failures "
                  "SELECT id, failure_code, failure_message, coalesce(failure_detail, '') "
                  "FROM conversations WHERE id = ? AND failure_code != 'cancelled'",
                  TEXT(ids.items[i]));
        conversation_move_home(router, ids.items[i]);
    }
    /* The pages of a year's runs would fill the disk. Each answer keeps the passages that it used.
     */
    store_run(store,
              "DELETE FROM pages WHERE conversation IN ("
              "  SELECT id FROM conversations AS run WHERE earlier_run AND NOT EXISTS ("
              "    SELECT 1 FROM messages WHERE conversation = run.id AND side = 'local'))",
              NO_VALUES);
}

/* Runs take turns, so that a small machine is not swamped after a long sleep. Sets the time at
 * which to look again, or 0 if only an event can change anything. */
static bool look(struct router *router, int64_t *again, struct arena *arena, struct error *err)
{
    struct watch_clock *clock = &router->watch_clock;
    follow_log(router->store);
    bring_runs_home(router, arena);
    int64_t now = time(NULL);
    struct watch next = find_next(router->store, now, arena);
    if (!store_commit(router->store, err))
        return false;
    bool is_waking = now >= clock->woke_at && now < clock->woke_at + WAKING;
    if (is_waking && next.due != 0 && next.due < clock->woke_at + WAKING)
        next.due = clock->woke_at + WAKING;
    if (next.due == 0) {
        *again = 0;
    } else if (now < next.due - QUIET_BEFORE) {
        *again = next.due - QUIET_BEFORE;
    } else if (now < next.due) {
        clock->quiet_until_ms = clock_ms() + (next.due - now + QUIET_AFTER) * 1000;
        *again = next.due;
    } else {
        *again = now; /* if no run begins, the next watch has its turn */
        return begin_run(router, &next, now, err);
    }
    return true;
}

/* The timer follows the date, so it also rings when the machine wakes, or its clock is set. */
static void set_timer(struct watch_clock *clock, int64_t when)
{
    struct itimerspec ring = { .it_value.tv_sec = when };
    if (when == 0)
        ring.it_value.tv_sec = time(NULL) + SECONDS_PER_WEEK;
    clock->rings_at = ring.it_value.tv_sec;
    timerfd_settime(clock->timer, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &ring, NULL);
}

void watches_run(struct router *router)
{
    struct watch_clock *clock = &router->watch_clock;
    if (job_in(router, clock->conversation) != NULL)
        return;
    if (clock->conversation[0] == '\0' && !clock->must_look)
        return;
    clock->conversation[0] = '\0';
    clock->watch[0] = '\0';
    clock->must_look = false;

    struct arena arena = { 0 };
    int64_t again = 0;
    clock->is_held_up = !look(router, &again, &arena, &clock->why_held_up);
    if (clock->is_held_up)
        again = time(NULL) + TRY_AGAIN_AFTER;
    set_timer(clock, again);
    arena_free(&arena);
}

void watches_hear_timer(struct router *router)
{
    uint64_t rings;
    ssize_t ignored = read(router->watch_clock.timer, &rings, sizeof rings);
    (void)ignored; /* it fails when the clock was set, which is a reason to look too */
    int64_t now = time(NULL);
    if (now - router->watch_clock.rings_at >= LATE_RING)
        router->watch_clock.woke_at = now;
    router->watch_clock.must_look = true;
}

bool watches_need_quiet(const struct router *router)
{
    return clock_ms() < router->watch_clock.quiet_until_ms;
}

bool watches_open(struct router *router, struct error *err)
{
    router->watch_clock.must_look = true;
    router->watch_clock.timer = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK);
    if (router->watch_clock.timer < 0)
        return fail_errno(err, ERR_FAILED, "Too many files are open. Close some programs.",
                          "timerfd");
    return true;
}
