#include "agents/inside/recall/pages.h"

#include <string.h>

#include "agents/inside/index/split.h"
#include "agents/inside/recall/matching.h"
#include "schemas/codec.h"

enum { HEADING_BYTES = 70 };
#define SCORE_MIN 0.15

struct page_passage {
    const Pb__Source *page;
    struct slice text;
    uint64_t asked, own; /* the terms that it has, of each matcher */
};

struct search {
    struct matcher asked, own;
    struct page_passage **passages;
    size_t count;
};

static void read_page(struct search *search, const Pb__Source *page, struct arena *arena)
{
    struct slice rest = slice_of(page->text);
    struct slice text;
    while (split_next(&rest, PB__READING__SHAPE__PROSE, &text)) {
        struct page_passage *passage = arena_alloc(arena, sizeof *passage);
        passage->page = page;
        passage->text = slice_trim(text);
        passage->asked = matcher_read(&search->asked, text);
        passage->own = matcher_read(&search->own, text);
        ARENA_PUSH(arena, search->passages, search->count, passage);
    }
}

static struct scored *rank(const struct search *search, struct arena *arena)
{
    struct scored *ranked = arena_alloc(arena, search->count * sizeof *ranked);
    for (size_t i = 0; i < search->count; i++) {
        ranked[i].place = i;
        ranked[i].score = matcher_share(&search->asked, search->passages[i]->asked);
        ranked[i].score += matcher_share(&search->own, search->passages[i]->own);
    }
    scored_sort(ranked, search->count);
    return ranked;
}

static bool has_text(const struct sources *found, struct slice text)
{
    for (size_t i = 0; i < found->count; i++)
        if (slice_equal(slice_of(found->items[i]->text), text))
            return true;
    return false;
}

struct sources pages_find(const Pb__Task *task, const char *question, const char *own, size_t bytes,
                          struct arena *arena)
{
    struct search search = { 0 };
    matcher_ask(&search.asked, question, "", arena);
    matcher_ask(&search.own, own, "", arena);
    for (size_t i = 0; i < task->n_pages; i++)
        read_page(&search, task->pages[i], arena);
    const struct scored *ranked = rank(&search, arena);

    struct sources found = { .note = "" };
    for (size_t i = 0; i < search.count; i++) {
        const struct page_passage *passage = search.passages[ranked[i].place];
        size_t size = passage->text.len + HEADING_BYTES;
        if (ranked[i].score < SCORE_MIN || ranked[i].score < ranked[0].score / 2 || size > bytes)
            break;
        if (has_text(&found, passage->text))
            continue;
        bytes -= size;
        Pb__Source *source = arena_copy(arena, passage->page, sizeof *source);
        source->text = arena_text(arena, passage->text);
        ARENA_PUSH(arena, found.items, found.count, source);
    }
    return found;
}
