/* The web broker: the only way from a web cell to the internet. */
#ifndef BROKERS_WEB_H
#define BROKERS_WEB_H

#include "agents/brokers/http.h"
#include "schemas/search_services.h"

struct web {
    struct settings settings;
    struct networks networks;
    struct target *exceptions; /* web.allow_private, looked up at the start */
    size_t exception_count;
    struct target models[2]; /* looked up only if an exception has the same port */
    const struct search_service *service;
    char *key_header; /* that service's, or NULL */
};

/* The first request of a search or a fetch. Redirects get only a URL. */
struct errand {
    Pb__Visit__Kind kind;
    const char *url;
    const char *query;
    const char *post;
    const char *accept, *content_type, *key_header, *user_agent; /* header lines, or NULL */
};

struct arrival {
    struct http_reply reply; /* the caller frees its body, also after a failure */
    const char *url;
    bool other_host;
};

/* access.c */
MUST_CHECK bool access_prepare(struct web *web, struct arena *arena, struct error *err);
/* Gives the target its addresses. Fails with ERR_POLICY if the web side may not go there. */
MUST_CHECK bool access_admit(const struct web *web, struct target *target, struct error *err);

/* fetch.c */
MUST_CHECK bool errand_run(const struct web *web, struct errand errand, struct arrival *out,
                           struct arena *arena, struct error *err);
/* Fails if the site turned us away. */
MUST_CHECK bool check_page(const struct http_reply *reply, struct error *err);
MUST_CHECK bool fetch_page(const struct web *web, const char *untrusted_url, struct arrival *out,
                           struct arena *arena, struct error *err);

/* search.c */
MUST_CHECK bool search_web(const struct web *web, const char *untrusted_query, struct arrival *out,
                           Pb__WebPage__Source *source, struct arena *arena, struct error *err);

#endif
