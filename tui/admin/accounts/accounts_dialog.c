/* The screen for mail and calendars, in set-up and in the settings. */
#include "tui/admin/accounts/account_page.h"
#include "tui/admin/accounts/form.h"
#include "tui/admin/accounts/manage.h"
#include "tui/admin/setup/settings_view.h"
#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"

static const char title[] = "Mail and calendars";

static bool store(const struct account_form *form, struct arena *arena, struct error *err)
{
    struct new_account wanted;
    if (!wish_check(&form->wish, &wanted, arena, err))
        return false;
    if (form->password != NULL)
        wanted.secret.password = form->password;
    return account_add(&wanted, err);
}

static const char *unused_name(const char *usual, struct arena *arena)
{
    const char *name = usual;
    for (int number = 2; account_exists(name); number++)
        name = arena_printf(arena, "%s %d", usual, number);
    return name;
}

static void add(struct app *app, struct account_form *form, const enum form_question *questions,
                struct arena *arena)
{
    struct error err;
    while (form_ask(app, form, questions, arena)) {
        if (store(form, arena, &err)) {
            account_page_begin(app, form->wish.name, arena);
            return;
        }
        dialog_error(app, &err);
    }
}

static void add_mail(struct app *app, struct arena *arena)
{
    struct account_form form = { title, .wish.kind = PB__ACCOUNT__KIND__MAIL };
    form.wish.name = unused_name("Mail", arena);
    add(app, &form, QUESTIONS(ASK_MAIL_ADDRESS, ASK_SERVER, ASK_NAME, ASK_PASSWORD), arena);
}

static void add_calendar(struct app *app, struct arena *arena)
{
    struct account_form form = { title, .wish.kind = PB__ACCOUNT__KIND__CALENDAR };
    form.wish.name = unused_name("Calendar", arena);
    add(app, &form, QUESTIONS(ASK_URL, ASK_USER_IF_ANY, ASK_NAME, ASK_PASSWORD), arena);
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
            account_page_open(app, names.items[chosen - FIRST_ACCOUNT], arena);
    }
}
