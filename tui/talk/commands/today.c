#include "tui/talk/today.h"

#include <time.h>

#include "base/clock.h"
#include "tui/kit/as_json.h"
#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"
#include "tui/kit/quoted.h"
#include "tui/talk/commands/commands.h"
#include "tui/talk/stored_watches.h"

enum { POLL_MS = 5 };

#define INDENT "                   " /* as far as the bar after a label */

static json_t *strings_as_json(const char *const *items, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_string(items[i]));
    return list;
}

static const char *path_of(const Pb__Source *source)
{
    if (source == NULL)
        return "";
    return source->path;
}

static json_t *event_as_json(const Pb__DayEvent *event)
{
    return json_pack("{so so sb sb ss ss ss}", "start", time_as_json(event->start), "end",
                     time_as_json(event->end), "all_day", event->all_day, "cancelled",
                     event->cancelled, "title", event->title, "place", event->place, "path",
                     path_of(event->source));
}

static json_t *mail_as_json(const Pb__DayMail *mail)
{
    return json_pack("{so ss ss sb ss}", "time", time_as_json(mail->time), "from", mail->sender,
                     "subject", mail->subject, "bulk", mail->bulk, "path", path_of(mail->source));
}

static json_t *account_as_json(const Pb__FailingAccount *account)
{
    return json_pack("{ss ss so}", "name", account->name, "trouble", account->trouble, "fetched",
                     time_as_json(account->fetched));
}

static json_t *news_as_json(const struct today_line *line)
{
    Pb__AnswerChange change = PB__ANSWER_CHANGE__INIT;
    if (line->change != NULL)
        change = *line->change;
    json_t *object = stored_watch_as_json(line->watch);
    json_object_update_new(
        object,
        json_pack("{ss ss so so}", "news", line->news, "summary", change.summary, "new_figures",
                  strings_as_json(change.new_figures, change.n_new_figures), "gone_figures",
                  strings_as_json(change.gone_figures, change.n_gone_figures)));
    return object;
}

static json_t *today_as_json(const struct today *today)
{
    const Pb__TodayPage *page = today->page;
    json_t *events = json_array();
    json_t *mail = json_array();
    json_t *watches = json_array();
    for (size_t i = 0; i < page->n_events; i++)
        json_array_append_new(events, event_as_json(page->events[i]));
    for (size_t i = 0; i < page->n_mail; i++)
        json_array_append_new(mail, mail_as_json(page->mail[i]));
    for (size_t i = 0; i < today->count; i++)
        if (today->lines[i]->watch != NULL)
            json_array_append_new(watches, news_as_json(today->lines[i]));
    json_t *accounts = json_array();
    for (size_t i = 0; i < today->accounts->n_items; i++)
        json_array_append_new(accounts, account_as_json(today->accounts->items[i]));
    return json_pack("{so so so si so si so}", "watches", watches, "accounts", accounts, "events",
                     events, "more_events", (int)page->more_events, "mail", mail, "more_mail",
                     (int)page->more_mail, "gaps", strings_as_json(page->gaps, page->n_gaps));
}

static void print_line(const struct invocation *call, const struct today_line *line)
{
    struct arena *arena = call->arena;
    struct margin below = { INDENT "| ", INDENT "| " };
    struct margin labelled = { arena_printf(arena, "  %-*s | ", TODAY_LABEL_COLUMNS, line->label),
                               below.rest };
    say_quoted(call, labelled, inert_line(line->untrusted_text, arena));
    if (line->untrusted_more[0] != '\0')
        say_quoted(call, below, inert_line(line->untrusted_more, arena));
    if (line->conversation != NULL)
        say(call, INDENT "airlock show %s\n", line->conversation);
}

static void print_part(const struct invocation *call, struct today *today, enum today_part part)
{
    bool has_heading = false;
    for (size_t i = 0; i < today->count; i++) {
        if (today->lines[i]->part != part)
            continue;
        if (!has_heading)
            say(call, "\n%s\n", today_headings[part]);
        has_heading = true;
        print_line(call, today->lines[i]);
        today->lines[i]->was_shown = true;
    }
    const char *left_out = today_left_out(today, part, call->arena);
    if (left_out != NULL)
        say(call, "  %s\n", left_out);
}

static bool print_today(struct invocation *call, struct today *today, struct error *err)
{
    const Pb__StoredWatches *watches = stored_watches_fetch(call->client, call->arena, err);
    if (watches == NULL || !today_begin(today, call->client, watches, err))
        return false;
    while (today->page == NULL) {
        clock_sleep(POLL_MS);
        if (!today_poll(today, err))
            return false;
    }
    call->result = today_as_json(today);
    say(call, "%s\n", phrase_date(time(NULL), call->arena));
    if (today->count == 0)
        say(call, "No events in the next seven days, no new mail, and no news from a watch.\n");
    for (enum today_part part = 0; part < TODAY_PARTS; part++)
        print_part(call, today, part);
    for (size_t i = 0; i < today->page->n_gaps; i++)
        say_quoted(call, (struct margin){ "! ", "! " },
                   inert_line(today->page->gaps[i], call->arena));
    if (option(call, "peek") != NULL)
        return true;
    return today_mark_told(today, call->client, err);
}

bool today_command(struct invocation *call, struct error *err)
{
    struct today today = { 0 };
    bool ok = print_today(call, &today, err);
    today_free(&today);
    return ok;
}
