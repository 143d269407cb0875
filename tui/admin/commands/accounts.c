#include <stdio.h>
#include <string.h>

#include "ipc/files_client.h"
#include "tui/admin/accounts/manage.h"
#include "tui/admin/commands/commands.h"
#include "tui/admin/gauge.h"
#include "tui/kit/as_json.h"
#include "tui/kit/escape.h"
#include "tui/kit/passphrase.h"

static json_t *time_or_null(int64_t seconds)
{
    if (seconds == 0)
        return json_null();
    return time_as_json(seconds);
}

static json_t *problem_as_json(const Pb__FetchState *state, struct arena *arena)
{
    if (state->problem == FETCH_PROBLEM(NO_PROBLEM))
        return json_null();
    const char *code =
        codec_enum_name(&pb__fetch_state__problem__descriptor, state->problem, '_', arena);
    return json_pack("{ss ss ss}", "code", code, "message", account_trouble(state, arena), "detail",
                     state->detail);
}

static void add_mail_fields(json_t *item, const Pb__Account *account, const Pb__FetchState *state)
{
    json_object_set_new(item, "mailbox", json_string(account->mailbox));
    json_object_set_new(item, "since", time_as_json(account->since));
    json_object_set_new(item, "messages", json_integer(state->messages));
    json_object_set_new(item, "renumbered", json_boolean(state->renumbered));
    json_object_set_new(item, "left_out",
                        json_pack("{sI sI sI}", "too_old", (json_int_t)state->too_old, "too_large",
                                  (json_int_t)state->too_large, "too_many",
                                  (json_int_t)state->too_many));
}

/* Prints it, and adds it to the result. */
static void describe(struct invocation *call, const Pb__Account *account,
                     const Pb__FetchState *state)
{
    struct arena *arena = call->arena;
    json_t *item = json_pack(
        "{ss ss ss sI ss sI so so so}", "name", account->name, "kind",
        codec_enum_name(&pb__account__kind__descriptor, account->kind, '_', arena), "host",
        account->host, "port", (json_int_t)account->port, "user", account->user, "megabytes",
        (json_int_t)account->megabytes, "tried", time_or_null(state->tried), "fetched",
        time_or_null(state->fetched), "problem", problem_as_json(state, arena));
    if (account->kind == PB__ACCOUNT__KIND__MAIL)
        add_mail_fields(item, account, state);
    json_array_append_new(json_object_get(call->result, "accounts"), item);

    say(call, "%s: %s\n", escape_line(account->name, arena), account_source(account, arena));
    struct slice news =
        slice_of(account_news(account, state, account_trouble(state, arena), arena));
    struct slice line;
    while (slice_split(&news, '\n', &line))
        say(call, "  %.*s\n", (int)line.len, line.ptr);
}

static struct string_list all_names(struct invocation *call)
{
    struct string_list names = account_names(call->arena);
    if (names.count == 0)
        say(call, "There are no accounts. Add one with: airlock accounts add mail NAME ADDRESS\n");
    return names;
}

static bool list(struct invocation *call, struct error *err)
{
    call->result = json_pack("{s[]}", "accounts");
    struct string_list names = all_names(call);
    bool ok = true;
    for (size_t i = 0; i < names.count; i++) {
        const Pb__Account *account = account_load(names.items[i], call->arena, err);
        if (account != NULL)
            describe(call, account, account_state(account->name, call->arena));
        else
            ok = false;
    }
    return ok;
}

static bool show_progress(void *gauge, Pb__Progress *progress, struct error *err)
{
    (void)err;
    gauge_show(gauge, "Indexing your files", progress->done, progress->total);
    return true;
}

static bool make_searchable(struct invocation *call, struct error *err)
{
    struct gauge gauge = { .call = call };
    struct index_request request = { .progress = show_progress, .context = &gauge };
    bool ok = files_refresh(&request, call->arena, err) != NULL;
    gauge_end(&gauge);
    return ok;
}

static bool sync_one(struct invocation *call, const char *name, bool is_last, struct error *err)
{
    const Pb__Account *account = account_load(name, call->arena, err);
    if (account == NULL)
        return false;
    if (is_attended(call))
        remark(call, "Fetching %s...\n", escape_line(name, call->arena));
    const Pb__FetchState *state = account_sync(name, is_last, call->arena, err);
    if (state == NULL)
        return false;
    describe(call, account, state);
    if (state->problem == FETCH_PROBLEM(NO_PROBLEM))
        return true;
    return fail_with(err, ERR_FAILED, "An account could not be brought up to date.", "%s", name);
}

/* One that fails holds no other back. */
static bool sync_these(struct invocation *call, struct string_list names, struct error *err)
{
    call->result = json_pack("{s[]}", "accounts");
    if (!client_connect(call->client, err))
        return false;
    bool ok = true;
    for (size_t i = 0; i < names.count; i++) {
        struct error why;
        if (!sync_one(call, names.items[i], i + 1 == names.count, &why)) {
            *err = why;
            ok = false;
        }
    }
    struct error why;
    if (!make_searchable(call, &why) && ok) {
        *err = why;
        ok = false;
    }
    return ok;
}

