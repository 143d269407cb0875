/* The web side's tools. All that they give the model is evidence for its answer. */
#include <string.h>

#include "agents/inside/tools/evidence.h"
#include "agents/inside/tools/tool.h"
#include "agents/inside/tools/web_client.h"

static void web_search(struct tool_call *call)
{
    if (!tool_needs(call, "query"))
        return;
    struct web_results results;
    const char *problem = web_search_for(tool_text(call, "query"), call->arena, &results);
    if (problem != NULL) {
        buf_printf(&call->result, "Error: %s", problem);
        return;
    }
    struct buf list = { 0 };
    buf_printf(&list, "Results from %s:\n", results.service);
    for (size_t i = 0; i < results.count; i++) {
        const struct web_result *result = &results.items[i];
        buf_printf(&list, "%zu. %s\n%s\n%s\n\n", i + 1, result->title, result->url,
                   result->snippet);
        Pb__Source source = source_of_result(result);
        evidence_add(&source);
    }
    if (results.count == 0)
        buf_puts(&list, "No results. Try fewer or other words.");
    tool_page(call, buf_slice(&list));
    buf_free(&list);
}

/* The text of a page, or NULL with the problem in the result. */
static const char *fetch_text(struct tool_call *call, const char *url)
{
    struct web_page page;
    const char *problem = web_open(url, call->arena, &page);
    if (problem != NULL) {
        buf_printf(&call->result, "Error: %s", problem);
        return NULL;
    }
    Pb__Source source = source_of_page(&page);
    evidence_add(&source);
    return arena_printf(call->arena, "Source: %s\n%s%s", page.url, page.text,
                        page.cut ? "\n[The rest was over the size limit.]" : "");
}

static void fetch_page(struct tool_call *call)
{
    static const char *last_url = "", *last_text; /* so that turning a page fetches nothing */
    if (!tool_needs(call, "url"))
        return;
    const char *url = arena_text(call->arena, slice_trim(slice_of(tool_text(call, "url"))));
    if (strchr(url, ':') == NULL)
        url = arena_printf(call->arena, "https://%s", url);
    if (last_text == NULL || strcmp(url, last_url) != 0) {
        last_url = url;
        last_text = fetch_text(call, url);
    }
    if (last_text != NULL)
        tool_page(call, slice_of(last_text));
}

const struct tool web_tools[] = {
    { "web_search", "Search the web.", TAKES(A_STRING("query"), "\"query\""), web_search },
    { "fetch_page", "Fetch a web page or a PDF, and read its text.",
      TAKES(A_STRING("url") AND_NUMBER("page"), "\"url\""), fetch_page },
    { 0 },
};
