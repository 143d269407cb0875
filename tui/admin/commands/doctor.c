#include "tui/admin/commands/commands.h"
#include "tui/admin/health/health.h"
#include "tui/kit/command.h"
#include "tui/kit/escape.h"

static void show(void *context, const struct health_check *check)
{
    struct invocation *call = context;
    const char *detail = escape_line(check->detail, call->arena);
    json_array_append_new(json_object_get(call->result, "checks"),
                          json_pack("{ss ss ss ss ss}", "id", check->id, "status",
                                    health_state_name(check->state), "message", check->words, "fix",
                                    check->fix, "detail", detail));
    say(call, "%-8s %s\n", health_state_name(check->state), check->words);
    if (detail[0] != '\0')
        say(call, "%-8s (%s)\n", "", detail);
    if (check->fix[0] != '\0')
        say(call, "%-8s %s\n", "", check->fix);
    fflush(stdout);
}

bool doctor_command(struct invocation *call, struct error *err)
{
    struct health health = { call->arena, show, .context = call, .keeps_repeats = call->json };
    call->result = json_pack("{s[]}", "checks");
    health_run(&health, option(call, "walls") ? HEALTH_WALLS : HEALTH_ALL);
    json_object_set_new(call->result, "ok", json_boolean(health.worst != HEALTH_FAILED));
    if (health.worst == HEALTH_FAILED)
        return fail(err, ERR_FAILED, "A check failed. Follow its advice, then run this again.");
    say(call, "\n%s\n",
        health.worst == HEALTH_OK ? "All is well." : "Airlock works, but see the warnings.");
    return true;
}
