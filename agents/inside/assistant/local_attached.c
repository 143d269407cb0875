#include "agents/inside/assistant/local_attached.h"

#include <stdlib.h>
#include <string.h>

#include "agents/inside/index/attached_ranking.h"
#include "agents/inside/index/vectors.h"
#include "agents/inside/tools/door.h"
#include "agents/inside/tools/evidence.h"

/* Their meanings are worked out for each question, at about a hundred in a second. */
enum { EMBEDDED_MAX = 96 };

static size_t bytes_in(struct passages passages)
{
    size_t bytes = 0;
    for (size_t i = 0; i < passages.count; i++)
        bytes += strlen(passages.items[i]->text);
    return bytes;
}

/* Of the first few, the nearest in meaning gains 1 and the farthest nothing. */
static void add_meaning(struct passages ranked, const char *question, struct arena *arena)
{
    Pb__Embed request = PB__EMBED__INIT;
    ARENA_PUSH(arena, request.texts, request.n_texts, question);
    for (size_t i = 0; i < ranked.count && i < EMBEDDED_MAX; i++)
        ARENA_PUSH(arena, request.texts, request.n_texts, ranked.items[i]->text);
    const Pb__ModelEvent *event = door_embed(&request, arena);
    if (event->body_case != PB__MODEL_EVENT__BODY_EMBEDDINGS) {
        evidence_gap("The attached files were searched by words only.");
        return;
    }
    size_t count = request.n_texts - 1;
    size_t dimensions = event->embeddings->dimensions;
    float *asked = event->embeddings->values;
    vector_normalize(asked, dimensions);
    double closeness[EMBEDDED_MAX];
    double nearest = -1;
    double farthest = 1;
    for (size_t i = 0; i < count; i++) {
        float *meaning = asked + (i + 1) * dimensions;
        vector_normalize(meaning, dimensions);
        closeness[i] = vector_product(asked, meaning, dimensions);
        if (closeness[i] > nearest)
            nearest = closeness[i];
        if (closeness[i] < farthest)
            farthest = closeness[i];
    }
    for (size_t i = 0; nearest > farthest && i < count; i++)
        ranked.items[i]->score += (closeness[i] - farthest) / (nearest - farthest);
    attached_sort(ranked);
}

/* A file says at its start what it is, which "Summarise this" needs and no search finds. */
static void favour_starts(struct passages ranked)
{
    for (size_t i = 1; i < ranked.count; i++)
        if (ranked.items[i]->line == 1)
            ranked.items[i]->score = ranked.items[0]->score * 0.9;
    attached_sort(ranked);
}

static int by_place(const void *left, const void *right)
{
    const struct passage *a = *(struct passage *const *)left;
    const struct passage *b = *(struct passage *const *)right;
    return (a->id > b->id) - (a->id < b->id);
}

static struct passages joined(struct passages chosen, struct arena *arena)
{
    struct passages runs = { 0 };
    struct passage *run = NULL;
    if (chosen.count > 0)
        qsort((void *)chosen.items, chosen.count, sizeof(void *), by_place);
    for (size_t i = 0; i < chosen.count; i++) {
        struct passage *next = chosen.items[i];
        if (run != NULL && run->document == next->document && run->id + 1 == next->id) {
            run->text = arena_printf(arena, "%s%s", run->text, next->text);
            run->id = next->id;
        } else {
            run = next;
            ARENA_PUSH(arena, runs.items, runs.count, run);
        }
    }
    return runs;
}

struct passages attached_choose(const Pb__Task *task, const char *question, size_t bytes,
                                struct arena *arena)
{
    struct passages ranked = attached_rank(question, arena);
    if (bytes_in(ranked) <= bytes)
        return joined(ranked, arena);
    if (task->embedder[0] != '\0')
        add_meaning(ranked, question, arena);
    favour_starts(ranked);
    if (task->without_tools)
        evidence_gap(
            "What you attached is long, so only the parts that fit the question were read.");
    struct passages best = { ranked.items, 0 };
    while (best.count < ranked.count && strlen(ranked.items[best.count]->text) <= bytes) {
        bytes -= strlen(ranked.items[best.count]->text);
        best.count++;
    }
    return joined(best, arena);
}
