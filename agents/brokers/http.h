/* One HTTP request to a target's own addresses: no lookup, proxy, redirect or cookie. */
#ifndef BROKERS_HTTP_H
#define BROKERS_HTTP_H

#include "agents/brokers/target.h"

enum http_outcome {
    HTTP_WHOLE,
    HTTP_FULL, /* the body went past `body_max`, and was cut there */
    HTTP_STOPPED,
    HTTP_UNREACHABLE,
    HTTP_BAD_TLS,
    HTTP_LATE,
    HTTP_BROKEN,
};

struct http_reply {
    enum http_outcome outcome;
    long status;
    long retry_seconds;
    struct buf body; /* decompressed; the caller frees it */
    const char *content_type, *location;
    const char *trouble; /* libcurl's words for the outcome */
};

struct http_request {
    const struct target *target;
    bool unix_socket; /* the dialer's, in place of the target's addresses */
    const char *url;
    const char *headers[4]; /* NULL ones are passed over */
    const char *post;       /* NULL for a GET */
    size_t body_max;
    int64_t deadline_ms;
    /* If set, runs after each read and a few times a second. It may take bytes out of the body,
     * and returns false to stop. */
    bool (*watch)(struct http_reply *reply, void *context);
    void *context;
};

void http_init(void);
/* The reply's strings live in `arena`, are valid UTF-8, and are empty if absent. */
struct http_reply http_send(const struct http_request *request, struct arena *arena);
/* Percent-encodes a value for a query or a form. */
NEVER_NULL const char *http_escape(const char *text, struct arena *arena);
/* Reads a secret setting as a header line. `*header` stays NULL if none is set. */
MUST_CHECK bool http_secret_header(const char *setting, const char *start, char **header,
                                   struct error *err);
void http_secret_free(char **header);

#endif
