/* The search services, in one table. The web broker asks them by it, a cell reads their replies by
 * it, and set-up offers them in its order. A new row also needs its name among the choices of
 * web.search, and a WebPage.Source. */
#ifndef SCHEMAS_SEARCH_SERVICES_H
#define SCHEMAS_SEARCH_SERVICES_H

#include "base/settings.h"
#include "schemas/web.pb-c.h"

enum search_request { SEARCH_BY_GET, SEARCH_BY_FORM, SEARCH_BY_JSON };
enum search_reply { RESULTS_IN_JSON, RESULTS_IN_HTML, RESULTS_IN_MCP };

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): grouped for the reader */
struct search_service {
    const char *name; /* in web.search */
    Pb__WebPage__Source source;

    /* For people. */
    const char *title;
    const char *terms;   /* what it takes to use it */
    const char *seen_by; /* who learns what was searched for */

    /* The request. */
    const char *site, *path; /* an empty site must be given in web.search_url */
    enum search_request request;
    const char *before, *after; /* the fields around the query, which is escaped to suit */
    const char *accept;         /* a header line, or NULL */
    bool gets_contact;          /* web.contact, which would put a name to every search */

    /* Each has a setting of its own for its key, so a change of service sends no key astray. */
    const char *key_setting;      /* NULL if it takes none */
    const char *key_start;        /* of the header line */
    const char *key_page;         /* where a person gets one */
    const char *keyless_header;   /* optional; sent in place of a key */
    const char *no_key, *bad_key; /* the sentences for those troubles */
    bool needs_key;

    /* The reply. The lists of statuses end with 0. */
    long limit_statuses[4], key_statuses[5];
    const char *at_limit; /* the sentence for a limit, with its cure */
    enum search_reply reply;
    const char *holder, *list, *snippet; /* JSON keys; `holder` is NULL for a list at the top */
    bool omits_empty_list;
    bool has_markup; /* titles and snippets are HTML */
};

extern const struct search_service search_services[];
extern const size_t search_service_count;

/* The one that web.search names. */
NEVER_NULL const struct search_service *search_service_chosen(const struct settings *settings);
/* NULL for a page that is from none. */
const struct search_service *search_service_of(Pb__WebPage__Source source);
/* Fails, with the cure, if the service lacks an address or a key that it needs. */
MUST_CHECK bool search_service_ready(const struct search_service *service, const char *url,
                                     bool has_key, struct error *err);

#endif
