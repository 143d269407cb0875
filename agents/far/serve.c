/* airlock-serve-web: the web side of a house that is at the other end of standard input and output.
 *
 * It starts a warden for each turn, with this machine's settings, and keeps the built-in model
 * between turns. It reads no message itself, and stores none.
 *
 * A local chat on this machine does not pause for the house's web turns. */
#include <poll.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agents/engine/model_servers.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/handing.h"
#include "base/paths.h"
#include "base/stage_settings.h"
#include "ipc/channel.h"
#include "ipc/far_link.h"

static bool greet(struct error *err)
{
    Pb__FarHello hello = PB__FAR_HELLO__INIT;
    hello.protocol = FAR_PROTOCOL;
    hello.release = AIRLOCK_VERSION;
    return far_send(STDOUT_FILENO, &hello, err);
}

/* False when the house has hung up. */
static bool await_task(struct model_servers *servers)
{
    struct pollfd house = { .fd = STDIN_FILENO, .events = POLLIN | POLLRDHUP };
    int ready = 0;
    while (ready <= 0) {
        int64_t deadline = model_servers_expire(servers, (struct sides_at_work){ 0 });
        ready = poll(&house, 1, clock_until(deadline));
    }
    return house.revents == POLLIN;
}

static void reap_servers(struct model_servers *servers)
{
    struct error next_turn_starts_it;
    for (pid_t pid = waitpid(-1, NULL, WNOHANG); pid > 0; pid = waitpid(-1, NULL, WNOHANG))
        model_servers_reaped(servers, pid, &next_turn_starts_it);
}

static bool launch(struct model_servers *servers, int channel, struct arena *arena,
                   struct error *err)
{
    struct settings settings;
    if (!settings_load(&settings, arena, err))
        return false;
    struct string_list lines = stage_settings_lines(&settings, arena);
    if (!stage_settings_enter(lines, err))
        return false;
    bool ok = model_servers_ensure(servers, (struct sides_at_work){ 0 }, PB__STAGE_KIND__WEB_AGENT,
                                   &settings, err);
    stage_settings_leave();
    if (!ok)
        return false;
    model_servers_expire(servers, (struct sides_at_work){ .web = true }); /* it is in use again */

    Pb__Launch order = PB__LAUNCH__INIT;
    order.stage = PB__STAGE_KIND__WEB_AGENT;
    order.link = PB__LAUNCH__LINK__TO_HOUSE;
    order.settings = lines.items;
    order.n_settings = lines.count;
    if (!channel_send(channel, &order, err))
        return false;
    if (!hand_over(channel, STDIN_FILENO) || !hand_over(channel, STDOUT_FILENO))
        return fail(err, ERR_SERVICE, "A part of Airlock stopped unexpectedly. Try again.");
    return true;
}

/* True if the turn ended well. The house hangs up to stop one. */
static bool await_end(pid_t *warden)
{
    enum { WARDEN, HOUSE };
    struct pollfd items[] = {
        [WARDEN] = { .fd = (int)syscall(SYS_pidfd_open, *warden, 0), .events = POLLIN },
        [HOUSE] = { .fd = STDIN_FILENO, .events = POLLRDHUP },
    };
    while (items[WARDEN].fd >= 0 && poll(items, COUNT(items), -1) <= 0)
        continue;
    fd_close(&items[WARDEN].fd);
    if (items[WARDEN].revents == 0)
        return false;
    int status = process_wait(*warden);
    *warden = 0;
    return status == 0;
}

static void tell_failure(const struct error *why)
{
    Pb__Failure failure = failure_from(why);
    Pb__FromFar message = PB__FROM_FAR__INIT;
    SET_BODY(message, PB__FROM_FAR__BODY_FAILED, failed, &failure);
    struct error unsent;
    if (!far_send(STDOUT_FILENO, &message, &unsent))
        error_report(why);
}

/* The warden is started ahead, so that the turn does not wait for it to load. */
static bool serve_turn(struct model_servers *servers)
{
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-warden"), NULL };
    struct spawn spawn = { argv, .fds = { -1, -1, STDERR_FILENO } };
    struct arena arena = { 0 };
    struct error err;
    pid_t warden;
    int channel;
    bool ok = channel_spawn(spawn, &warden, &channel, &err);
    bool goes_on = await_task(servers);
    reap_servers(servers);
    if (goes_on && ok)
        ok = launch(servers, channel, &arena, &err);
    if (goes_on && !ok)
        tell_failure(&err);
    goes_on = goes_on && ok && await_end(&warden);
    process_end(&warden);
    fd_close(&channel);
    arena_free(&arena);
    return goes_on;
}

int main(void)
{
    static struct model_servers servers;
    struct error err;
    if (!process_init(&err) || !greet(&err))
        return error_report(&err);
    llama_serve_a_house();
    while (serve_turn(&servers))
        continue;
    model_servers_stop(&servers);
    unlink(llama_unused_mark(LLAMA_WEB_CHAT));
    if (!folder_remove(llama_folder(LLAMA_WEB_CHAT, getpid()), &err))
        return error_report(&err);
    return 0;
}
