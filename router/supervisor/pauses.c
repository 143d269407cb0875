/* Pausing local work while a web agent runs. What will not stay paused is ended instead. */
#include "router/supervisor/freezer.h"
#include "router/supervisor/supervisor.h"

static const enum llama_job local_servers[] = { LLAMA_LOCAL_CHAT, LLAMA_QUESTIONS };

static void interrupt(struct supervisor *self, uint64_t job)
{
    warden_stop(self, job);
    Pb__FromSupervisor news = PB__FROM_SUPERVISOR__INIT;
    news.news = PB__FROM_SUPERVISOR__NEWS__WARDEN_INTERRUPTED;
    news.job = job;
    router_tell(self, &news);
}

/* The servers go with their wardens, since each of those would wait for them in vain. */
static void interrupt_local_side(struct supervisor *self)
{
    struct warden *warden = self->wardens;
    while (warden != NULL) {
        struct warden *next = warden->next; /* stopping a warden frees it */
        if (warden->model_side == PB__SIDE__LOCAL)
            interrupt(self, warden->job);
        warden = next;
    }
    model_servers_abort_local(&self->servers, wardens_at_work(self));
}

static bool all_local_wardens_are_paused(const struct supervisor *self)
{
    for (const struct warden *warden = self->wardens; warden != NULL; warden = warden->next)
        if (warden->model_side == PB__SIDE__LOCAL && !warden->paused)
            return false;
    return wardens_at_work(self).local;
}

void pauses_follow_wardens(struct supervisor *self)
{
    bool wanted = all_local_wardens_are_paused(self);
    for (size_t i = 0; i < COUNT(local_servers); i++) {
        struct model_server *server = &self->servers.of[local_servers[i]];
        if (server->pid == 0 || server->paused == wanted)
            continue;
        server->paused = wanted;
        if (!wanted)
            thaw_tree(server->pid);
        else if (!freeze_tree(server->pid))
            interrupt_local_side(self);
    }
}

void warden_pause(struct supervisor *self, uint64_t job)
{
    struct warden *warden = warden_of(self, job);
    if (warden == NULL)
        return;
    warden->paused = true;
    if (freeze_tree(warden->pid))
        return;
    interrupt(self, job);
    model_servers_abort_local(&self->servers, wardens_at_work(self));
}

void warden_resume(struct supervisor *self, uint64_t job)
{
    struct warden *warden = warden_of(self, job);
    if (warden == NULL)
        return;
    warden->paused = false;
    pauses_follow_wardens(self); /* first, so that its broker does not find the server silent */
    thaw_tree(warden->pid);
}
