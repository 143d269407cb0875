/* airlock-warden: started by the supervisor, which sends it one Launch on descriptor 3. With
 * --scanner, that will be for the scan of a typed message, whose cell it builds while it waits. */
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "agents/warden/head_start.h"
#include "agents/warden/indexing.h"
#include "base/handing.h"
#include "base/process.h"
#include "base/stage_settings.h"
#include "base/syscalls.h"
#include "ipc/channel.h"
#include "ipc/worker_call.h"
#include "schemas/launch.h"

enum { LAUNCH_FD = 3 };

bool warden_send(struct warden *warden, Pb__Request *request, struct error *err)
{
    if (warden->to_house >= 0)
        return far_send(warden->to_house, request, err);
    return link_send(&warden->router, request, err);
}

static bool take_two(int *first, int *second, struct error *err)
{
    if (!hand_take(LAUNCH_FD, first) || !hand_take(LAUNCH_FD, second) || *first < 0)
        return fail(err, ERR_SERVICE, "A warden was started without its link.");
    return true;
}

/* Wipes the Launch's key once the link has it. */
static bool connect_router(struct warden *warden, Pb__Launch *launch, struct error *err)
{
    if (launch->secret_key.len != KEY_BYTES)
        return fail(err, ERR_SERVICE, "A warden was started without a key.");
    bool opened = link_connect(&warden->router, launch->secret_key.data, err);
    sodium_memzero(launch->secret_key.data, launch->secret_key.len);
    if (!opened)
        return false;
    return warden_tell(warden, HELLO, hello, EMPTY, err);
}

static Pb__ToWarden *take_order(struct warden *warden, Pb__ToWarden__BodyCase expected,
                                struct error *err)
{
    const ProtobufCMessageDescriptor *type = &pb__to_warden__descriptor;
    size_t allowance = WIRE_MAX;
    Pb__ToWarden *order;
    if (warden->from_house >= 0)
        order = far_receive(warden->from_house, type, &allowance, &warden->arena, err);
    else
        order = link_receive(&warden->router, type, &warden->arena, err);
    if (order == NULL || order->body_case == expected)
        return order;
    error_set(err, ERR_SERVICE, "A warden was given the wrong kind of task.", "");
    return NULL;
}

static bool run_agent(struct warden *warden, struct error *err)
{
    if (!task_prepare(warden, err))
        return false;
    Pb__ToWarden *order = take_order(warden, PB__TO_WARDEN__BODY_TASK, err);
    if (order == NULL)
        return false;
    if (!task_hand_over(warden, order->task, err))
        return false;
    /* From the first byte that the agent sends, we can open nothing and start nothing. */
    if (!syscalls_keep("wait4", err))
        return false;
    if (!relay_run(warden, err))
        return false;
    return warden_tell(warden, DONE, done, EMPTY, err);
}

static bool run_far_agent(struct warden *warden, bool is_new, struct error *err)
{
    struct far_link link = NO_FAR_LINK;
    if (!take_two(&link.fd, &link.log, err))
        return false;
    Pb__ToWarden *order = take_order(warden, PB__TO_WARDEN__BODY_TASK, err);
    if (order == NULL)
        return false;
    /* From the first byte that the far machine sends, we can open nothing and start nothing. */
    if (!syscalls_keep("pread64", err))
        return false;
    if (is_new && far_greet(&link, &warden->arena, err) == NULL)
        return false;
    if (!far_turn_run(warden, link.fd, order, err))
        return false;
    if (!channel_send(LAUNCH_FD, EMPTY, err)) /* the supervisor may keep the link */
        return false;
    return warden_tell(warden, DONE, done, EMPTY, err);
}

static void add_gap(Pb__Worked *worked, Pb__Gap gap, struct arena *arena)
{
    Pb__Gap *gaps = arena_alloc(arena, (worked->n_gaps + 1) * sizeof *gaps);
    for (size_t i = 0; i < worked->n_gaps; i++)
        gaps[i] = worked->gaps[i];
    gaps[worked->n_gaps] = gap;
    worked->gaps = gaps;
    worked->n_gaps++;
}

static bool run_scanner(struct warden *warden, struct error *err)
{
    /* This comes first, so that it is done while the link to the router comes up. */
    bool index_is_current = index_refresh_briefly(warden);
    Pb__ToWarden *order = take_order(warden, PB__TO_WARDEN__BODY_WORK, err);
    if (order == NULL)
        return false;
    Pb__Worked *worked = scanner_call(&warden->scanner, order->work, &warden->arena, err);
    if (worked == NULL)
        return false;
    if (!index_is_current)
        add_gap(worked, PB__GAP__FILES_NOT_CHECKED, &warden->arena);
    return warden_tell(warden, WORKED, worked, worked, err);
}

