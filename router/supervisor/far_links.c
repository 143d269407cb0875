/* Dialling the web side's machine. We never read a link: a warden does. One whose turn ended
 * cleanly is kept for the next, since opening it takes longer than a turn's own work. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/files.h"
#include "router/supervisor/supervisor.h"

enum { IDLE_MS = 10 * 60 * 1000 };

static void drop(struct dialled *dialled)
{
    if (dialled->command != NULL)
        far_hang_up(&dialled->link);
    free(dialled->command);
    *dialled = (struct dialled){ 0 };
}

/* Between turns a far machine has nothing to say. If it spoke or hung up, that spoils no turn. */
static bool is_quiet(const struct far_link *link)
{
    struct pollfd news = { .fd = link->fd, .events = POLLIN };
    return poll(&news, 1, 0) == 0;
}

bool far_links_take(struct supervisor *self, const char *command, struct dialled *out, bool *is_new,
                    struct error *err)
{
    struct dialled *idle = &self->idle_link;
    *is_new =
        idle->command == NULL || strcmp(idle->command, command) != 0 || !is_quiet(&idle->link);
    if (!*is_new) {
        *out = *idle;
        *idle = (struct dialled){ 0 };
        return true;
    }
    drop(idle);
    if (!far_dial(command, &out->link, err))
        return false;
    out->command = xstrdup(command);
    return true;
}

void far_links_give_back(struct supervisor *self, struct warden *warden)
{
    if (warden->far.command == NULL)
        return;
    char clean;
    if (recv(warden->channel, &clean, sizeof clean, MSG_DONTWAIT) == sizeof clean) {
        drop(&self->idle_link);
        self->idle_link = warden->far;
        self->idle_link.idle_until_ms = clock_ms() + IDLE_MS;
    } else {
        drop(&warden->far);
    }
    fd_close(&warden->channel);
}

void far_links_reaped(struct supervisor *self, pid_t pid)
{
    if (self->idle_link.link.pid == pid)
        self->idle_link.link.pid = 0;
    for (struct warden *warden = self->wardens; warden != NULL; warden = warden->next)
        if (warden->far.link.pid == pid)
            warden->far.link.pid = 0;
}

int64_t far_links_expire(struct supervisor *self)
{
    struct dialled *idle = &self->idle_link;
    if (idle->command != NULL && idle->idle_until_ms > clock_ms())
        return idle->idle_until_ms;
    drop(idle);
    return INT64_MAX;
}

void far_links_close(struct supervisor *self)
{
    drop(&self->idle_link);
}
