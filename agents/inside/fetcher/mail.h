/* Fetching mail. The account's folder holds:
 *
 *   boxes/UIDVALIDITY/   a Maildir that mbsync keeps, with its state, and our file `start`
 *   mail/DATE-N.eml      a second name for each whole message of it; Local reads only these
 *
 * mbsync says only in English why it failed, has no limit on age, and opens mailboxes for writing.
 * So libcurl checks the certificate and logs in, we look at the mailbox, and only then is mbsync
 * lent the session. It never has the password. */
#ifndef AGENTS_FETCHER_MAIL_H
#define AGENTS_FETCHER_MAIL_H

#include "agents/inside/fetcher/fetcher.h"

enum { MESSAGES_MAX = 50000, SHOWING_REST_MS = 300 };

struct mailbox {
    unsigned long validity;
    unsigned long count;     /* of the messages on the server */
    unsigned long next_uid;  /* 0 if the server does not say */
    unsigned long first_uid; /* messages before this one are too old */
    unsigned long wanted;    /* the number of those that are not */
    const char *box;         /* the Maildir's path */
};

/* imap.c. The second fills the fetch's `reply`. */
bool imap_log_in(struct fetch *fetch);
bool imap_command(struct fetch *fetch, const char *command, Pb__FetchState__Problem if_refused);
/* Serves the session on that socket, as a server that needs no login, until either end closes.
 * Meanwhile it shows Local the messages that have come. */
void imap_lend(struct fetch *fetch, int borrower, const struct mailbox *mailbox);

/* mail_look.c, in this order. */
bool look_at_mailbox(struct fetch *fetch, struct mailbox *mailbox);
bool look_for_first_uid(struct fetch *fetch, struct mailbox *mailbox);
bool look_for_left_out(struct fetch *fetch, struct mailbox *mailbox);

/* mbsync.c */
bool mbsync_is_installed(void);
/* Makes a new box, from which mbsync will pull nothing before `first_uid`. */
bool mbsync_make_box(struct fetch *fetch, const struct mailbox *mailbox);
bool mbsync_run(struct fetch *fetch, const struct mailbox *mailbox);
/* Gives the exit status. */
int mbsync_tunnel(void);

/* mail_folders.c */
/* A whole path, since mbsync 1.5 looks for any other beside its settings. */
#define BOXES "/account/boxes"
bool has_other_boxes(struct fetch *fetch);
bool remove_other_boxes(struct fetch *fetch, const struct mailbox *mailbox);
/* Makes mail/ match the box, and counts it. It can be cut short and done again. */
bool show_messages(struct fetch *fetch, const struct mailbox *mailbox);
/* The same while mbsync runs, so that a long fetch is of use before it ends. Gives the time, on
 * clock_ms(), when it is worth doing again. */
int64_t show_messages_so_far(const struct mailbox *mailbox);

#endif
