/* Follows a request from hop to hop. Each is logged, looked up and checked by itself. */
#include <string.h>

#include "agents/brokers/confine.h"
#include "agents/brokers/web/web.h"
#include "base/clock.h"
#include "base/utf8.h"
#include "ipc/channel.h"

#define BODY_MAX (16 * MIB)
enum { REDIRECTS_MAX = 10, ERRAND_MS = 60000 };

/* Tells the warden of a visit, and waits until it answers that the visit is in the audit log. */
static bool log_visit(Pb__Visit__Kind kind, const char *url, const char *query, struct arena *arena,
                      struct error *err)
{
    Pb__Visit visit = PB__VISIT__INIT;
    visit.kind = kind;
    /* Percent-encoding can make a URL three times as long. */
    visit.url = arena_text(arena, utf8_prefix(slice_of(url), 3 * URL_MAX));
    if (query != NULL)
        visit.query = query;
    Pb__WebEvent event = PB__WEB_EVENT__INIT;
    event.body_case = PB__WEB_EVENT__BODY_VISIT;
    event.visit = &visit;
    if (!channel_send(BROKER_CHANNEL_FD, &event, err))
        return false;
    return channel_receive(BROKER_CHANNEL_FD, &pb__empty__descriptor, 0, arena, err) != NULL;
}

/* The visit is logged before its name is looked up, because a lookup already leaves the house. */
static bool clear_hop(const struct web *web, const struct errand *hop, struct target *target,
                      struct arena *arena, struct error *err)
{
    if (!target_parse(target, hop->url, arena, err))
        goto failed;
    if (!log_visit(hop->kind, target->url, hop->query, arena, err))
        goto failed;
    if (!access_admit(web, target, err))
        goto failed;
    return true;
failed:
    if (err->code == ERR_POLICY || err->code == ERR_LIMIT)
        log_visit(PB__VISIT__KIND__REFUSED, hop->url, hop->query, arena, err);
    return false;
}

static bool check_outcome(const struct http_reply *reply, const char *host, struct error *err)
{
    switch (reply->outcome) {
    case HTTP_WHOLE:
    case HTTP_FULL:
        return true;
    case HTTP_UNREACHABLE:
        return fail_with(err, ERR_WEB,
                         "That site could not be reached. Check that this computer is online, or "
                         "try again later.",
                         "%s", host);
    case HTTP_BAD_TLS:
        return fail_with(err, ERR_WEB,
                         "That site could not prove who it is, so it was not opened. Try another.",
                         "%s: %s", host, reply->trouble);
    case HTTP_LATE:
        return fail_with(err, ERR_WEB, "That site took more than a minute. Try again later.", "%s",
                         host);
    default:
        return fail_with(err, ERR_WEB, "That site's answer was broken. Try again later.", "%s: %s",
                         host, reply->trouble);
    }
}

bool errand_run(const struct web *web, struct errand errand, struct arrival *out,
                struct arena *arena, struct error *err)
{
    int64_t deadline_ms = clock_ms() + ERRAND_MS;
    const char *first_host = NULL;
    for (int redirects = 0; redirects <= REDIRECTS_MAX; redirects++) {
        struct target target;
        if (!clear_hop(web, &errand, &target, arena, err))
            return false;
        struct http_request request = { .target = &target,
                                        .url = target.url,
                                        .headers = { errand.accept, errand.content_type,
                                                     errand.key_header, errand.user_agent },
                                        .post = errand.post,
                                        .body_max = BODY_MAX,
                                        .deadline_ms = deadline_ms };
        buf_free(&out->reply.body);
        out->reply = http_send(&request, arena);
        if (!check_outcome(&out->reply, target.host, err))
            return false;
        if (first_host == NULL)
            first_host = target.host;
        out->url = target.url;
        out->other_host = strcasecmp(first_host, target.host) != 0;
        if (out->reply.location[0] == '\0')
            return true;
        /* The next hop may be anyone's, so it gets no key, contact or body. */
        errand = (struct errand){ .kind = PB__VISIT__KIND__REDIRECT, .url = out->reply.location };
    }
    return fail(err, ERR_WEB, "That page redirects more than ten times. Try another.");
}

bool check_page(const struct http_reply *reply, struct error *err)
{
    if (reply->status == 429)
        return fail_with(err, ERR_WEB_BLOCKED,
                         "That site has had too many requests. Wait a while, or try another.",
                         "HTTP 429");
    if (reply->status == 403)
        return fail_with(err, ERR_WEB_BLOCKED,
                         "That site turns programs away. Try another, or open it in a browser.",
                         "HTTP 403");
    return true;
}

bool fetch_page(const struct web *web, const char *untrusted_url, struct arrival *out,
                struct arena *arena, struct error *err)
{
    struct errand errand = {
        .kind = PB__VISIT__KIND__FETCH,
        .url = arena_text(arena, slice_trim(slice_of(untrusted_url))),
        .accept = "Accept: text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
    };
    if (!errand_run(web, errand, out, arena, err))
        return false;
    return check_page(&out->reply, err);
}
