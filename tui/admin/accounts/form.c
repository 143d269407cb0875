#include "tui/admin/accounts/form.h"

#include "tui/admin/accounts/providers.h"
#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/kit/path_dialog.h"

static const char *const texts[] = {
    [ASK_MAIL_ADDRESS] = "Your mail address. Airlock keeps a copy of its inbox, from a year back.",
    [ASK_SERVER] = "Its server. Look for \"IMAP\" in your provider's help. For example:\n" DIM
                   "imap.example.org",
    [ASK_URL] = "Paste the calendar's address. Its settings may call it the secret address, iCal, "
                "ICS or CalDAV. It is a key, so it is not shown.",
    [ASK_USER] = "The user name that you log in with there.",
    [ASK_USER_IF_ANY] = "Its user name, if it needs a login. Most need none: just press Enter.",
    [ASK_NAME] = "A short name for it.",
    [ASK_PASSWORD] = "Its app password. You make one in your provider's security settings; your "
                     "usual password is often refused. Neither Local nor Web ever sees it.",
    [ASK_AUTHORITY] = "The file with the certificate of the server's authority, such as ca.pem. "
                      "Get it from whoever runs the server. A public provider never needs one.",
    [ASK_MEGABYTES] = "The most that the calendar may hold, in megabytes, up to 500.",
};

static const char **answer_to(struct account_form *form, enum form_question question)
{
    switch (question) {
    case ASK_MAIL_ADDRESS:
    case ASK_URL:
        return &form->wish.address;
    case ASK_SERVER:
        return &form->wish.host;
    case ASK_USER:
    case ASK_USER_IF_ANY:
        return &form->wish.user;
    case ASK_NAME:
        return &form->wish.name;
    case ASK_AUTHORITY:
        return &form->wish.authority_file;
    case ASK_MEGABYTES:
        return &form->wish.megabytes;
    default:
        return &form->password;
    }
}

/* NULL if there is none. */
static const char *login_of(const struct account_form *form)
{
    if (form->wish.user != NULL)
        return form->wish.user;
    if (form->wish.kind == PB__ACCOUNT__KIND__MAIL && form->wish.address != NULL)
        return form->wish.address;
    return form->login;
}

static bool is_left_out(const struct account_form *form, enum form_question question)
{
    if (question == ASK_SERVER)
        return form->knows_server;
    return question == ASK_PASSWORD && login_of(form) == NULL;
}

static bool take_mail_address(struct account_form *form, struct error *err)
{
    if (form->wish.address[0] == '\0')
        return fail(err, ERR_USAGE, "Type your mail address, or press Esc to go back.");
    if (form->knows_server) /* that of the address before */
        form->wish.host = NULL;
    const char *host = provider_host(form->wish.address, err);
    form->knows_server = host != NULL;
    if (host == NULL)
        return err->code == ERR_NOT_FOUND;
    form->wish.host = host;
    return true;
}

/* Each answer is checked at once, so that it can be corrected where it was given. */
static bool take_answer(struct account_form *form, enum form_question question, struct arena *arena,
                        struct error *err)
{
    if (question == ASK_MAIL_ADDRESS)
        return take_mail_address(form, err);
    if (question == ASK_NAME)
        return wish_check_name(form->wish.name, arena, err);
    if (question == ASK_PASSWORD)
        return wish_check_password(form->password, err);
    if (question == ASK_USER_IF_ANY && form->wish.user[0] == '\0') {
        form->wish.user = NULL;
        form->password = NULL;
    }

    struct account_form alone = { .wish.kind = form->wish.kind };
    *answer_to(&alone, question) = *answer_to(form, question);
    struct new_account trial = { PB__ACCOUNT__INIT, PB__ACCOUNT_SECRET__INIT };
    trial.account.kind = form->wish.kind;
    return wish_change(&alone.wish, &trial, arena, err);
}

static bool ask(struct app *app, struct account_form *form, enum form_question question,
                struct arena *arena)
{
    const char **answer = answer_to(form, question);
    struct dialog dialog = { form->title, .text = texts[question] };
    dialog.secret = question == ASK_URL || question == ASK_PASSWORD;
    if (question == ASK_PASSWORD)
        dialog.text = arena_printf(arena, DIM "Login: %s\n" PLAIN "%s",
                                   escape_line(login_of(form), arena), dialog.text);
    for (;;) {
        struct error err;
        dialog.answer = *answer;
        const char *typed;
        if (question == ASK_AUTHORITY)
            typed = dialog_ask_file(app, &dialog, arena);
        else
            typed = dialog_ask(app, dialog, arena);
        if (typed == NULL)
            return false;
        *answer = typed;
        if (take_answer(form, question, arena, &err))
            return true;
        dialog_error(app, &err);
        if (dialog.secret) /* what cannot be seen cannot be corrected */
            *answer = NULL;
    }
}

bool form_ask(struct app *app, struct account_form *form, const enum form_question *questions,
              struct arena *arena)
{
    int at = 0;
    bool goes_on = true;
    while (at >= 0 && questions[at] != NO_MORE_QUESTIONS) {
        if (!is_left_out(form, questions[at]))
            goes_on = ask(app, form, questions[at], arena);
        if (goes_on)
            at++;
        else
            at--;
    }
    return goes_on;
}
