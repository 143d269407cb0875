#include "tui/admin/setup/remote.h"

#include <string.h>

#include "base/bound.h"
#include "tui/admin/commands/commands.h"

static bool show(struct invocation *call, struct error *err)
{
    struct settings settings;
    if (!settings_load(&settings, call->arena, err))
        return false;
    bool is_far = web_is_far(&settings);
    const char *name = web_machine_name(&settings);
    call->result =
        json_pack("{sb ss ss sb sn}", "remote", is_far, "machine", name, "command",
                  settings_text(&settings, "web.remote_command"), "reachable", false, "version");
    say(call, "The web side runs on %s.\n", name);
    if (!is_far)
        return true;
    const char *untrusted_release = remote_try(&settings, call->arena, err);
    if (untrusted_release == NULL)
        return false;
    json_object_set_new(call->result, "reachable", json_true());
    json_object_set_new(call->result, "version", json_string(untrusted_release));
    say(call, "It answers, and its Airlock suits this one.\n");
    return true;
}

static void quote_report(const struct invocation *call, const char *untrusted_report)
{
    if (untrusted_report[0] != '\0')
        say(call, "That machine's health check, in its own words:\n");
    struct slice rest = slice_of(untrusted_report);
    struct slice line;
    while (slice_split(&rest, '\n', &line))
        say(call, "  | %.*s\n", (int)line.len, line.ptr);
}

static bool add(struct invocation *call, struct error *err)
{
    struct remote_wish wish = { .target = call->args[1],
                                .port = option_or_empty(call, "port"),
                                .anyway = option(call, "anyway") != NULL };
    const char *untrusted_report;
    bool ok = remote_add(wish, &untrusted_report, call->arena, err);
    quote_report(call, untrusted_report);
    call->result =
        json_pack("{sb ss ss}", "remote", ok, "machine", wish.target, "doctor", untrusted_report);
    if (ok)
        say(call, "The web side now runs on %s, with that machine's model and search.\n",
            wish.target);
    return ok;
}

static bool take_away(struct invocation *call, struct error *err)
{
    bool key_was_removed;
    if (!remote_remove(&key_was_removed, call->arena, err))
        return false;
    call->result = json_pack("{sb sb}", "remote", false, "key_removed", key_was_removed);
    say(call, "The web side runs on this machine again.\n");
    if (!key_was_removed)
        say(call,
            "Nothing was changed on the other machine. If its ~/.ssh/authorized_keys has a line "
            "that ends in airlock-web, you can delete that.\n");
    return true;
}

bool remote_command(struct invocation *call, struct error *err)
{
    const char *verb = call->arg_count > 0 ? call->args[0] : "status";
    if (strcmp(verb, "add") == 0 && call->arg_count == 2)
        return add(call, err);
    if (strcmp(verb, "status") == 0 && call->arg_count <= 1)
        return show(call, err);
    if (strcmp(verb, "remove") == 0 && call->arg_count == 1)
        return take_away(call, err);
    return wrong_usage(call, err,
                       "Use `remote add USER@HOST`, `remote status` or `remote remove`.");
}
