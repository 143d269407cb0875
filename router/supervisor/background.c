/* Keeps the index of the shared folders up to date between turns. */
#include <sys/inotify.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/paths.h"
#include "ipc/index_claims.h"
#include "router/supervisor/supervisor.h"

/* After a turn, a fetch or a change of the settings, it runs this soon. */
enum { SOON_MS = 1500 };
/* Otherwise it rests for a hundred times as long as it last worked, within these bounds. */
enum { REST_PER_WORK = 100, REST_MIN_MS = 20000, REST_MAX_MS = 600000 };

bool background_open(struct background *background, struct error *err)
{
    background->due_ms = clock_ms() + SOON_MS;
    /* A folder that was just shared should not wait. Without the watch, it waits for the clock. */
    background->settings_watch = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    inotify_add_watch(background->settings_watch, path_in(PLACE_CONFIG, ""),
                      IN_MOVED_TO | IN_CLOSE_WRITE);
    return index_claims_open(&background->claims, err);
}

void background_hasten(struct background *background)
{
    background->due_ms = clock_ms() + SOON_MS;
}

void background_settings_changed(struct background *background)
{
    char events[4096];
    while (read(background->settings_watch, events, sizeof events) > 0)
        continue;
    background_hasten(background);
}

static void start(struct background *background)
{
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-index"), "background", NULL };
    struct spawn spawn = { argv, .fds = { -1, -1, STDERR_FILENO }, .fd_count = 3 };
    struct error err;
    background->started_ms = clock_ms();
    background->due_ms = INT64_MAX;
    if (!process_spawn(&spawn, &background->pid, &err)) {
        background->pid = 0;
        background->due_ms = background->started_ms + REST_MAX_MS;
        error_report(&err);
    }
}

int64_t background_schedule(struct background *background, bool turn_runs)
{
    index_claim(background->claims, CLAIM_MACHINE, turn_runs);
    if (turn_runs || background->turn_ran) /* a turn leaves the slow work to us */
        background->due_ms = clock_ms() + SOON_MS;
    background->turn_ran = turn_runs;
    if (turn_runs || background->pid != 0)
        return INT64_MAX; /* the end of either wakes us */
    if (clock_ms() >= background->due_ms)
        start(background);
    return background->due_ms;
}

/* Looking through a large home takes longer, so it is done less often. */
void background_reaped(struct background *background, pid_t pid, int status)
{
    if (pid != background->pid)
        return;
    background->pid = 0;
    int64_t now = clock_ms();
    int64_t rest = (now - background->started_ms) * REST_PER_WORK;
    if (rest < REST_MIN_MS)
        rest = REST_MIN_MS;
    if (rest > REST_MAX_MS || status != 0)
        rest = REST_MAX_MS;
    if (background->due_ms == INT64_MAX) /* else a turn or a setting has asked for it sooner */
        background->due_ms = now + rest;
}
