/* The screen for mail and calendars, in set-up and in the settings. */
#include <stdio.h>
#include <string.h>

#include "ipc/files_client.h"
#include "tui/admin/accounts/manage.h"
#include "tui/admin/accounts/providers.h"
#include "tui/admin/setup/settings_view.h"
#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/kit/waiting.h"

static const char title[] = "Mail and calendars";

/* NULL if the person left, or typed nothing. */
static const char *ask_line(struct app *app, const char *text, const char *answer,
                            struct arena *arena)
{
    const char *typed = dialog_ask(app, (struct dialog){ title, text, .answer = answer }, arena);
    if (typed == NULL)
        return NULL;
    struct slice line = slice_trim(slice_of(typed));
    if (line.len == 0)
        return NULL;
    return arena_text(arena, line);
}

static const char *ask_password(struct app *app, struct arena *arena)
{
    struct dialog question = { title,
                               "Its app password. You make one in your provider's security "
                               "settings; your usual password is often refused. Neither Local nor "
                               "Web ever sees it.",
                               .secret = true };
    for (;;) {
        struct error err;
        const char *password = dialog_ask(app, question, arena);
        if (password == NULL || wish_check_password(password, &err))
            return password;
        dialog_error(app, &err);
    }
}

static bool sync_work(const void *context, struct work_report *report, struct arena *arena,
                      struct error *err)
{
    const Pb__Account *account = context;
    const Pb__FetchState *state = account_sync(account->name, false, arena, err);
    if (state == NULL)
        return false;
    /* For the first screen. The service reads what is left, and tells of any failure. */
    struct index_request briefly = { .seconds = 2, .patience = 3 };
    struct error told_later;
    const void *ignored = files_refresh(&briefly, arena, &told_later);
    (void)ignored;
    snprintf(report->text, sizeof report->text, "%s", account_news(account, state, arena));
    return true;
}

static void fetch_now(struct app *app, const Pb__Account *account, struct arena *arena)
{
    struct error err;
    struct client client = { 0 };
    const char *news = NULL;
    if (client_connect(&client, &err))
        news = waiting_work(app, "Fetching. If you stop it, it goes on later", sync_work, account,
                            arena, &err);
    if (news != NULL)
        dialog_tell(app, escape_line(account->name, arena), news);
    else if (err.code != ERR_CANCELLED)
        dialog_error(app, &err);
}

static const char *ask_name(struct app *app, const char *usual, struct arena *arena)
{
    struct error err;
    const char *name = usual;
    for (int number = 2; account_exists(name); number++)
        name = arena_printf(arena, "%s %d", usual, number);
    for (;;) {
        name = ask_line(app, "A short name for it.", name, arena);
        if (name == NULL || wish_check_name(name, arena, &err))
            return name;
        dialog_error(app, &err);
    }
}

static void add(struct app *app, struct account_wish *wish, const char *usual_name,
                struct arena *arena)
{
    struct error err;
    struct new_account wanted;
    wish->name = ask_name(app, usual_name, arena);
    if (wish->name == NULL)
        return;
    if (!wish_check(wish, &wanted, arena, &err)) {
        dialog_error(app, &err);
        return;
    }
    if (wanted.account.user[0] != '\0')
        wanted.secret.password = ask_password(app, arena);
    if (wanted.secret.password == NULL)
        return;
    if (account_add(&wanted, &err))
        fetch_now(app, &wanted.account, arena);
    else
        dialog_error(app, &err);
}

static void add_mail(struct app *app, struct arena *arena)
{
    struct account_wish wish = { .kind = PB__ACCOUNT__KIND__MAIL };
    wish.address = ask_line(
        app, "Your mail address. Airlock keeps a copy of its inbox, from a year back.", "", arena);
    if (wish.address == NULL)
        return;
    struct error err;
    wish.host = provider_host(wish.address, &err);
    if (wish.host == NULL && err.code != ERR_NOT_FOUND) {
        dialog_error(app, &err);
        return;
    }
    if (wish.host == NULL)
        wish.host = ask_line(app,
                             "Its server. Look for \"IMAP\" in your provider's help. For example:"
                             "\n" DIM "imap.example.org",
                             "", arena);
    if (wish.host != NULL)
        add(app, &wish, "Mail", arena);
}