static bool sync_named(struct invocation *call, const char *name, struct error *err)
{
    return sync_these(call, (struct string_list){ &name, 1 }, err);
}

static bool sync_command(struct invocation *call, struct error *err)
{
    const char *host = option(call, "follow");
    if (call->arg_count == 1 && host != NULL)
        return wrong_usage(call, err, "Name the account that has moved.");
    if (call->arg_count == 1)
        return sync_these(call, all_names(call), err);
    if (host != NULL && !account_follow(call->args[1], host, call->arena, err))
        return false;
    return sync_named(call, call->args[1], err);
}

/* Never from an argument, which other programs and the shell's history can see. */
static const char *ask_secret(struct invocation *call, const char *prompt, struct error *err)
{
    char *typed = arena_alloc(call->arena, PASSPHRASE_MAX);
    if (input_passphrase(prompt, typed, err))
        return typed;
    error_set(
        err, ERR_USAGE,
        "Type it in a terminal, or give it as a line of standard input, of up to 1,000 bytes.",
        prompt);
    return NULL;
}

static bool take_wish(struct invocation *call, struct account_wish *wish, struct error *err)
{
    *wish = (struct account_wish){ .kind = PB__ACCOUNT__KIND__MAIL,
                                   .name = call->args[2],
                                   .address = call->args[3],
                                   .user = option(call, "user"),
                                   .host = option(call, "host"),
                                   .mailbox = option(call, "mailbox"),
                                   .days = option(call, "days"),
                                   .megabytes = option(call, "megabytes"),
                                   .authority_file = option(call, "ca"),
                                   .starttls = option(call, "starttls") != NULL };
    if (strcmp(call->args[1], "mail") == 0)
        return true;
    if (strcmp(call->args[1], "calendar") != 0)
        return wrong_usage(call, err, "Add mail or a calendar.");
    wish->kind = PB__ACCOUNT__KIND__CALENDAR;
    if (strcmp(wish->address, "-") == 0)
        wish->address = ask_secret(call, "The calendar's address: ", err);
    return wish->address != NULL;
}

static bool add(struct invocation *call, struct error *err)
{
    struct account_wish wish;
    struct new_account wanted;
    if (!take_wish(call, &wish, err))
        return false;
    if (!wish_check(&wish, &wanted, call->arena, err))
        return false;
    if (wanted.account.user[0] != '\0') {
        wanted.secret.password = ask_secret(call, "App password: ", err);
        if (wanted.secret.password == NULL || !wish_check_password(wanted.secret.password, err))
            return false;
    }
    if (!client_connect(call->client, err)) /* first, or its clock would fetch the account too */
        return false;
    if (!account_add(&wanted, err)) /* it stays if the fetch fails, and can be added again */
        return false;
    return sync_named(call, wish.name, err);
}

static bool change_password(struct invocation *call, struct error *err)
{
    const char *name = call->args[1];
    if (account_load(name, call->arena, err) == NULL)
        return false;
    const char *password = ask_secret(call, "App password: ", err);
    if (password == NULL || !account_set_password(name, password, call->arena, err))
        return false;
    return sync_named(call, name, err);
}

static bool confirm_removal(struct invocation *call, struct error *err)
{
    if (option(call, "yes") != NULL)
        return true;
    if (!is_attended(call))
        return wrong_usage(call, err,
                           "This erases the account's password, and Airlock's copy of what was "
                           "fetched. To go on, add --yes.");
    char answer[64] = "";
    remark(call, "%s\nRemove it? [y/N] ", account_remove_warning);
    if (fgets(answer, sizeof answer, stdin) != NULL && (answer[0] == 'y' || answer[0] == 'Y'))
        return true;
    return fail(err, ERR_CANCELLED, "Nothing was removed.");
}

static bool take_away(struct invocation *call, struct error *err)
{
    const char *name = call->args[1];
    if (account_load(name, call->arena, err) == NULL && err->code == ERR_NOT_FOUND)
        return false;
    if (!confirm_removal(call, err))
        return false;
    if (!account_remove(name, call->arena, err))
        return false;
    call->result = json_pack("{ss}", "removed", name);
    say(call, "It is erased here. You can now revoke its app password at your provider.\n");
    return true;
}

bool accounts_command(struct invocation *call, struct error *err)
{
    const char *verb = "list";
    if (call->arg_count > 0)
        verb = call->args[0];
    if (strcmp(verb, "list") == 0 && call->arg_count <= 1)
        return list(call, err);
    if (strcmp(verb, "add") == 0 && call->arg_count == 4)
        return add(call, err);
    if (strcmp(verb, "sync") == 0 && call->arg_count <= 2)
        return sync_command(call, err);
    if (strcmp(verb, "password") == 0 && call->arg_count == 2)
        return change_password(call, err);
    if (strcmp(verb, "remove") == 0 && call->arg_count == 2)
        return take_away(call, err);
    return wrong_usage(call, err,
                       "Use `add mail NAME ADDRESS`, `add calendar NAME URL`, `list`, `sync`, "
                       "`password NAME` or `remove NAME`.");
}