static bool run_worker(struct warden *warden, struct error *err)
{
    Pb__ToWarden *order = take_order(warden, PB__TO_WARDEN__BODY_WORK, err);
    if (order == NULL)
        return false;
    const char *profile = "bare";
    if (order->work->kind != PB__WORK__KIND__NORMALIZE) { /* all other work is scanned too */
        profile = "worker";
        if (!index_refresh(warden, err))
            return false;
    }
    Pb__Worked *worked = worker_call(profile, order->work, &warden->arena, err);
    if (worked == NULL)
        return false;
    return warden_tell(warden, WORKED, worked, worked, err);
}

static bool run_stage(struct warden *warden, const Pb__Launch *launch, struct error *err)
{
    warden->kind = launch->stage;
    warden->side = launch_side(launch->stage);
    warden->conversation = launch->conversation;
    if (!stage_settings_enter(launch_settings(launch), err))
        return false;
    if (!settings_in_force(&warden->settings, &warden->arena, err))
        return false;
    if (launch->stage == PB__STAGE_KIND__WORKER)
        return run_worker(warden, err);
    if (launch->stage == PB__STAGE_KIND__SCANNER)
        return run_scanner(warden, err);
    if (warden->side == PB__SIDE__NO_SIDE)
        return fail(err, ERR_SERVICE, "A warden was started without a side.");
    bool is_new = launch->link == PB__LAUNCH__LINK__NEW_TO_FAR;
    if (is_new || launch->link == PB__LAUNCH__LINK__OPEN_TO_FAR)
        return run_far_agent(warden, is_new, err);
    return run_agent(warden, err);
}

static bool report(struct warden *warden, const struct error *why, struct error *err)
{
    Pb__Failure failure = failure_from(why);
    if (why->code == ERR_PROTOCOL)
        return warden_tell(warden, VIOLATION, violation, &failure, err);
    return warden_tell(warden, FAILED, failed, &failure, err);
}

/* There is no router to connect to, and no supervisor to wait for. */
static int serve_house(struct warden *warden, const Pb__Launch *launch)
{
    struct error why, err;
    if (!take_two(&warden->from_house, &warden->to_house, &err))
        return error_report(&err);
    if (run_stage(warden, launch, &why))
        return 0;
    if (!report(warden, &why, &err))
        error_report(&err);
    return 1;
}

/* Forecasts may come first. */
static Pb__Launch *await_launch(struct warden *warden, struct error *err)
{
    for (;;) {
        Pb__Launch *launch =
            channel_receive(LAUNCH_FD, &pb__launch__descriptor, WIRE_MAX, &warden->arena, err);
        if (launch == NULL || !launch->is_forecast)
            return launch;
        head_start_take(warden, launch);
        struct pollfd next = { .fd = LAUNCH_FD, .events = POLLIN };
        if (poll(&next, 1, HEAD_START_MS) <= 0)
            head_start_give_up(warden);
    }
}

int main(int argc, char **argv)
{
    static struct warden warden = {
        .door = -1, .model = -1, .web = -1, .embedder = -1, .from_house = -1, .to_house = -1
    };
    struct error why, err;
    if (!process_init(&err))
        return error_report(&err);
    if (argc == 2 && strcmp(argv[1], "--scanner") == 0)
        scanner_build_ahead(&warden.scanner);
    if (!link_prepare(&warden.router, &err)) /* now, while we only wait */
        return error_report(&err);
    Pb__Launch *launch = await_launch(&warden, &err);
    if (launch == NULL)
        return error_report(&err);
    head_start_settle(&warden, launch);
    if (launch->link == PB__LAUNCH__LINK__TO_HOUSE)
        _exit(serve_house(&warden, launch));
    if (launch->link == PB__LAUNCH__LINK__NO_LINK)
        close(LAUNCH_FD);
    if (!connect_router(&warden, launch, &err))
        return error_report(&err);
    if (!run_stage(&warden, launch, &why) && !report(&warden, &why, &err))
        return error_report(&err);
    /* The supervisor kills us once the router has our last word. Exiting could outrun it. */
    for (;;)
        pause();
}
