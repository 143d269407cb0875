#include "agents/inside/tools/web_results.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/reader/reading.h"
#include "agents/inside/tools/tool.h"
#include "agents/inside/tools/web_links.h"
#include "base/utf8.h"

enum { SNIPPET_BYTES = 1000 };

static const char *service_name(Pb__WebPage__Source source)
{
    static const char *const names[] = {
        [PB__WEB_PAGE__SOURCE__PAGE] = "the web",
        [PB__WEB_PAGE__SOURCE__WIKIPEDIA] = "Wikipedia only",
        [PB__WEB_PAGE__SOURCE__SEARXNG] = "SearXNG",
        [PB__WEB_PAGE__SOURCE__BRAVE] = "Brave",
        [PB__WEB_PAGE__SOURCE__DUCKDUCKGO] = "DuckDuckGo",
    };
    return names[source];
}

/* Snippets mark their matches with tags. */
static const char *without_markup(const char *snippet, struct arena *arena)
{
    if (strpbrk(snippet, "<&") == NULL)
        return arena_strdup(arena, snippet);
    const char *html = arena_printf(arena, "<!doctype html><p>%s", snippet);
    struct reading_hints hints = { .type = "text/html; charset=utf-8" };
    return arena_text(arena,
                      slice_trim(slice_of(reading_of_bytes(slice_of(html), hints, arena)->text)));
}

static const char *article_url(const char *api_url, const char *title, struct arena *arena)
{
    const char *host = strstr(api_url, "://");
    host = host ? host + strlen("://") : api_url;
    struct buf url = { 0 };
    buf_printf(&url, "%.*s/wiki/", (int)((size_t)(host - api_url) + strcspn(host, "/?")), api_url);
    for (const unsigned char *at = (const unsigned char *)title; *at != '\0'; at++)
        if (isalnum(*at) || strchr(" -.,:()", *at) != NULL)
            buf_putc(&url, *at == ' ' ? '_' : (char)*at);
        else
            buf_printf(&url, "%%%02X", *at);
    return arena_take(arena, &url);
}

/* Where a service keeps its list, and what it calls a snippet. */
static const struct layout {
    const char *holder, *list, *snippet;
} layouts[] = {
    [PB__WEB_PAGE__SOURCE__PAGE] = { NULL, "results", "content" },
    [PB__WEB_PAGE__SOURCE__WIKIPEDIA] = { "query", "search", "snippet" },
    [PB__WEB_PAGE__SOURCE__SEARXNG] = { NULL, "results", "content" },
    [PB__WEB_PAGE__SOURCE__BRAVE] = { "web", "results", "description" },
};

static const char *from_json(const Pb__WebPage *page, json_t *root, struct arena *arena,
                             struct web_results *results)
{
    const struct layout *layout = &layouts[page->source];
    json_t *holder = root;
    if (layout->holder != NULL)
        holder = json_object_get(root, layout->holder);
    json_t *list = json_object_get(holder, layout->list);
    if (json_object_get(root, "error") != NULL)
        return arena_printf(arena, "The search service refused the search. %s",
                            text_at(json_object_get(root, "error"), "info"));
    bool may_lack_list = page->source == PB__WEB_PAGE__SOURCE__BRAVE && json_is_object(root);
    if (!json_is_array(list) && !may_lack_list)
        return "The search service's answer could not be understood. It may be blocking us.";
    if (json_array_size(list) == 0 &&
        json_array_size(json_object_get(root, "unresponsive_engines")) > 0)
        return "SearXNG's engines are blocked, rate-limited or not answering. Try again later.";
    for (size_t i = 0; i < json_array_size(list) && i < WEB_RESULTS_MAX; i++) {
        json_t *item = json_array_get(list, i);
        struct web_result *result = &results->items[results->count++];
        result->title = without_markup(text_at(item, "title"), arena);
        result->snippet = without_markup(text_at(item, layout->snippet), arena);
        if (page->source == PB__WEB_PAGE__SOURCE__WIKIPEDIA)
            result->url = article_url(page->url, text_at(item, "title"), arena);
        else
            result->url = arena_strdup(arena, text_at(item, "url"));
    }
    return NULL;
}

static bool holds(struct slice body, const char *mark)
{
    return memmem(body.ptr, body.len, mark, strlen(mark)) != NULL;
}

/* DuckDuckGo's links may lead through its own site, with the real address in "uddg". */
static const char *link_destination(struct slice url, struct arena *arena)
{
    const char *whole = arena_text(arena, url);
    const char *at = strstr(whole, "?uddg=");
    if (at == NULL)
        return whole;
    struct buf inner = { 0 };
    for (at += strlen("?uddg="); *at != '\0' && *at != '&'; at++) {
        if (*at == '%' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2])) {
            char digits[] = { at[1], at[2], '\0' };
            buf_putc(&inner, (char)strtol(digits, NULL, 16));
            at += 2;
        } else {
            buf_putc(&inner, *at);
        }
    }
    const char *destination = utf8_repaired(arena, buf_slice(&inner));
    buf_free(&inner);
    return destination;
}

static void add_to_snippet(struct web_result *result, struct slice words, struct arena *arena)
{
    words = utf8_prefix(slice_trim(words), SNIPPET_BYTES);
    if (words.len == 0 || strlen(result->snippet) > SNIPPET_BYTES)
        return;
    const char *space = result->snippet[0] != '\0' ? " " : "";
    result->snippet =
        arena_printf(arena, "%s%s%.*s", result->snippet, space, (int)words.len, words.ptr);
}

/* A result's title, address and snippet are links to one place, one after the other. */
static const char *from_duckduckgo(const Pb__WebPage *page, struct arena *arena,
                                   struct web_results *results)
{
    struct slice body = slice_of_bytes(page->body);
    if (holds(body, "challenge-form") || (!holds(body, "web-result") && !holds(body, "no-results")))
        return "DuckDuckGo blocked this search. Try later, or choose another search service.";
    struct reading_hints hints = { .type = page->content_type, .url = page->url };
    struct slice rest = slice_of(reading_of_bytes(body, hints, arena)->text);
    struct web_result *last = NULL;
    struct link link;
    while (link_next(&rest, &link)) {
        const char *url = link_destination(link.url, arena);
        if (strstr(url, "duckduckgo.com/") != NULL)
            continue; /* its own pages, and advertisements */
        if (last != NULL && strcmp(last->url, url) == 0) {
            add_to_snippet(last, link.label, arena);
            continue;
        }
        if (results->count == WEB_RESULTS_MAX)
            break;
        last = &results->items[results->count++];
        *last = (struct web_result){ arena_text(arena, link.label), url, "" };
    }
    return NULL;
}

const char *web_results_of(const Pb__WebPage *page, struct arena *arena,
                           struct web_results *results)
{
    *results = (struct web_results){ .service = service_name(page->source) };
    if (page->status != 200)
        return arena_printf(arena, "The search service failed, with HTTP status %u.", page->status);
    if (page->source == PB__WEB_PAGE__SOURCE__DUCKDUCKGO)
        return from_duckduckgo(page, arena, results);
    json_t *root = json_loadb(slice_of_bytes(page->body).ptr, page->body.len, 0, NULL);
    const char *problem = from_json(page, root, arena, results);
    json_decref(root);
    return problem;
}
