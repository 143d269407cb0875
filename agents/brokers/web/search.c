/* Asks a search service. The cell parses the answer; only a block is recognised here. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "agents/brokers/web/web.h"
#include "base/utf8.h"

#define SEARXNG PB__WEB_PAGE__SOURCE__SEARXNG
#define DUCKDUCKGO PB__WEB_PAGE__SOURCE__DUCKDUCKGO

/* The tightest of the services' own limits. */
enum { QUERY_CHARS_MAX = 300, QUERY_WORDS_MAX = 50 };

static bool check_query(const char *query, struct error *err)
{
    size_t words = 0;
    struct slice rest = slice_of(query);
    struct slice word;
    while (slice_split(&rest, ' ', &word))
        if (word.len > 0)
            words++;
    if (words == 0)
        return fail(err, ERR_WEB, "There was nothing to search for. Give a few words.");
    if (words > QUERY_WORDS_MAX || utf8_count(slice_of(query)) > QUERY_CHARS_MAX)
        return fail(err, ERR_LIMIT, "A search may have 300 characters and 50 words. Shorten it.");
    return true;
}

/* Whether it has a slash beyond the two of https://. */
static bool has_path(struct slice url)
{
    size_t slashes = 0;
    for (size_t i = 0; i < url.len; i++)
        if (url.ptr[i] == '/')
            slashes++;
    return slashes > 2;
}

/* People give a site as often as an endpoint, and SearXNG often lives below a path. */
static const char *endpoint_of(const struct search_service *service, const char *given,
                               struct arena *arena)
{
    if (strchr(given, '?') != NULL)
        return given;
    struct slice site = slice_of(given);
    if (site.len == 0)
        site = slice_of(service->site);
    if (slice_ends(site, "/"))
        site.len--;
    if (has_path(site)) {
        if (service->source != SEARXNG)
            return given;
        if (slice_ends(site, service->path))
            return arena_text(arena, site);
    }
    return arena_printf(arena, "%.*s%s", (int)site.len, site.ptr, service->path);
}

/* Only the search service is told, and only if the person chose to. */
static const char *contact_header(const struct web *web, struct arena *arena)
{
    const char *contact = settings_text(&web->settings, "web.contact");
    if (contact[0] == '\0' || !web->service->gets_contact)
        return NULL;
    return arena_printf(arena, "User-Agent: Airlock/" AIRLOCK_VERSION " (%s)", contact);
}

static const char *as_json_string(const char *text, struct arena *arena)
{
    json_t *value = json_string(text);
    char *written = json_dumps(value, JSON_ENCODE_ANY);
    if (written == NULL)
        out_of_memory(); /* the codec has seen to it that the text is UTF-8 */
    const char *copy = arena_strdup(arena, written);
    free(written);
    json_decref(value);
    return copy;
}

static const char *fields_for(const struct search_service *service, const char *query,
                              struct arena *arena)
{
    const char *escaped;
    if (service->request == SEARCH_BY_JSON)
        escaped = as_json_string(query, arena);
    else
        escaped = http_escape(query, arena);
    return arena_printf(arena, "%s%s%s", service->before, escaped, service->after);
}

static bool plan(const struct web *web, struct errand *errand, struct arena *arena,
                 struct error *err)
{
    const struct search_service *service = web->service;
    const char *given = settings_text(&web->settings, "web.search_url");
    if (!search_service_ready(service, given, web->key_header != NULL, err))
        return false;
    errand->accept = service->accept;
    errand->user_agent = contact_header(web, arena);
    errand->key_header = web->key_header;
    if (errand->key_header == NULL)
        errand->key_header = service->keyless_header;
    if (service->request == SEARCH_BY_JSON)
        errand->content_type = "Content-Type: application/json";

    const char *endpoint = endpoint_of(service, given, arena);
    const char *fields = fields_for(service, errand->query, arena);
    if (service->request == SEARCH_BY_GET) {
        char separator = strchr(given, '?') != NULL ? '&' : '?';
        errand->url = arena_printf(arena, "%s%c%s", endpoint, separator, fields);
    } else {
        errand->url = endpoint;
        errand->post = fields;
    }
    return true;
}

static bool is_among(long status, const long *statuses)
{
    for (size_t i = 0; statuses[i] != 0; i++)
        if (statuses[i] == status)
            return true;
    return false;
}

static bool taken_for_robot(const struct search_service *service, const struct http_reply *reply)
{
    if (reply->status == 202 || reply->status == 403)
        return true;
    if (service->source != DUCKDUCKGO)
        return false;
    return strstr(buf_text(&reply->body), "id=\"challenge-form\"") != NULL;
}

/* `sentence` is one of the table's. */
static bool blocked(const char *sentence, const struct http_reply *reply, struct error *err)
{
    if (reply->retry_seconds > 0) {
        long minutes = (reply->retry_seconds - 1) / 60 + 1;
        error_format(err, ERR_WEB_BLOCKED, sentence, "it asks for a wait of %ld min", minutes);
    } else {
        error_format(err, ERR_WEB_BLOCKED, sentence, "HTTP %ld", reply->status);
    }
    return false;
}

static bool check_block(const struct search_service *service, const struct http_reply *reply,
                        struct error *err)
{
    long status = reply->status;
    if (service->source == SEARXNG && status == 403)
        return fail(err, ERR_WEB_BLOCKED,
                    "SearXNG blocked the search. Add json to search.formats in its settings.yml, "
                    "and restart it.");
    if (is_among(status, service->key_statuses))
        return blocked(service->bad_key, reply, err);
    if (is_among(status, service->limit_statuses))
        return blocked(service->at_limit, reply, err);
    if (taken_for_robot(service, reply))
        return fail_with(err, ERR_WEB_BLOCKED,
                         "The search service blocked the search, taking it for a robot. Try later, "
                         "or choose another service with web.search.",
                         "HTTP %ld", status);
    return true;
}

bool search_web(const struct web *web, const char *untrusted_query, struct arrival *out,
                Pb__WebPage__Source *source, struct arena *arena, struct error *err)
{
    struct errand errand = { .kind = PB__VISIT__KIND__SEARCH,
                             .query = arena_text(arena, slice_trim(slice_of(untrusted_query))) };
    if (!check_query(errand.query, err))
        return false;
    if (!plan(web, &errand, arena, err))
        return false;
    if (!errand_run(web, errand, out, arena, err))
        return false;
    /* A "bang" in the query sends SearXNG's caller on to some other site. */
    if (web->service->source == SEARXNG && out->other_host) {
        *source = PB__WEB_PAGE__SOURCE__PAGE;
        return check_page(&out->reply, err);
    }
    *source = web->service->source;
    return check_block(web->service, &out->reply, err);
}
