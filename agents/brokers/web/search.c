/* Asks a search service. The cell parses the answer; only a block is recognised here. */
#include <string.h>

#include "agents/brokers/web/web.h"
#include "base/utf8.h"

#define WIKIPEDIA PB__WEB_PAGE__SOURCE__WIKIPEDIA
#define SEARXNG PB__WEB_PAGE__SOURCE__SEARXNG
#define BRAVE PB__WEB_PAGE__SOURCE__BRAVE
#define DUCKDUCKGO PB__WEB_PAGE__SOURCE__DUCKDUCKGO

/* The tightest of the services' own limits. */
enum { QUERY_CHARS_MAX = 300, QUERY_WORDS_MAX = 50 };

static const struct engine {
    const char *name;
    Pb__WebPage__Source source;
    const char *site, *path;
    const char *fields; /* the query follows */
} engines[] = {
    { "wikipedia", WIKIPEDIA, "https://en.wikipedia.org", "/w/api.php",
      "action=query&list=search&format=json&srlimit=10&srsearch=" },
    { "searxng", SEARXNG, "", "/search", "format=json&q=" },
    { "brave", BRAVE, "https://api.search.brave.com", "/res/v1/web/search", "count=10&q=" },
    { "duckduckgo", DUCKDUCKGO, "https://html.duckduckgo.com", "/html/", "q=" },
};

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
static const char *endpoint_of(const struct engine *engine, const char *given, struct arena *arena)
{
    if (strchr(given, '?') != NULL)
        return given;
    struct slice site = slice_of(given);
    if (site.len == 0)
        site = slice_of(engine->site);
    if (slice_ends(site, "/"))
        site.len--;
    if (has_path(site)) {
        if (engine->source != SEARXNG)
            return given;
        if (slice_ends(site, engine->path))
            return arena_text(arena, site);
    }
    return arena_printf(arena, "%.*s%s", (int)site.len, site.ptr, engine->path);
}

static bool plan(const struct web *web, const struct engine *engine, struct errand *errand,
                 struct arena *arena, struct error *err)
{
    const char *given = settings_text(&web->settings, "web.search_url");
    if (engine->source == SEARXNG && given[0] == '\0')
        return fail(err, ERR_SETTINGS,
                    "SearXNG needs its address. Run: airlock config set web.search_url URL");
    if (engine->source == BRAVE && web->key_header == NULL)
        return fail(err, ERR_SETTINGS,
                    "Brave Search needs a key. Run: airlock config set web.search_key KEY");
    const char *endpoint = endpoint_of(engine, given, arena);
    const char *fields =
        arena_printf(arena, "%s%s", engine->fields, http_escape(errand->query, arena));
    if (engine->source == DUCKDUCKGO) {
        errand->url = endpoint;
        errand->form = fields;
        return true;
    }
    char separator = strchr(given, '?') != NULL ? '&' : '?';
    errand->url = arena_printf(arena, "%s%c%s", endpoint, separator, fields);
    errand->accept = "Accept: application/json";
    errand->key_header = web->key_header;
    return true;
}

static bool brave_refused_key(long status)
{
    return status == 401 || status == 402 || status == 403 || status == 422;
}

static bool taken_for_robot(Pb__WebPage__Source source, const struct http_reply *reply)
{
    if (reply->status == 202 || reply->status == 403)
        return true;
    if (source != DUCKDUCKGO)
        return false;
    return strstr(buf_text(&reply->body), "id=\"challenge-form\"") != NULL;
}

static bool check_block(Pb__WebPage__Source source, const struct http_reply *reply,
                        struct error *err)
{
    long status = reply->status;
    if (source == SEARXNG && status == 403)
        return fail(err, ERR_WEB_BLOCKED,
                    "SearXNG blocked the search. Add json to search.formats in its settings.yml, "
                    "and restart it.");
    if (source == BRAVE && brave_refused_key(status))
        return fail_with(err, ERR_WEB_BLOCKED,
                         "Brave Search refused the key. Check web.search_key, and the account's "
                         "credit.",
                         "HTTP %ld", status);
    if (status == 429)
        return fail(err, ERR_WEB_BLOCKED,
                    "The search service has had too many requests and blocked this one. Wait a "
                    "minute, or choose another service with web.search.");
    if (taken_for_robot(source, reply))
        return fail_with(err, ERR_WEB_BLOCKED,
                         "The search service blocked the search, taking it for a robot. Try later, "
                         "or choose another service with web.search.",
                         "HTTP %ld", status);
    return true;
}

bool search_web(const struct web *web, const char *untrusted_query, struct arrival *out,
                Pb__WebPage__Source *source, struct arena *arena, struct error *err)
{
    const struct engine *engine = engines;
    for (size_t i = 0; i < COUNT(engines); i++)
        if (strcmp(engines[i].name, settings_text(&web->settings, "web.search")) == 0)
            engine = &engines[i];
    struct errand errand = { .kind = PB__VISIT__KIND__SEARCH,
                             .query = arena_text(arena, slice_trim(slice_of(untrusted_query))) };
    if (!check_query(errand.query, err))
        return false;
    if (!plan(web, engine, &errand, arena, err))
        return false;
    if (!errand_run(web, errand, out, arena, err))
        return false;
    *source = engine->source;
    /* A "bang" in the query sends SearXNG's caller on to some other site. */
    if (engine->source == SEARXNG && out->other_host)
        *source = PB__WEB_PAGE__SOURCE__PAGE;
    return check_block(*source, &out->reply, err);
}
