#include "tui/admin/audit/action.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tui/admin/audit/checkpoint.h"
#include "tui/admin/audit/options.h"
#include "tui/kit/person_keys.h"

void audit_end_array(struct audit_run *run)
{
    if (run->call->json)
        puts(run->printed > 0 ? "]" : "[]");
    run->call->json = false;
}

static json_t *verdict_as_json(const struct verdict *verdict, struct log_trust trust)
{
    const char *keys = "export";
    if (trust.checkpoint != NULL)
        keys = "checkpoint";
    else if (trust.keys != NULL)
        keys = "home";
    json_t *first_bad = NULL;
    if (verdict->problem != NULL)
        first_bad = json_integer((json_int_t)verdict->bad);
    return json_pack("{sb sI sI ss so?}", "ok", verdict->problem == NULL, "records",
                     (json_int_t)verdict->head.seq, "approvals", (json_int_t)verdict->approvals,
                     "keys", keys, "first_bad", first_bad);
}

bool audit_check(struct audit_run *run, const char *file, const char *checkpoint_path,
                 struct verdict *verdict, struct error *err)
{
    struct log_trust trust = { 0 };
    struct checkpoint kept;
    if (checkpoint_path != NULL) {
        if (!checkpoint_read(&kept, checkpoint_path, err))
            return false;
        trust.checkpoint = &kept;
    }
    if (file == NULL && !log_open(&run->log, run->call->client, err))
        return false;
    /* An export is held to this home's keys only if no checkpoint says whose it is. */
    struct log_keys keys;
    if (file == NULL || (checkpoint_path == NULL && keys_exist())) {
        if (!log_keys_load(&keys, path_in(PLACE_STATE, ""), err))
            return false;
        trust.keys = &keys;
    }
    bool checked = file != NULL ? verify_export(file, trust, verdict, err)
                                : verify_log(run->log, trust, verdict, err);
    if (!checked)
        return false;
    run->call->result = verdict_as_json(verdict, trust);
    if (verdict->problem == NULL)
        return true;
    return fail_with(
        err, ERR_FAILED,
        "The audit log does NOT verify. Keep it as it is, and compare it with a backup.",
        "record %" PRIu64 " %s", verdict->bad, verdict->problem);
}

static const struct audit_action *find_action(const struct invocation *call,
                                              const struct audit_action *actions)
{
    if (call->arg_count == 0)
        return &actions[0];
    for (const struct audit_action *action = actions; action->name != NULL; action++)
        if (strcmp(action->name, call->args[0]) == 0)
            return action;
    return NULL;
}

static bool takes_its_options(struct invocation *call, const struct audit_action *action)
{
    for (size_t i = 0; i < OPTIONS_MAX; i++) {
        if (call->options[i].count == 0)
            continue;
        const char *spaced = arena_printf(call->arena, " %s ", call->command->options[i].name);
        if (strstr(action->options, spaced) == NULL)
            return false;
    }
    return true;
}

bool audit_action_run(struct invocation *call, const struct audit_action *actions,
                      struct error *err)
{
    const struct audit_action *action = find_action(call, actions);
    if (action == NULL)
        return wrong_usage(call, err, "The audit command cannot do that.");
    int given = call->arg_count > 0 ? call->arg_count - 1 : 0;
    if (given < action->min_args || given > action->max_args || !takes_its_options(call, action))
        return wrong_usage(call, err, "A word is missing from that command, or does not belong.");
    struct audit_run run = { .call = call, .argument = given > 0 ? call->args[1] : NULL };
    bool ok = options_filter(call, &run.filter, err);
    if (ok && action->opens_log)
        ok = log_open(&run.log, call->client, err);
    if (ok)
        ok = action->run(&run, err);
    if (!ok && run.printed > 0) /* no error can be added to an array that has begun */
        audit_end_array(&run);
    sqlite3_close(run.log);
    return ok;
}
