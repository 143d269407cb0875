#include "agents/inside/index/attached_ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/index/attachments.h"
#include "agents/inside/index/split.h"
#include "agents/inside/index/terms.h"
#include "agents/inside/index/words.h"

/* " boil warra ": with a space at each end, so that strstr() finds only whole words. */
static const char *stems_of(const char *text, struct arena *arena)
{
    struct buf stems = { 0 };
    struct word word = { 0 };
    struct slice rest = slice_of(text);
    buf_putc(&stems, ' ');
    while (words_next(&rest, &word)) {
        buf_append(&stems, words_stem(buf_slice(&word.folded)));
        buf_putc(&stems, ' ');
    }
    buf_free(&word.folded);
    return arena_take(arena, &stems);
}

static void add_passages(struct attachment *attachment, struct passages *all, struct arena *arena)
{
    struct slice rest = slice_of(attachment->text);
    struct slice text;
    uint32_t line = 1;
    while (split_next(&rest, attachment->document.shape, &text)) {
        struct passage *passage = arena_alloc(arena, sizeof *passage);
        passage->id = (int64_t)all->count;
        passage->document = &attachment->document;
        passage->text = arena_text(arena, text);
        passage->line = line;
        ARENA_PUSH(arena, all->items, all->count, passage);
        for (size_t i = 0; i < text.len; i++)
            if (text.ptr[i] == '\n')
                line++;
    }
}

/* A passage gets more for a term that few of the others have. Gives that weight. */
static double score_term(const char *term, struct passages all, const char *const *stems)
{
    double holders = 0;
    for (size_t i = 0; i < all.count; i++)
        if (strstr(stems[i], term) != NULL)
            holders++;
    double weight = log(1 + ((double)all.count - holders + 0.5) / (holders + 0.5));
    for (size_t i = 0; i < all.count; i++)
        if (strstr(stems[i], term) != NULL)
            all.items[i]->score += weight;
    return weight;
}

static int by_score(const void *left, const void *right)
{
    const struct passage *a = *(struct passage *const *)left;
    const struct passage *b = *(struct passage *const *)right;
    if (a->score > b->score)
        return -1;
    if (a->score < b->score)
        return 1;
    if (a->line != b->line)
        return (a->line > b->line) - (a->line < b->line);
    return (a->id > b->id) - (a->id < b->id);
}

void attached_sort(struct passages passages)
{
    if (passages.count > 0)
        qsort((void *)passages.items, passages.count, sizeof(void *), by_score);
}

struct passages attached_rank(const char *question, struct arena *arena)
{
    struct passages all = { 0 };
    struct attachments attachments = attachments_all();
    for (size_t i = 0; i < attachments.count; i++)
        add_passages(attachments.items[i], &all, arena);
    if (all.count == 0)
        return all;
    const char **stems = arena_alloc(arena, all.count * sizeof *stems);
    for (size_t i = 0; i < all.count; i++)
        stems[i] = stems_of(all.items[i]->text, arena);

    struct terms terms = terms_of(question, true, arena);
    double all_weight = 0;
    for (size_t i = 0; i < terms.count; i++)
        all_weight += score_term(stems_of(terms.items[i], arena), all, stems);
    for (size_t i = 0; all_weight > 0 && i < all.count; i++)
        all.items[i]->score /= all_weight;
    attached_sort(all);
    return all;
}
