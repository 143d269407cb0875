#include "tui/talk/today.h"

#include <string.h>
#include <time.h>

#include "base/utf8.h"
#include "tui/kit/phrases.h"
#include "tui/talk/export.h"
#include "tui/talk/stored_watches.h"

#define ANSWER_BYTES (32 * KIB)

const char *const today_headings[TODAY_PARTS] = {
    [TODAY_WATCHES] = "Watches",
    [TODAY_ACCOUNTS] = "Accounts",
    [TODAY_EVENTS] = "Coming up",
    [TODAY_MAIL] = "New mail",
};

/* A run's conversation starts with its question and its answer, whatever was said there since. */
static Pb__Message *fetch_answer(struct client *client, const Pb__WatchRun *run,
                                 struct arena *arena)
{
    if (run == NULL)
        return NULL;
    struct arena all = { 0 };
    struct error forgotten_meanwhile;
    const Pb__Transcript *transcript =
        transcript_fetch(client, run->conversation, &all, &forgotten_meanwhile);
    Pb__Message *answer = NULL;
    if (transcript != NULL && transcript->n_messages >= 2) {
        Pb__Message *stored = transcript->messages[1];
        stored->text = arena_text(&all, utf8_prefix(slice_of(stored->text), ANSWER_BYTES));
        stored->n_activity = 0;
        answer = codec_copy(stored, arena);
    }
    arena_free(&all);
    return answer;
}

bool today_begin(struct today *today, struct client *client, const Pb__StoredWatches *watches,
                 struct error *err)
{
    struct arena *arena = &today->arena;
    Pb__TodayQuestion question = PB__TODAY_QUESTION__INIT;
    today->watches = codec_new(&pb__stored_watches__descriptor, arena);
    if (watches != NULL)
        today->watches = codec_copy(watches, arena);
    for (size_t i = 0; i < today->watches->n_items; i++) {
        const Pb__StoredWatch *watch = today->watches->items[i];
        if (watch->state == PB__STORED_WATCH__STATE__REMOVED || watch->end_told)
            continue;
        if (watch->answered == NULL || watch->answered->told)
            continue;
        Pb__AnswerPair *pair = codec_new(&pb__answer_pair__descriptor, arena);
        pair->question = watch->text;
        pair->latest = fetch_answer(client, watch->answered, arena);
        pair->earlier = fetch_answer(client, watch->compared, arena);
        ARENA_PUSH(arena, question.answers, question.n_answers, pair);
        ARENA_PUSH(arena, today->compared, today->compared_count, watch);
    }
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(FAILING_ACCOUNTS, failing_accounts, EMPTY), arena, err);
    if (answer == NULL)
        return false;
    today->accounts = answer->failing_accounts;
    return monitor_tell(MONITOR(BEGIN_TODAY, begin_today, &question), err);
}

static struct today_line *add_line(struct today *today, enum today_part part, const char *label,
                                   const char *untrusted_text)
{
    struct today_line *line = arena_alloc(&today->arena, sizeof *line);
    line->part = part;
    line->label = label;
    line->short_label = label;
    line->untrusted_text = untrusted_text;
    line->untrusted_more = "";
    ARENA_PUSH(&today->arena, today->lines, today->count, line);
    return line;
}

/* For trouble, which no file holds. */
static void ask_about_words(struct today *today, struct today_line *line, const char *title)
{
    line->is_trouble = true;
    line->question = "What went wrong here, and what can I do?";
    line->source = codec_new(&pb__source__descriptor, &today->arena);
    line->source->kind = PB__SOURCE__KIND__COMPUTED;
    line->source->title = title;
    line->source->text =
        arena_printf(&today->arena, "%s\n%s", line->untrusted_text, line->untrusted_more);
}

static void put_figures(struct buf *out, const char *label, const char *const *figures,
                        size_t count)
{
    if (count == 0)
        return;
    buf_printf(out, "%s %s", label, figures[0]);
    for (size_t i = 1; i < count; i++)
        buf_printf(out, ", %s", figures[i]);
    buf_puts(out, ". ");
}

