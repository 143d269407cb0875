#include "agents/inside/tools/web_results.h"

#include <ctype.h>
#include <string.h>

#include "agents/inside/reader/reading.h"
#include "agents/inside/tools/tool.h"

enum { RESULTS_MAX = 8 };

const char *web_source_name(Pb__WebPage__Source source)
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
        return snippet;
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

static const char *from_json(const Pb__WebPage *page, json_t *root, struct arena *arena,
                             struct buf *out)
{
    bool wikipedia = page->source == PB__WEB_PAGE__SOURCE__WIKIPEDIA;
    bool brave = page->source == PB__WEB_PAGE__SOURCE__BRAVE;
    json_t *holder = wikipedia ? json_object_get(root, "query")
                     : brave   ? json_object_get(root, "web")
                               : root;
    json_t *results = json_object_get(holder, wikipedia ? "search" : "results");
    if (json_object_get(root, "error") != NULL)
        return arena_printf(arena, "The search service refused the search. %s",
                            text_at(json_object_get(root, "error"), "info"));
    if (!json_is_array(results) && !(brave && json_is_object(root)))
        return "The search service's answer could not be understood. It may be blocking us.";
    if (json_array_size(results) == 0 &&
        json_array_size(json_object_get(root, "unresponsive_engines")))
        return "SearXNG's engines are blocked, rate-limited or not answering. Try again later.";
    for (size_t i = 0; i < json_array_size(results) && i < RESULTS_MAX; i++) {
        json_t *result = json_array_get(results, i);
        const char *title = text_at(result, "title");
        const char *snippet = text_at(result, wikipedia ? "snippet"
                                              : brave   ? "description"
                                                        : "content");
        buf_printf(out, "%zu. %s\n%s\n%s\n\n", i + 1, without_markup(title, arena),
                   wikipedia ? article_url(page->url, title, arena) : text_at(result, "url"),
                   without_markup(snippet, arena));
    }
    if (json_array_size(results) == 0)
        buf_puts(out, "No results. Try fewer or other words.");
    return NULL;
}

static bool holds(struct slice body, const char *mark)
{
    return memmem(body.ptr, body.len, mark, strlen(mark)) != NULL;
}

static const char *from_duckduckgo(const Pb__WebPage *page, struct arena *arena, struct buf *out)
{
    struct slice body = slice_of_bytes(page->body);
    if (holds(body, "challenge-form") || (!holds(body, "web-result") && !holds(body, "no-results")))
        return "DuckDuckGo blocked this search. Try later, or choose another search service.";
    struct reading_hints hints = { .type = page->content_type, .url = page->url };
    buf_puts(out, reading_of_bytes(body, hints, arena)->text);
    return NULL;
}

const char *web_results(const Pb__WebPage *page, struct arena *arena, struct buf *out)
{
    if (page->status != 200)
        return arena_printf(arena, "The search service failed, with HTTP status %u.", page->status);
    if (page->source == PB__WEB_PAGE__SOURCE__DUCKDUCKGO)
        return from_duckduckgo(page, arena, out);
    json_t *root = json_loadb(slice_of_bytes(page->body).ptr, page->body.len, 0, NULL);
    const char *problem = from_json(page, root, arena, out);
    json_decref(root);
    return problem;
}
