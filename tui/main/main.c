/* airlock: reads the command line, starts the program that the command needs, and stays as that
 * program's monitor. It never draws or parses an agent's text. */
#include <locale.h>
#include <string.h>

#include "base/exchange.h"
#include "base/process.h"
#include "tui/kit/person_keys.h"
#include "tui/main/child.h"
#include "tui/main/foreground.h"
#include "tui/main/help.h"
#include "tui/main/session.h"

static enum program program_for(const struct invocation *call)
{
    if (call->command->program != PROGRAM_AUDIT || call->arg_count == 0)
        return call->command->program;
    /* These two write a file, and one of them signs, which the confined audit cannot. */
    if (strcmp(call->args[0], "export") == 0 || strcmp(call->args[0], "checkpoint") == 0)
        return PROGRAM_ADMIN;
    return PROGRAM_AUDIT;
}

/* The first time, set-up comes before the chat, whose walls leave no way to make a home. */
static bool run_chat(struct session *talk, struct error *err)
{
    if (!keys_not_lost(err))
        return false;
    if (!keys_exist()) {
        struct session set_up = { .program = PROGRAM_ADMIN,
                                  .call = talk->call,
                                  .errand = MONITOR(SET_UP, set_up, EMPTY) };
        if (!session_run(&set_up, err))
            return false;
        if (!keys_exist())
            return fail(err, ERR_CANCELLED,
                        "Set-up was not finished. Run airlock to go on with it.");
        if (set_up.outcome == NULL || set_up.outcome->quit)
            return true;
    }
    return session_run(talk, err);
}

static bool run_on_screen(struct session *talk, struct error *err)
{
    if (talk->call->json)
        return wrong_usage(talk->call, err,
                           "The chat prints no JSON. In a script, use airlock ask.");
    if (!foreground_begin(err))
        return false;
    bool ok = run_chat(talk, err);
    foreground_end();
    return ok;
}

/* review signs, and has ended before talk starts to print the answer. */
static bool run_approve(struct session *talk, struct error *err)
{
    struct session review = { .program = PROGRAM_REVIEW, .call = talk->call, .argv = talk->argv };
    if (!session_run(&review, err))
        return false;
    if (review.outcome == NULL)
        return fail(err, ERR_CANCELLED, "Nothing was signed, and nothing was sent.");
    talk->earlier = review.outcome;
    return session_run(talk, err);
}

/* admin copies the files that the person named, and has ended before talk starts to ask. */
static bool run_with_attachments(struct session *talk, struct error *err)
{
    struct session admin = { .program = PROGRAM_ADMIN, .call = talk->call, .argv = talk->argv };
    if (!session_run(&admin, err))
        return false;
    if (admin.outcome == NULL) { /* it has said why */
        talk->status = admin.status;
        return true;
    }
    talk->earlier = admin.outcome;
    return session_run(talk, err);
}

/* No command may see a home that is half restored. */
static bool settle_restore(const struct invocation *call, struct error *err)
{
    bool was_pending = exchange_is_pending();
    if (!exchange_settle(err))
        return false;
    if (was_pending)
        remark(call, "A restore was under way, and is now finished.\n");
    return true;
}

static bool run_command(struct session *session, struct error *err)
{
    if (!settle_restore(session->call, err))
        return false;
    if (!child_watch_signals(err))
        return false;
    const char *name = session->call->command->name;
    session->program = program_for(session->call);
    if (strcmp(name, "chat") == 0)
        return run_on_screen(session, err);
    if (strcmp(name, "approve") == 0)
        return run_approve(session, err);
    if (strcmp(name, "watch") == 0 && strcmp(session->call->args[0], "add") == 0)
        return run_approve(session, err);
    if (strcmp(name, "ask") == 0 && option(session->call, "attach") != NULL)
        return run_with_attachments(session, err);
    return session_run(session, err);
}

static bool dispatch(struct invocation *call, char *const *argv, struct error *err)
{
    const char *const *words = command_begin(call, argv);
    if (!process_init(err))
        return false;
    if (strcmp(words[0], "--version") == 0) {
        version_print(call);
        return true;
    }
    if (!command_parse(call, words, err))
        return false;
    if (call->wants_help) {
        help_print(call);
        return true;
    }
    struct session session = { .call = call, .argv = argv };
    if (!run_command(&session, err))
        return false;
    child_end_alike();
    call->status = session.status;
    call->json = false; /* the program has printed its one value */
    return true;
}

int main(int argc, char **argv)
{
    if (argc < 1)
        return error_exit_status(ERR_USAGE);
    struct arena arena = { 0 };
    struct invocation call = { .arena = &arena };
    struct error err;
    setlocale(LC_CTYPE, "");
    bool ok = dispatch(&call, argv, &err);
    int status = command_end(&call, ok, &err);
    arena_free(&arena);
    return status;
}
