#include <string.h>

#include "tui/kit/inert.h"
#include "tui/kit/quoted.h"
#include "tui/talk/commands/commands.h"
#include "tui/talk/stored_watches.h"

static void print_watch(const struct invocation *call, const Pb__StoredWatch *watch)
{
    struct arena *arena = call->arena;
    const char *heading = arena_printf(arena, "%s  ", watch->id);
    say_quoted(call, (struct margin){ heading, "    " }, stored_watch_plan(watch, arena));
    print_quoted(call, "", inert_dead_links(watch->text, arena));
    say_quoted(call, (struct margin){ "    ", "    " }, stored_watch_last_run(watch, arena));
    if (watch->answered != NULL)
        say(call, "    To read the answer: airlock show %s\n", watch->answered->conversation);
}

static bool change_watch(struct invocation *call, Pb__Request *request, struct error *err)
{
    const Pb__Reply *reply = client_call(call->client, request, call->arena, err);
    if (reply == NULL)
        return false;
    call->result = stored_watch_as_json(reply->watches->items[0]);
    print_watch(call, reply->watches->items[0]);
    return true;
}

/* review has signed already: see tui/review/approve.c. */
static bool add_watch(struct invocation *call, struct error *err)
{
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(APPROVAL, approval, EMPTY), call->arena, err);
    if (answer == NULL)
        return false;
    if (!change_watch(call, REQUEST(ADD_WATCH, add_watch, answer->outcome->watch), err))
        return false;
    remark(call, "Its answers come to the local side. See what is new with: airlock today\n%s\n",
           watch_needs);
    return true;
}

static bool list_watches(struct invocation *call, struct error *err)
{
    const Pb__StoredWatches *watches = stored_watches_fetch(call->client, call->arena, err);
    if (watches == NULL)
        return false;
    call->result = json_array();
    for (size_t i = 0; i < watches->n_items; i++) {
        const Pb__StoredWatch *watch = watches->items[i];
        if (watch->state == PB__STORED_WATCH__STATE__REMOVED && option(call, "all") == NULL)
            continue;
        if (json_array_size(call->result) > 0)
            say(call, "\n");
        json_array_append_new(call->result, stored_watch_as_json(watch));
        print_watch(call, watch);
    }
    if (json_array_size(call->result) == 0)
        remark(call, "There are no watches. Make a draft, and then see: airlock watch --help\n");
    return true;
}

bool watch_command(struct invocation *call, struct error *err)
{
    const char *verb = call->args[0];
    if (strcmp(verb, "add") == 0)
        return add_watch(call, err);
    if (option(call, "digest") != NULL || option(call, "every") != NULL ||
        option(call, "until") != NULL)
        return wrong_usage(call, err, "Only `watch add` takes --digest, --every and --until.");
    if (strcmp(verb, "list") == 0 && call->arg_count == 1)
        return list_watches(call, err);
    if (strcmp(verb, "remove") == 0 && call->arg_count == 2)
        return change_watch(call, REQUEST(END_WATCH, end_watch, ID(call->args[1])), err);
    return wrong_usage(call, err, "Give one of: add DRAFT, list, remove ID.");
}
