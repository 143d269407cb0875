#include "tui/admin/accounts/account_page.h"

#include <stdio.h>

#include "ipc/files_client.h"
#include "tui/admin/accounts/form.h"
#include "tui/admin/accounts/manage.h"
#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/kit/waiting.h"

enum deed { FETCH, PASSWORD, LOGIN, SERVER, ADDRESS, AUTHORITY, LIMIT, FOLLOW, REMOVE, DEEDS };

struct page {
    struct app *app;
    struct arena *arena;
    const char *name, *title;
    const Pb__Account *account;
    const Pb__FetchState *state;
};

static bool sync_work(const void *context, struct work_report *report, struct arena *arena,
                      struct error *err)
{
    const struct page *page = context;
    const Pb__Account *account = account_load(page->name, arena, err);
    if (account == NULL)
        return false;
    const Pb__FetchState *state = account_sync(page->name, false, arena, err);
    if (state == NULL)
        return false;
    /* For the first screen. The service reads what is left, and tells of any failure. */
    struct index_request briefly = { .seconds = 2, .patience = 3 };
    struct error told_later;
    const void *ignored = files_refresh(&briefly, arena, &told_later);
    (void)ignored;
    if (state->problem == FETCH_PROBLEM(NO_PROBLEM))
        snprintf(report->text, sizeof report->text, "%s", account_news(account, state, "", arena));
    return true;
}

/* True if it met a problem, which the page then shows with its cures. */
static bool fetch_fails(const struct page *page)
{
    struct error err;
    struct client client = { 0 };
    const char *news = NULL;
    if (client_connect(&client, &err))
        news = waiting_work(page->app, "Fetching. If you stop it, it goes on later", sync_work,
                            page, page->arena, &err);
    if (news == NULL) {
        dialog_error(page->app, &err);
        return false;
    }
    if (news[0] == '\0')
        return true;
    dialog_tell(page->app, page->title, news);
    return false;
}

static bool remove_work(const void *name, struct work_report *report, struct arena *arena,
                        struct error *err)
{
    (void)report;
    return account_remove(name, arena, err);
}

static void offer_to_remove(const struct page *page)
{
    enum { KEEP_IT, REMOVE_IT };
    struct dialog question = { arena_printf(page->arena, "Remove %s?", page->title),
                               account_remove_warning, WARNING,
                               .choices = CHOICES("Keep it", "Remove it"), .weighty = true };
    if (dialog_choose(page->app, question) != REMOVE_IT)
        return;
    struct error err;
    if (waiting_work(page->app, "Erasing", remove_work, page->name, page->arena, &err) == NULL)
        dialog_error(page->app, &err);
}

static const char *server_of(const Pb__Account *account, struct arena *arena)
{
    if (account->port == IMAPS_PORT)
        return account->host;
    return arena_printf(arena, "%s:%u", account->host, account->port);
}

static bool ask_for(const struct page *page, enum deed deed, struct account_form *form)
{
    const Pb__Account *account = page->account;
    struct app *app = page->app;
    struct arena *arena = page->arena;
    const char *user = NULL;
    if (account->user[0] != '\0')
        user = account->user;
    switch (deed) {
    case LOGIN:
        form->wish.user = user;
        return form_ask(app, form, QUESTIONS(ASK_USER, ASK_PASSWORD), arena);
    case SERVER:
        form->wish.host = server_of(account, arena);
        form->login = user;
        return form_ask(app, form, QUESTIONS(ASK_SERVER, ASK_PASSWORD), arena);
    case ADDRESS:
        form->wish.user = user;
        return form_ask(app, form, QUESTIONS(ASK_URL, ASK_USER_IF_ANY, ASK_PASSWORD), arena);
    case AUTHORITY:
        return form_ask(app, form, QUESTIONS(ASK_AUTHORITY), arena);
    case LIMIT:
        form->wish.megabytes = arena_printf(arena, "%u", account->megabytes);
        return form_ask(app, form, QUESTIONS(ASK_MEGABYTES), arena);
    default:
        form->login = user;
        return form_ask(app, form, QUESTIONS(ASK_PASSWORD), arena);
    }
}

/* False if nothing was changed. */
static bool change(const struct page *page, enum deed deed)
{
    struct error err;
    struct account_form form = { page->title, .wish = { page->account->kind, .name = page->name } };
    bool ok;
    if (deed == FOLLOW)
        ok = account_follow(page->name, page->state->detail, page->arena, &err);
    else if (ask_for(page, deed, &form))
        ok = account_change(&form.wish, form.password, page->arena, &err);
    else
        return false;
    if (!ok)
        dialog_error(page->app, &err);
    return ok;
}