static void add_calendar(struct app *app, struct arena *arena)
{
    struct account_wish wish = { .kind = PB__ACCOUNT__KIND__CALENDAR };
    struct dialog where = { title,
                            "Paste the calendar's address. Its settings may call it the secret "
                            "address, iCal, ICS or CalDAV. It is a key, so it is not shown.",
                            .secret = true };
    wish.address = dialog_ask(app, where, arena);
    if (wish.address == NULL)
        return;
    struct dialog who = { title,
                          .text = "Its user name, if it needs a login. Most need none: just press "
                                  "Enter." };
    const char *user = dialog_ask(app, who, arena);
    if (user == NULL)
        return;
    if (user[0] != '\0')
        wish.user = user;
    add(app, &wish, "Calendar", arena);
}

static void change_password(struct app *app, const Pb__Account *account, struct arena *arena)
{
    struct error err;
    const char *password = ask_password(app, arena);
    if (password == NULL)
        return;
    if (account_set_password(account->name, password, arena, &err))
        fetch_now(app, account, arena);
    else
        dialog_error(app, &err);
}

static void follow(struct app *app, const Pb__Account *account, const char *host,
                   struct arena *arena)
{
    struct error err;
    if (account_follow(account->name, host, arena, &err))
        fetch_now(app, account, arena);
    else
        dialog_error(app, &err);
}

static bool remove_work(const void *name, struct work_report *report, struct arena *arena,
                        struct error *err)
{
    (void)report;
    return account_remove(name, arena, err);
}

static void offer_to_remove(struct app *app, const char *name, struct arena *arena)
{
    enum { KEEP, REMOVE };
    struct dialog question = { arena_printf(arena, "Remove %s?", escape_line(name, arena)),
                               account_remove_warning, WARNING,
                               .choices = CHOICES("Keep it", "Remove it"), .weighty = true };
    if (dialog_choose(app, question) != REMOVE)
        return;
    struct error err;
    if (waiting_work(app, "Erasing", remove_work, name, arena, &err) == NULL)
        dialog_error(app, &err);
}

static void open_account(struct app *app, const char *name, struct arena *arena)
{
    enum { FETCH, REMOVE };
    struct error err;
    const Pb__Account *account = account_load(name, arena, &err);
    if (account == NULL) {
        dialog_error(app, &err);
        offer_to_remove(app, name, arena);
        return;
    }
    const Pb__FetchState *state = account_state(name, arena);
    struct dialog which = { escape_line(name, arena),
                            .text = arena_printf(arena, DIM "%s\n" PLAIN "%s",
                                                 account_source(account, arena),
                                                 account_news(account, state, arena)) };
    rows_add(&which.choices, arena, "Fetch it now");
    rows_add(&which.choices, arena, "Remove it");
    bool has_moved = state->problem == FETCH_PROBLEM(MOVED);
    if (has_moved)
        rows_add(&which.choices, arena, "Follow it to %s", escape_line(state->detail, arena));
    else if (account->user[0] != '\0')
        rows_add(&which.choices, arena, "Give a new password");
    int chosen = dialog_choose(app, which);
    if (chosen == FETCH)
        fetch_now(app, account, arena);
    else if (chosen == REMOVE)
        offer_to_remove(app, name, arena);
    else if (chosen > REMOVE && has_moved)
        follow(app, account, state->detail, arena);
    else if (chosen > REMOVE)
        change_password(app, account, arena);
}

static struct dialog list_of(struct string_list names, struct arena *arena)
{
    struct dialog which = { title,
                            .text =
                                "Airlock can fetch a copy for Local to read. It sends no mail, "
                                "and marks none as read. You can add them later, in Settings." };
    if (names.count == 0)
        rows_add(&which.choices, arena, "Not now");
    else
        rows_add(&which.choices, arena, "Done");
    rows_add(&which.choices, arena, "Add mail");
    rows_add(&which.choices, arena, "Add a calendar");
    for (size_t i = 0; i < names.count; i++) {
        const char *mark = "";
        if (account_state(names.items[i], arena)->problem != FETCH_PROBLEM(NO_PROBLEM))
            mark = " (needs attention)";
        rows_add(&which.choices, arena, "%s%s", escape_line(names.items[i], arena), mark);
    }
    return which;
}

bool ask_accounts(struct app *app, struct arena *arena)
{
    enum { DONE, ADD_MAIL, ADD_CALENDAR, FIRST_ACCOUNT };
    for (;;) {
        struct string_list names = account_names(arena);
        int chosen = dialog_choose(app, list_of(names, arena));
        if (chosen <= DONE)
            return chosen == DONE;
        if (chosen == ADD_MAIL)
            add_mail(app, arena);
        else if (chosen == ADD_CALENDAR)
            add_calendar(app, arena);
        else
            open_account(app, names.items[chosen - FIRST_ACCOUNT], arena);
    }
}
