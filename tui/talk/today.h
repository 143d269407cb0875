/* The day's page: fetched without waiting, and made into lines for the screens and the command. */
#ifndef TUI_TALK_TODAY_H
#define TUI_TALK_TODAY_H

#include "tui/kit/client.h"

/* In the order of the page. */
enum today_part { TODAY_WATCHES, TODAY_ACCOUNTS, TODAY_EVENTS, TODAY_MAIL, TODAY_PARTS };
extern const char *const today_headings[TODAY_PARTS];

/* The most columns that a label takes. */
enum { TODAY_LABEL_COLUMNS = 16, TODAY_SHORT_LABEL_COLUMNS = 12 };

struct today_line {
    enum today_part part;
    const char *label;       /* our own words: when it is, or what happened */
    const char *short_label; /* the same, for a narrow window */
    const char *untrusted_text, *untrusted_more;
    bool is_trouble;

    /* To ask Local about it: in that conversation if there is one, and else with that source. */
    const char *question, *conversation;
    Pb__Source *source;

    const Pb__FailingAccount *account; /* or NULL */

    /* Only for a watch. */
    const Pb__StoredWatch *watch;
    const char *news;               /* its kind, as JSON names it */
    const Pb__AnswerChange *change; /* or NULL */
    uint64_t record;                /* to mark once it was shown, or 0 */
    bool was_shown;
};

/* Starts as { 0 }. */
struct today {
    struct arena arena;
    const Pb__StoredWatches *watches;
    const Pb__FailingAccounts *accounts;
    const Pb__StoredWatch **compared; /* those whose answers the cell was given */
    size_t compared_count;
    const Pb__TodayPage *page; /* NULL until it is written */
    struct today_line **lines;
    size_t count;
};

/* `watches` may be NULL, and is copied. */
MUST_CHECK bool today_begin(struct today *today, struct client *client,
                            const Pb__StoredWatches *watches, struct error *err);
/* Sets the page and the lines if the cell has finished. It never waits. */
MUST_CHECK bool today_poll(struct today *today, struct error *err);
/* Tells the router which news was shown, so that it is not shown again. */
MUST_CHECK bool today_mark_told(const struct today *today, struct client *client,
                                struct error *err);
/* A sentence on what that part leaves out, or NULL. */
const char *today_left_out(const struct today *today, enum today_part part, struct arena *arena);
void today_free(struct today *today);

#endif
