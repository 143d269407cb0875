#include "agents/inside/tools/web_results.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/reader/reading.h"
#include "agents/inside/tools/tool.h"
#include "agents/inside/tools/web_exa.h"
#include "agents/inside/tools/web_links.h"
#include "base/utf8.h"
#include "schemas/search_services.h"

enum { HTTP_OK = 200 };

/* Snippets mark their matches with tags. */
static const char *without_markup(const char *snippet, struct arena *arena)
{
    if (strpbrk(snippet, "<&") == NULL)
        return arena_strdup(arena, snippet);
    const char *html = arena_printf(arena, "<!doctype html><p>%s", snippet);
    struct reading_hints hints = { .type = "text/html; charset=utf-8" };
    const Pb__Reading *reading = reading_of_bytes(slice_of(html), hints, arena);
    return arena_text(arena, slice_trim(slice_of(reading->text)));
}

/* The scheme and the host of an address. */
static struct slice site_of(const char *url)
{
    const char *host = url;
    const char *separator = strstr(url, "://");
    if (separator != NULL)
        host = separator + strlen("://");
    const char *end = host + strcspn(host, "/?");
    return (struct slice){ url, (size_t)(end - url) };
}

/* Wikipedia's results have only titles. "Heat pump" is at /wiki/Heat_pump. */
static const char *article_url(const char *api_url, const char *title, struct arena *arena)
{
    struct buf url = { 0 };
    buf_append(&url, site_of(api_url));
    buf_puts(&url, "/wiki/");
    for (const unsigned char *at = (const unsigned char *)title; *at != '\0'; at++) {
        if (*at == ' ')
            buf_putc(&url, '_');
        else if (isalnum(*at) || strchr("-.,:()", *at) != NULL)
            buf_putc(&url, (char)*at);
        else
            buf_printf(&url, "%%%02X", *at);
    }
    return arena_take(arena, &url);
}

static const char *failed_with_status(const Pb__WebPage *page, struct arena *arena)
{
    return arena_printf(arena, "The search service failed, with HTTP status %u.", page->status);
}

static const char *words_at(const struct search_service *service, const json_t *item,
                            const char *key, struct arena *arena)
{
    const char *words = text_at(item, key);
    if (service->has_markup)
        words = without_markup(words, arena);
    return arena_text(arena, utf8_prefix(slice_of(words), SNIPPET_BYTES));
}

static const char *refusal_in(const json_t *error, struct arena *arena)
{
    const char *words = text_at(error, "info");
    if (words[0] == '\0')
        words = text_at(error, "message");
    struct slice start = utf8_prefix(slice_of(words), SNIPPET_BYTES);
    return arena_printf(arena, "The search service refused the search. %.*s", (int)start.len,
                        start.ptr);
}

static const char *from_json(const struct search_service *service, const Pb__WebPage *page,
                             const json_t *root, struct arena *arena, struct web_results *results)
{
    const json_t *error = json_object_get(root, "error");
    /* Tavily marks a limit by this field, under whatever status. */
    if (json_object_get(error, "retry_after_seconds") != NULL)
        return service->at_limit;
    if (page->status != HTTP_OK)
        return failed_with_status(page, arena);
    if (error != NULL && !json_is_null(error))
        return refusal_in(error, arena);
    const json_t *holder = root;
    if (service->holder != NULL)
        holder = json_object_get(root, service->holder);
    const json_t *list = json_object_get(holder, service->list);
    bool may_lack_list = service->omits_empty_list && json_is_object(root);
    if (holder != NULL && !json_is_object(holder))
        return WEB_NOT_UNDERSTOOD;
    if (!json_is_array(list) && !may_lack_list)
        return WEB_NOT_UNDERSTOOD;
    size_t silent_engines = json_array_size(json_object_get(root, "unresponsive_engines"));
    if (json_array_size(list) == 0 && silent_engines > 0)
        return "SearXNG's engines are blocked, rate-limited or not answering. Try again later.";
    for (size_t i = 0; i < json_array_size(list) && i < WEB_RESULTS_MAX; i++) {
        const json_t *item = json_array_get(list, i);
        struct web_result *result = &results->items[results->count++];
        result->title = words_at(service, item, "title", arena);
        result->snippet = words_at(service, item, service->snippet, arena);
        if (service->source == PB__WEB_PAGE__SOURCE__WIKIPEDIA)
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
    bool is_page_of_results = holds(body, "web-result") || holds(body, "no-results");
    if (holds(body, "challenge-form") || !is_page_of_results)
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
    const struct search_service *service = search_service_of(page->source);
    if (service != NULL) {
        *results = (struct web_results){ .service = service->title };
    } else { /* SearXNG sent us on to another site, which may be another SearXNG */
        *results = (struct web_results){ .service = "the web" };
        service = search_service_of(PB__WEB_PAGE__SOURCE__SEARXNG);
    }
    struct slice body = slice_of_bytes(page->body);
    if (service->reply == RESULTS_IN_JSON) {
        json_t *root = json_loadb(body.ptr, body.len, JSON_ALLOW_NUL, NULL);
        const char *problem = from_json(service, page, root, arena, results);
        json_decref(root);
        return problem;
    }
    if (page->status != HTTP_OK)
        return failed_with_status(page, arena);
    if (service->reply == RESULTS_IN_MCP)
        return exa_results_of(body, arena, results);
    return from_duckduckgo(page, arena, results);
}
