#include "agents/inside/assistant/web_gather.h"

#include <string.h>
#include <sys/param.h>

#include "agents/inside/assistant/web_passages.h"
#include "agents/inside/tools/evidence.h"
#include "agents/inside/tools/web_client.h"

enum { PASSAGES_BYTES = 3500, RECALLED_BYTES = 2000, PAGES_WANTED = 3, PAGES_TRIED = 5 };
enum { KEY_WORDS_BESIDE_A_PAGE = 3 }; /* fewer are taken to be about the page that was given */

struct gathering {
    const Pb__Task *task;
    struct arena *arena;
    struct web_query query;
    struct candidates candidates;
    const char *tried[GIVEN_ADDRESSES_MAX + PAGES_TRIED];
    size_t tried_count, opened_count;
    struct buf note;
};

/* At about three bytes a token, this leaves two thirds of a small context for the rest. */
static size_t room_for(const Pb__Task *task, size_t bytes)
{
    return MIN(task->context_tokens, bytes);
}

/* Each turn further back counts half as much, and so does a source that the answer did not use. */
static void add_earlier_sources(struct gathering *gathering)
{
    const Pb__Task *task = gathering->task;
    double standing = 0.5;
    for (size_t i = task->n_transcript; i > 0; i--) {
        const Pb__Grounds *grounds = task->transcript[i - 1]->grounds;
        if (grounds == NULL || grounds->n_sources == 0)
            continue;
        for (size_t j = 0; j < grounds->n_sources; j++) {
            const Pb__Source *source = grounds->sources[j];
            double used = source->n_holds > 0 ? 1 : 0.5;
            candidates_add(&gathering->candidates, source, standing * used, gathering->arena);
        }
        standing /= 2;
    }
}

/* Gives NULL, or why the page could not be read. A page is asked for only once. */
static const char *open_page(struct gathering *gathering, const char *url, double standing)
{
    for (size_t i = 0; i < gathering->tried_count; i++)
        if (strcmp(gathering->tried[i], url) == 0)
            return NULL;
    gathering->tried[gathering->tried_count++] = url;
    struct web_page page;
    const char *problem = web_open(url, gathering->arena, &page);
    if (problem != NULL)
        return problem;
    gathering->opened_count++;
    Pb__Source source = source_of_page(&page);
    candidates_add(&gathering->candidates, &source, standing, gathering->arena);
    return NULL;
}

static void open_given_pages(struct gathering *gathering)
{
    for (size_t i = 0; i < gathering->query.address_count; i++) {
        const char *url = gathering->query.addresses[i];
        const char *problem = open_page(gathering, url, 1);
        if (problem != NULL)
            buf_printf(&gathering->note, "The page %s could not be read. %s\n", url, problem);
    }
}

/* Wikipedia finds only pages that have every word, so each try has fewer. A search that was
 * blocked is not tried again. */
static struct web_results search(struct gathering *gathering)
{
    static const size_t word_counts[] = { 10, 5, 3, 2, 1 };
    bool needs_every_word = strcmp(gathering->task->search_service, "wikipedia") == 0;
    struct web_results results = { 0 };
    const char *last = "";
    size_t first_try = needs_every_word ? 1 : 0;
    for (size_t i = first_try; i < COUNT(word_counts) && results.count == 0; i++) {
        const char *words = web_query_text(&gathering->query, word_counts[i], gathering->arena);
        if (strcmp(words, last) == 0)
            continue;
        last = words;
        const char *problem = web_search_for(words, gathering->arena, &results);
        if (problem != NULL) {
            buf_printf(&gathering->note, "The search failed. %s Tell the person so.\n", problem);
            return results;
        }
    }
    if (results.count == 0) {
        buf_puts(&gathering->note, "The search found nothing. Tell the person so.\n");
        evidence_gap("The search of the web found nothing. Try other words.");
    }
    return results;
}

static void open_best_results(struct gathering *gathering)
{
    struct web_results results = search(gathering);
    for (size_t i = 0; i < results.count && i < PAGES_TRIED; i++) {
        if (gathering->opened_count >= PAGES_WANTED)
            return;
        double standing = 1.0 / (double)(i + 1 + gathering->query.address_count);
        if (open_page(gathering, results.items[i].url, standing) == NULL)
            continue;
        /* What the search service showed of the page is better than nothing. */
        Pb__Source snippet = source_of_result(&results.items[i]);
        candidates_add(&gathering->candidates, &snippet, standing / 2, gathering->arena);
    }
}

struct sources web_gather(const Pb__Task *task, struct arena *arena)
{
    struct gathering gathering = { .task = task, .arena = arena };
    gathering.query = web_query_of(task, arena);
    open_given_pages(&gathering);
    /* "Summarise this page" and "thanks" have nothing to search for. */
    size_t words_needed = gathering.opened_count > 0 ? KEY_WORDS_BESIDE_A_PAGE : 1;
    if (gathering.query.count >= words_needed)
        open_best_results(&gathering);
    if (gathering.query.follow_up)
        add_earlier_sources(&gathering);
    struct sources sources = candidates_pick(&gathering.candidates, &gathering.query,
                                             room_for(task, PASSAGES_BYTES), arena);
    sources.note = arena_take(arena, &gathering.note);
    return sources;
}

struct sources web_recall(const Pb__Task *task, struct arena *arena)
{
    struct gathering gathering = { .task = task, .arena = arena };
    gathering.query = web_query_of(task, arena);
    if (gathering.query.follow_up)
        add_earlier_sources(&gathering);
    return candidates_pick(&gathering.candidates, &gathering.query, room_for(task, RECALLED_BYTES),
                           arena);
}
