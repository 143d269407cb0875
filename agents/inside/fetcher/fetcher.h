/* The fetcher: one fetch of one account, in a cell whose working folder is the account's. */
#ifndef AGENTS_FETCHER_H
#define AGENTS_FETCHER_H

#include <curl/curl.h>

#include "ipc/accounts.h"

#define AUTHORITY_FILE "/tmp/authority.pem"
/* How long a server may be silent. */
enum { SILENCE_SECONDS = 120 };

struct fetch {
    const Pb__Account *account;
    const Pb__AccountSecret *secret;
    const char *authorities; /* in PEM, or empty */
    bool distrusts_system;   /* only those are trusted */
    struct arena arena;
    Pb__FetchState state;
    Pb__Moved *moved;

    CURL *curl;
    struct buf reply; /* to the latest request */
    size_t reply_max;
};

/* main.c. Both note the problem, and are false. The second is for a write that set errno. */
bool give_up(struct fetch *fetch, Pb__FetchState__Problem problem, const char *detail);
bool not_stored(struct fetch *fetch);

/* connection.c */
void connection_open(struct fetch *fetch, const char *protocols, size_t reply_max);
/* Sends `command`, or with NULL a plain GET, and fills `reply`. */
CURLcode connection_request(struct fetch *fetch, const char *url, const char *command);
/* Gives up, with the problem that libcurl's code stands for. */
bool connection_failed(struct fetch *fetch, CURLcode code);
void connection_close(struct fetch *fetch);

/* calendar.c and mail.c */
bool calendar_fetch(struct fetch *fetch);
bool mail_fetch(struct fetch *fetch);

#endif