static void add_answer(struct today *today, const Pb__StoredWatch *watch,
                       const Pb__AnswerChange *change)
{
    static const struct {
        const char *label, *news;
    } kinds[] = {
        [PB__ANSWER_CHANGE__KIND__FIRST] = { "Answered", "first" },
        [PB__ANSWER_CHANGE__KIND__CHANGED] = { "Changed", "changed" },
        [PB__ANSWER_CHANGE__KIND__NO_SOURCES] = { "No source", "no_sources" },
    };
    if (change->kind == PB__ANSWER_CHANGE__KIND__SAME)
        return;
    struct buf more = { 0 };
    put_figures(&more, "New:", change->new_figures, change->n_new_figures);
    put_figures(&more, "Gone:", change->gone_figures, change->n_gone_figures);
    buf_puts(&more, change->summary);
    struct today_line *line =
        add_line(today, TODAY_WATCHES, kinds[change->kind].label, watch->text);
    line->untrusted_more = arena_take(&today->arena, &more);
    line->question = "What does this answer mean for us?";
    line->conversation = watch->answered->conversation;
    line->watch = watch;
    line->news = kinds[change->kind].news;
    line->change = change;
    line->record = watch->answered->record;
}

static void add_trouble(struct today *today, const Pb__StoredWatch *watch)
{
    struct arena *arena = &today->arena;
    struct today_line *line;
    if (watch->state == PB__STORED_WATCH__STATE__REMOVED || watch->end_told)
        return;
    if (watch->state != PB__STORED_WATCH__STATE__ACTIVE) {
        line = add_line(today, TODAY_WATCHES, "Ended", watch->text);
        line->untrusted_more = stored_watch_plan(watch, arena);
        line->news = "ended";
        line->record = watch->record;
    } else if (stored_watch_failure(watch) != NULL) {
        if (watch->held_up == NULL && watch->latest->told)
            return;
        line = add_line(today, TODAY_WATCHES, "Broken", watch->text);
        line->untrusted_more = stored_watch_last_run(watch, arena);
        line->news = "broken";
        if (watch->held_up == NULL)
            line->record = watch->latest->record;
    } else {
        return;
    }
    line->watch = watch;
    ask_about_words(today, line, "A watch that Airlock asks the web on a clock");
}

static void add_account(struct today *today, const Pb__FailingAccount *account)
{
    struct arena *arena = &today->arena;
    const char *text = arena_printf(arena, "%s has never been fetched", account->name);
    if (account->fetched != 0)
        text = arena_printf(arena, "%s was last fetched on %s", account->name,
                            phrase_date(account->fetched, arena));
    const char *label = "Failing";
    if (account->only_late)
        label = "Behind";
    struct today_line *line = add_line(today, TODAY_ACCOUNTS, label, text);
    line->account = account;
    line->untrusted_more = account->trouble;
    ask_about_words(today, line, "An account that Airlock fetches");
}

static struct tm local_parts(int64_t seconds)
{
    struct tm parts = { 0 };
    time_t moment = seconds;
    localtime_r(&moment, &parts);
    return parts;
}

/* "Wed 6 Jan". A narrow window has room for only two of the three: "Wed 6" for what is to come, and
 * "6 Jan" for what is past. */
static void label_with_day(struct today_line *line, int64_t seconds, struct arena *arena)
{
    struct tm parts = local_parts(seconds);
    if (parts.tm_yday == local_parts(time(NULL)).tm_yday) {
        line->label = "Today";
        line->short_label = "Today";
        return;
    }
    char weekday[16] = "";
    char month[16] = "";
    strftime(weekday, sizeof weekday, "%a", &parts);
    strftime(month, sizeof month, "%b", &parts);
    line->label = arena_printf(arena, "%s %d %s", weekday, parts.tm_mday, month);
    if (seconds < time(NULL))
        line->short_label = arena_printf(arena, "%d %s", parts.tm_mday, month);
    else
        line->short_label = arena_printf(arena, "%s %d", weekday, parts.tm_mday);
}

