/* Starts airlock-intake when Airlock starts, and then each time the clock passes a multiple of
 * accounts.minutes. Nothing else decides it: not turns, the interlock or the index. */
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/paths.h"
#include "base/settings.h"
#include "ipc/accounts.h"
#include "router/supervisor/supervisor.h"

enum { SECONDS_PER_MINUTE = 60 };

/* 0 if nothing is to be fetched by the clock. */
static int64_t minutes_between(void)
{
    struct arena arena = { 0 };
    struct settings settings;
    struct error unread; /* every command reports it */
    int64_t minutes = 0;
    if (account_names(&arena).count > 0 && settings_load(&settings, &arena, &unread))
        minutes = settings_number(&settings, "accounts.minutes");
    arena_free(&arena);
    return minutes;
}

static void start(struct intake_clock *clock)
{
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-intake"), NULL };
    struct spawn spawn = { argv, .fds = { -1, -1, STDERR_FILENO }, .fd_count = 3 };
    struct error err;
    if (!process_spawn(&spawn, &clock->pid, &err)) {
        clock->pid = 0;
        error_report(&err);
    }
}

/* It looks once a minute, so a machine that has slept catches up within one. */
int64_t intake_clock_tick(struct intake_clock *clock)
{
    int64_t now = time(NULL);
    int64_t minute = now / SECONDS_PER_MINUTE;
    if (minute != clock->minute) {
        int64_t between = minutes_between();
        bool is_due = between > 0 && minute / between != clock->minute / between;
        if (is_due && clock->pid == 0)
            start(clock);
        clock->minute = minute;
    }
    return clock_ms() + (SECONDS_PER_MINUTE - now % SECONDS_PER_MINUTE) * 1000;
}

bool intake_clock_reaped(struct intake_clock *clock, pid_t pid)
{
    if (pid != clock->pid)
        return false;
    clock->pid = 0;
    return true;
}
