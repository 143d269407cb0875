/* The questions that add or mend an account. Esc goes back one, and no answer is lost by it. */
#ifndef TUI_ADMIN_ACCOUNTS_FORM_H
#define TUI_ADMIN_ACCOUNTS_FORM_H

#include "tui/admin/accounts/wish.h"
#include "tui/kit/view.h"

enum form_question {
    NO_MORE_QUESTIONS,
    ASK_MAIL_ADDRESS,
    ASK_SERVER, /* left out if the mail address tells it */
    ASK_URL,
    ASK_USER,
    ASK_USER_IF_ANY,
    ASK_NAME,
    ASK_PASSWORD, /* left out for a calendar that has no user */
    ASK_AUTHORITY,
    ASK_MEGABYTES,
};

#define QUESTIONS(...) ((const enum form_question[]){ __VA_ARGS__, NO_MORE_QUESTIONS })

/* What it holds at first is offered as the answers. */
struct account_form {
    const char *title;
    struct account_wish wish;
    const char *password; /* NULL if none was asked for */
    const char *login;    /* whose password that is, if the wish does not say */
    bool knows_server;
};

/* False if the person went back from the first. */
bool form_ask(struct app *app, struct account_form *form, const enum form_question *questions,
              struct arena *arena);

#endif