static void label_with_time(struct today_line *line, int64_t seconds, struct arena *arena)
{
    struct tm parts = local_parts(seconds);
    const char *clock = arena_printf(arena, "%02d:%02d", parts.tm_hour, parts.tm_min);
    label_with_day(line, seconds, arena);
    line->label = arena_printf(arena, "%-10s %s", line->label, clock);
    line->short_label = arena_printf(arena, "%-6s %s", line->short_label, clock);
}

static void add_event(struct today *today, const Pb__DayEvent *event)
{
    struct arena *arena = &today->arena;
    bool has_begun = event->start <= time(NULL);
    struct today_line *line = add_line(today, TODAY_EVENTS, "Now", event->title);
    if (event->all_day && has_begun)
        label_with_day(line, time(NULL), arena);
    else if (event->all_day)
        label_with_day(line, event->start, arena);
    else if (!has_begun)
        label_with_time(line, event->start, arena);
    line->untrusted_more = event->place;
    const char *last_day = phrase_date(event->end - 1, arena);
    if (event->end > event->start && strcmp(last_day, phrase_date(event->start, arena)) != 0)
        line->untrusted_more = arena_printf(arena, "Until %s. %s", last_day, event->place);
    line->question = "What should I know about this event?";
    line->source = event->source;
}

/* "Ann Lee" for "Ann Lee <ann@example.org>" */
static struct slice sender_name(const char *sender)
{
    struct slice name = slice_trim((struct slice){ sender, strcspn(sender, "<") });
    if (name.len == 0)
        return slice_of(sender);
    return name;
}

static void add_mail(struct today *today, const Pb__DayMail *mail)
{
    struct arena *arena = &today->arena;
    struct slice name = sender_name(mail->sender);
    const char *subject = mail->subject;
    if (subject[0] == '\0')
        subject = "No subject";
    const char *text = arena_printf(arena, "%s (%.*s)", subject, (int)name.len, name.ptr);
    struct today_line *line = add_line(today, TODAY_MAIL, "", text);
    label_with_time(line, mail->time, arena);
    line->question = "What does this mail say, and is there anything I need to do?";
    line->source = mail->source;
}

bool today_poll(struct today *today, struct error *err)
{
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(FETCH_TODAY, fetch_today, EMPTY), &today->arena, err);
    if (answer == NULL)
        return false;
    if (answer->body_case != PB__MONITOR_ANSWER__BODY_TODAY)
        return true;
    const Pb__TodayPage *page = answer->today;
    today->page = page;
    for (size_t i = 0; i < today->compared_count && i < page->n_changes; i++)
        add_answer(today, today->compared[i], page->changes[i]);
    for (size_t i = 0; i < today->watches->n_items; i++)
        add_trouble(today, today->watches->items[i]);
    for (size_t i = 0; i < today->accounts->n_items; i++)
        add_account(today, today->accounts->items[i]);
    for (size_t i = 0; i < page->n_events; i++)
        add_event(today, page->events[i]);
    for (size_t i = 0; i < page->n_mail; i++)
        add_mail(today, page->mail[i]);
    return true;
}

bool today_mark_told(const struct today *today, struct client *client, struct error *err)
{
    struct arena arena = { 0 };
    Pb__WatchNews news = PB__WATCH_NEWS__INIT;
    for (size_t i = 0; i < today->count; i++)
        if (today->lines[i]->was_shown && today->lines[i]->record != 0)
            ARENA_PUSH(&arena, news.records, news.n_records, today->lines[i]->record);
    bool ok = true;
    if (news.n_records > 0)
        ok = client_call(client, REQUEST(WATCH_NEWS_TOLD, watch_news_told, &news), &arena, err);
    arena_free(&arena);
    return ok;
}

const char *today_left_out(const struct today *today, enum today_part part, struct arena *arena)
{
    const Pb__TodayPage *page = today->page;
    if (part == TODAY_EVENTS && page->more_events > 0)
        return arena_printf(arena, "And %s.", counted(page->more_events, "later event", arena));
    if (part == TODAY_MAIL && page->more_mail > 0)
        return arena_printf(arena, "And %s.", counted(page->more_mail, "more message", arena));
    return NULL;
}

void today_free(struct today *today)
{
    arena_free(&today->arena);
    *today = (struct today){ 0 };
}
