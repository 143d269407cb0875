#include "agents/inside/tools/web_client.h"

#include <string.h>

#include "agents/inside/reader/reading.h"
#include "agents/inside/tools/door.h"
#include "agents/inside/tools/evidence.h"
#include "agents/inside/tools/web_links.h"
#include "base/utf8.h"

#define PROSE_BYTES (1 * MIB)
#define HANDED_IN_BYTES (256 * KIB) /* the warden takes no more */

/* Gives NULL, or why there is no page. */
static const char *request_page(Pb__WebRequest *request, struct arena *arena,
                                const Pb__WebPage **page)
{
    const Pb__WebEvent *event = door_web(request, arena);
    if (event->body_case == PB__WEB_EVENT__BODY_PAGE) {
        *page = event->page;
        return NULL;
    }
    const Pb__Failure *failure = event->failure;
    if (failure->detail[0] == '\0')
        return failure->message;
    return arena_printf(arena, "%s (%s)", failure->message, failure->detail);
}

const char *web_search_for(const char *query, struct arena *arena, struct web_results *results)
{
    *results = (struct web_results){ .service = "" };
    Pb__WebRequest request = PB__WEB_REQUEST__INIT;
    SET_BODY(request, PB__WEB_REQUEST__BODY_SEARCH, search, query);
    const Pb__WebPage *page = NULL;
    const char *problem = request_page(&request, arena, &page);
    if (page != NULL)
        problem = web_results_of(page, arena, results);
    if (problem == NULL) {
        door_activity(PB__ACTIVITY__KIND__SEARCHED_WEB, query, results->service);
        return NULL;
    }
    door_activity(PB__ACTIVITY__KIND__COULD_NOT_READ, arena_printf(arena, "search for %s", query),
                  problem);
    evidence_gap(arena_printf(arena, "A search of the web could not be made. %s", problem));
    return problem;
}

static const char *status_problem(uint32_t status, struct arena *arena)
{
    const char *cause = "failed";
    if (status == 429)
        cause = "is limiting how often we may ask";
    else if (status == 401 || status == 403)
        cause = "blocked us";
    else if (status == 404 || status == 410)
        cause = "has no such page";
    return arena_printf(arena, "The site %s (HTTP status %u).", cause, status);
}

/* The reader puts a page's title on its first line. */
static const char *title_of(const char *text, struct arena *arena)
{
    static const char label[] = "Title: ";
    enum { TITLE_BYTES = 200 };
    if (!slice_starts(slice_of(text), label))
        return "";
    const char *title = text + strlen(label);
    struct slice line = { title, strcspn(title, "\n") };
    return arena_text(arena, utf8_prefix(line, TITLE_BYTES));
}

static const char *read_page(const Pb__WebPage *sent, struct arena *arena, struct web_page *page)
{
    if (sent->status / 100 != 2)
        return status_problem(sent->status, arena);
    struct reading_hints hints = { .type = sent->content_type, .url = sent->url };
    Pb__Reading *reading = reading_of_bytes(slice_of_bytes(sent->body), hints, arena);
    if (reading->problem != PB__READING__PROBLEM__NO_PROBLEM)
        return sent->cut ? "It is too large to fetch." : reading_explain(reading, arena);
    *page =
        (struct web_page){ sent->url, title_of(reading->text, arena), reading->text, sent->cut };
    return NULL;
}

const char *page_prose(const Pb__Source *page, struct arena *arena)
{
    struct slice text = slice_of(page->text);
    const char *menus = strstr(page->text, "\n\nLinks in the site's menus:\n");
    if (menus != NULL)
        text.len = (size_t)(menus - page->text);
    struct slice title;
    if (page->title[0] != '\0' && slice_starts(text, "Title: "))
        slice_split(&text, '\n', &title);
    return links_removed(utf8_prefix(text, PROSE_BYTES), arena);
}

static void hand_in(const struct web_page *page)
{
    struct arena arena = { 0 };
    Pb__Source source = source_of_page(page);
    struct slice prose = slice_trim(slice_of(page_prose(&source, &arena)));
    source.text = utf8_repaired(&arena, utf8_prefix(prose, HANDED_IN_BYTES));
    door_page(&source);
    arena_free(&arena);
}

const char *web_open(const char *url, struct arena *arena, struct web_page *page)
{
    *page = (struct web_page){ url, "", "", false };
    Pb__WebRequest request = PB__WEB_REQUEST__INIT;
    SET_BODY(request, PB__WEB_REQUEST__BODY_FETCH, fetch, url);
    const Pb__WebPage *sent = NULL;
    const char *problem = request_page(&request, arena, &sent);
    if (sent != NULL)
        problem = read_page(sent, arena, page);
    if (problem == NULL) {
        door_activity(PB__ACTIVITY__KIND__OPENED_PAGE, page->url,
                      page->cut ? "only its start" : "");
        hand_in(page);
        return NULL;
    }
    door_activity(PB__ACTIVITY__KIND__COULD_NOT_READ, url, problem);
    evidence_gap(arena_printf(arena, "The page %s could not be read. %s", url, problem));
    return problem;
}

Pb__Source source_of_page(const struct web_page *page)
{
    Pb__Source source = PB__SOURCE__INIT;
    source.kind = PB__SOURCE__KIND__PAGE;
    source.path = page->url;
    source.title = page->title;
    source.text = page->text;
    return source;
}

Pb__Source source_of_result(const struct web_result *result)
{
    struct web_page page = { result->url, result->title, result->snippet, false };
    return source_of_page(&page);
}
