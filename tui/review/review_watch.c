#include "tui/review/review_watch.h"

#include <string.h>
#include <time.h>

#include "schemas/standing_approval.h"
#include "tui/kit/dialog.h"
#include "tui/kit/phrases.h"

enum { USUAL_DAYS = 90 };

/* The last day counts, so the end is the midnight after it. */
static int64_t end_of_day(struct tm day, int days_later)
{
    struct tm midnight = { .tm_year = day.tm_year,
                           .tm_mon = day.tm_mon,
                           .tm_mday = day.tm_mday + days_later + 1,
                           .tm_isdst = -1 };
    return mktime(&midnight);
}

static Pb__Schedule *schedule_for(int64_t period, int days, struct arena *arena)
{
    time_t now = time(NULL);
    struct tm today = { 0 };
    localtime_r(&now, &today);
    Pb__Schedule *schedule = codec_new(&pb__schedule__descriptor, arena);
    schedule->period = period;
    schedule->start = now;
    schedule->until = end_of_day(today, days);
    return schedule;
}

Pb__Schedule *watch_schedule_ask(struct app *app, const Pb__Draft *draft, struct arena *arena)
{
    if (draft->follows > 0) {
        dialog_tell(app, "This cannot be a watch",
                    "A watch sends its words alone, and this is a follow-up. Leave with Esc, press "
                    "Ctrl-O, and then Tab to start afresh.");
        return NULL;
    }
    Pb__Schedule *offers[] = { schedule_for(SECONDS_PER_WEEK, USUAL_DAYS, arena),
                               schedule_for(SECONDS_PER_WEEK, 365, arena),
                               schedule_for(SECONDS_PER_DAY, 14, arena),
                               schedule_for(SECONDS_PER_DAY, USUAL_DAYS, arena) };
    struct dialog question = { "Watch this",
                               "These same words go to the web now, and then again without asking "
                               "you. You can end it at any time.",
                               WARNING, .weighty = true };
    for (size_t i = 0; i < COUNT(offers); i++)
        rows_add(&question.choices, arena, "Ask %s", phrase_schedule(offers[i], arena));
    int chosen = dialog_choose(app, question);
    if (chosen < 0)
        return NULL;
    return offers[chosen];
}

static bool read_end(struct invocation *call, const char *date, int64_t *until, struct error *err)
{
    struct tm day = { 0 };
    const char *end = strptime(date, "%Y-%m-%d", &day);
    struct tm checked = day; /* timegm() moves 31 April into May */
    if (end == NULL || *end != '\0' || timegm(&checked) == -1 || checked.tm_mday != day.tm_mday)
        return wrong_usage(call, err, "Write a date as year-month-day, such as 2027-03-14.");
    *until = end_of_day(day, 0);
    return true;
}

static bool read_schedule(struct invocation *call, Pb__Schedule *schedule, struct error *err)
{
    const char *every = option_or_empty(call, "every");
    if (strcmp(every, "day") == 0)
        schedule->period = SECONDS_PER_DAY;
    else if (strcmp(every, "week") == 0)
        schedule->period = SECONDS_PER_WEEK;
    else
        return wrong_usage(call, err, "Say how often, with --every day or --every week.");
    const char *date = option(call, "until");
    if (date != NULL && !read_end(call, date, &schedule->until, err))
        return false;
    return schedule_check(schedule, err);
}

Pb__Schedule *watch_schedule_of_command(struct invocation *call, struct error *err)
{
    Pb__Schedule *schedule = schedule_for(0, USUAL_DAYS, call->arena);
    if (!read_schedule(call, schedule, err))
        return NULL;
    return schedule;
}

void watch_fill_outcome(Pb__Outcome *outcome, Pb__Decision *decision, Pb__Schedule *schedule,
                        struct arena *arena)
{
    if (schedule == NULL) {
        outcome->approval = decision;
        return;
    }
    outcome->watch = codec_new(&pb__standing_approval__descriptor, arena);
    outcome->watch->decision = decision;
    outcome->watch->schedule = schedule;
}
