/* Searching and fetching, through the web broker. What comes back is parsed here, in the cell. */
#include <string.h>

#include "agents/inside/reader/reading.h"
#include "agents/inside/tools/tool.h"
#include "agents/inside/tools/web_results.h"

static void report_problem(struct tool_call *call, const char *subject, const char *problem)
{
    door_activity(PB__ACTIVITY__KIND__COULD_NOT_READ, subject, problem);
    buf_truncate(&call->result, 0);
    buf_printf(&call->result, "Error: %s", problem);
}

static const Pb__WebPage *request_page(struct tool_call *call, Pb__WebRequest *request,
                                       const char *subject)
{
    const Pb__WebEvent *event = door_web(request, call->arena);
    if (event->body_case == PB__WEB_EVENT__BODY_PAGE)
        return event->page;
    const Pb__Failure *failure = event->failure;
    report_problem(call, subject,
                   failure->detail[0]
                       ? arena_printf(call->arena, "%s (%s)", failure->message, failure->detail)
                       : failure->message);
    return NULL;
}

static void web_search(struct tool_call *call)
{
    Pb__WebRequest request = PB__WEB_REQUEST__INIT;
    SET_BODY(request, PB__WEB_REQUEST__BODY_SEARCH, search, tool_text(call, "query"));
    const char *subject = arena_printf(call->arena, "search for %s", request.search);
    const Pb__WebPage *page =
        tool_needs(call, "query") ? request_page(call, &request, subject) : NULL;
    if (page == NULL)
        return;
    struct buf results = { 0 };
    buf_printf(&results, "Results from %s:\n", web_source_name(page->source));
    const char *problem = web_results(page, call->arena, &results);
    if (problem != NULL) {
        report_problem(call, subject, problem);
    } else {
        door_activity(PB__ACTIVITY__KIND__SEARCHED_WEB, request.search,
                      web_source_name(page->source));
        tool_page(call, buf_slice(&results));
    }
    buf_free(&results);
}

static const char *status_problem(uint32_t status, struct arena *arena)
{
    const char *cause = status == 429                    ? "is limiting how often we may ask"
                        : status == 401 || status == 403 ? "blocked us"
                        : status == 404 || status == 410 ? "has no such page"
                                                         : "failed";
    return arena_printf(arena, "The site %s (HTTP status %u).", cause, status);
}

/* The text of a page, or NULL with the problem reported. */
static const char *fetch_text(struct tool_call *call, const char *url)
{
    Pb__WebRequest request = PB__WEB_REQUEST__INIT;
    SET_BODY(request, PB__WEB_REQUEST__BODY_FETCH, fetch, url);
    const Pb__WebPage *page = request_page(call, &request, url);
    if (page == NULL)
        return NULL;
    if (page->status / 100 != 2) {
        report_problem(call, url, status_problem(page->status, call->arena));
        return NULL;
    }
    struct reading_hints hints = { .type = page->content_type, .url = page->url };
    Pb__Reading *reading = reading_of_bytes(slice_of_bytes(page->body), hints, call->arena);
    if (reading->problem != PB__READING__PROBLEM__NO_PROBLEM) {
        report_problem(call, url,
                       page->cut ? "It is too large to fetch."
                                 : reading_explain(reading, call->arena));
        return NULL;
    }
    door_activity(PB__ACTIVITY__KIND__OPENED_PAGE, page->url, page->cut ? "only its start" : "");
    return arena_printf(call->arena, "Source: %s\n%s%s", page->url, reading->text,
                        page->cut ? "\n[The rest was over the size limit.]" : "");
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