static bool has_worked(const struct page *page)
{
    return page->state->fetched != 0 || page->state->messages > 0;
}

/* NULL if it is not offered. Once mail has come, another server or login is another account. */
static const char *words_for(const struct page *page, enum deed deed)
{
    bool is_mail = page->account->kind == PB__ACCOUNT__KIND__MAIL;
    bool has_login = page->account->user[0] != '\0';
    Pb__FetchState__Problem problem = page->state->problem;
    if (deed == FETCH)
        return "Fetch it now";
    if (deed == PASSWORD && problem == FETCH_PROBLEM(LOGIN) && has_login)
        return "Type the password again";
    if (deed == PASSWORD && has_login)
        return "Give a new password";
    if (deed == LOGIN && !has_login)
        return "Give a login";
    if (deed == LOGIN && (!is_mail || !has_worked(page)))
        return "Change the login";
    if (deed == SERVER && is_mail && !has_worked(page))
        return "Change the server";
    if (deed == ADDRESS && !is_mail)
        return "Change the address";
    if (deed == AUTHORITY && problem == FETCH_PROBLEM(CERTIFICATE))
        return "It is my own server: trust a file";
    if (deed == LIMIT && problem == FETCH_PROBLEM(TOO_LARGE))
        return "Raise the limit";
    if (deed == FOLLOW && problem == FETCH_PROBLEM(MOVED))
        return arena_printf(page->arena, "Follow it to %s",
                            escape_line(page->state->detail, page->arena));
    if (deed == REMOVE)
        return "Remove it";
    return NULL;
}

/* Never one that trusts another host or authority: the person must move to that. */
static enum deed likely_cure(const struct page *page)
{
    enum deed place = ADDRESS;
    if (page->account->kind == PB__ACCOUNT__KIND__MAIL)
        place = SERVER;
    switch (page->state->problem) {
    case FETCH_PROBLEM(LOGIN):
        return PASSWORD;
    case FETCH_PROBLEM(NEEDS_LOGIN):
        return LOGIN;
    case FETCH_PROBLEM(TOO_LARGE):
        return LIMIT;
    case FETCH_PROBLEM(UNREACHABLE):
    case FETCH_PROBLEM(CERTIFICATE):
    case FETCH_PROBLEM(NO_ENCRYPTION):
    case FETCH_PROBLEM(NOT_A_CALENDAR):
    case FETCH_PROBLEM(REFUSED):
        if (has_worked(page)) /* it was typed rightly, so this may pass */
            return FETCH;
        return place;
    default:
        return FETCH;
    }
}

/* The likely cure stands first. DEEDS if the person left. */
static enum deed choose(const struct page *page)
{
    struct arena *arena = page->arena;
    const char *news = account_news(page->account, page->state, account_cause(page->state), arena);
    struct dialog which = { page->title,
                            .text = arena_printf(arena, DIM "%s\n" PLAIN "%s",
                                                 account_source(page->account, arena), news) };
    enum deed first = likely_cure(page);
    if (words_for(page, first) == NULL)
        first = FETCH;
    enum deed offered[DEEDS] = { first };
    rows_add(&which.choices, arena, "%s", words_for(page, first));
    for (enum deed deed = 0; deed < DEEDS; deed++) {
        if (deed == first || words_for(page, deed) == NULL)
            continue;
        offered[which.choices.count] = deed;
        rows_add(&which.choices, arena, "%s", words_for(page, deed));
    }
    int chosen = dialog_choose(page->app, which);
    if (chosen < 0)
        return DEEDS;
    return offered[chosen];
}

static bool load(struct page *page)
{
    struct error err;
    page->state = account_state(page->name, page->arena);
    page->account = account_load(page->name, page->arena, &err);
    if (page->account != NULL)
        return true;
    dialog_error(page->app, &err);
    offer_to_remove(page);
    return false;
}

static void run(struct page *page)
{
    while (load(page)) {
        enum deed deed = choose(page);
        if (deed == REMOVE)
            offer_to_remove(page);
        if (deed == REMOVE || deed == DEEDS)
            return;
        if (deed != FETCH && !change(page, deed))
            continue;
        if (!fetch_fails(page))
            return;
    }
}

void account_page_open(struct app *app, const char *untrusted_name, struct arena *arena)
{
    if (!account_exists(untrusted_name))
        return;
    struct page page = { app, arena, untrusted_name, .title = escape_line(untrusted_name, arena) };
    run(&page);
}

void account_page_begin(struct app *app, const char *name, struct arena *arena)
{
    struct page page = { app, arena, name, .title = escape_line(name, arena) };
    if (fetch_fails(&page))
        run(&page);
}
