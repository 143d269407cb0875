#include "agents/inside/assistant/local_earlier.h"

#include <string.h>

#include "agents/inside/check/excerpt.h"
#include "agents/inside/check/grounds.h"
#include "agents/inside/index/lookup.h"

bool source_is_result(const Pb__Source *source)
{
    return source->kind == PB__SOURCE__KIND__COMPUTED &&
           !slice_starts(slice_of(source->title), COMMAND_TITLE);
}

/* A long source was stored with parts left out. This takes the next part that was kept off `rest`.
 */
static struct slice next_part(struct slice *rest)
{
    const char *gap = memmem(rest->ptr, rest->len, OMISSION, strlen(OMISSION));
    struct slice part = *rest;
    if (gap != NULL)
        part.len = (size_t)(gap - rest->ptr);
    *rest = slice_skip(*rest, part.len + strlen(OMISSION));
    return slice_trim(part);
}

static bool is_still_in_its_file(const Pb__Source *source)
{
    struct arena arena = { 0 };
    struct slice rest = slice_of(source->text);
    const char *document = NULL;
    bool holds = true;
    while (holds && rest.len > 0) {
        struct slice part = next_part(&rest);
        if (part.len == 0)
            continue;
        if (document == NULL)
            document = lookup_text_around(source->path, part, &arena);
        holds = document != NULL && memmem(document, strlen(document), part.ptr, part.len) != NULL;
    }
    arena_free(&arena);
    return holds;
}

static bool still_stands(const Pb__Source *source, bool has_result)
{
    if (source->kind == PB__SOURCE__KIND__NOTE || source->kind == PB__SOURCE__KIND__CHAT)
        return false; /* their text is not stored */
    if (source_is_result(source))
        return !has_result;
    return source->kind != PB__SOURCE__KIND__PASSAGE || is_still_in_its_file(source);
}

void earlier_sources_prune(Pb__Task *task, bool has_result)
{
    for (size_t i = 0; i < task->n_transcript; i++) {
        Pb__Grounds *grounds = task->transcript[i]->grounds;
        if (grounds == NULL)
            continue;
        size_t kept = 0;
        for (size_t j = 0; j < grounds->n_sources; j++)
            if (still_stands(grounds->sources[j], has_result))
                grounds->sources[kept++] = grounds->sources[j];
        grounds->n_sources = kept;
    }
}

const char *earlier_cited_file(const Pb__Task *task)
{
    if (task->n_transcript < 2)
        return NULL;
    const Pb__Grounds *grounds = task->transcript[task->n_transcript - 2]->grounds;
    for (size_t i = 0; grounds != NULL && i < grounds->n_sources; i++) {
        const Pb__Source *source = grounds->sources[i];
        if (source->kind == PB__SOURCE__KIND__PASSAGE && source->n_holds > 0)
            return source->path;
    }
    return NULL;
}

Pb__Source *source_pointed_at(const Pb__Task *task)
{
    if (task->n_transcript == 0)
        return NULL;
    const Pb__Message *last = task->transcript[task->n_transcript - 1];
    if (last->role != PB__MESSAGE__ROLE__USER || last->grounds == NULL)
        return NULL;
    if (last->grounds->n_sources == 0)
        return NULL;
    return last->grounds->sources[0];
}
