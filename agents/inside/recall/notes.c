#include "agents/inside/recall/notes.h"

#include <string.h>
#include <sys/param.h>

#include "agents/inside/index/words.h"
#include "agents/inside/recall/matching.h"
#include "schemas/codec.h"

enum { STANDING_BYTES = 6000, STANDING_BYTES_WITHOUT_TOOLS = 2000, LINE_BYTES = 3 };
enum { OFFER_BYTES = 200 }; /* a longer note is no detail of a brief */

/* At three bytes a token, this is a twelfth of the context. */
static size_t standing_room(const Pb__Task *task)
{
    size_t most = task->without_tools ? STANDING_BYTES_WITHOUT_TOOLS : STANDING_BYTES;
    return MIN(most, task->context_tokens / 4);
}

static void add_note(struct sources *notes, struct slice text, struct arena *arena)
{
    Pb__Source *source = codec_new(&pb__source__descriptor, arena);
    source->kind = PB__SOURCE__KIND__NOTE;
    source->text = arena_text(arena, text);
    ARENA_PUSH(arena, notes->items, notes->count, source);
}

/* False, with nothing taken, if there is too little room. */
static bool take_room(size_t *room, const char *text)
{
    size_t size = strlen(text) + LINE_BYTES;
    if (size > *room)
        return false;
    *room -= size;
    return true;
}

struct sources notes_standing(const Pb__Task *task, struct arena *arena)
{
    struct sources notes = { .note = "" };
    size_t room = standing_room(task);
    for (size_t i = 0; i < task->n_notes; i++)
        if (take_room(&room, task->notes[i]->text))
            add_note(&notes, slice_of(task->notes[i]->text), arena);
    return notes;
}

/* One entry for each note. */
static struct scored *rank(const Pb__Task *task, const char *question, struct arena *arena)
{
    struct matcher matcher = { 0 };
    matcher_ask(&matcher, question, "", arena);
    uint64_t *terms = arena_alloc(arena, task->n_notes * sizeof *terms);
    for (size_t i = 0; i < task->n_notes; i++)
        terms[i] = matcher_read(&matcher, slice_of(task->notes[i]->text));
    struct scored *ranked = arena_alloc(arena, task->n_notes * sizeof *ranked);
    for (size_t i = 0; i < task->n_notes; i++)
        ranked[i] = (struct scored){ matcher_share(&matcher, terms[i]), i };
    scored_sort(ranked, task->n_notes);
    return ranked;
}

struct sources notes_find(const Pb__Task *task, const char *question, size_t bytes,
                          struct arena *arena)
{
    struct sources notes = { .note = "" };
    const struct scored *ranked = rank(task, question, arena);
    for (size_t i = 0; i < task->n_notes && ranked[i].score > ranked[0].score / 2; i++) {
        const char *text = task->notes[ranked[i].place]->text;
        if (take_room(&bytes, text)) {
            add_note(&notes, slice_of(text), arena);
        } else if (i == 0) { /* the best is given however long it is, if the context allows */
            add_note(&notes, words_prefix(slice_of(text), task->context_tokens / 2), arena);
            break;
        }
    }
    return notes;
}

struct string_list notes_on_offer(const Pb__Task *task, const char *question, struct arena *arena)
{
    struct string_list offers = { 0 };
    const struct scored *ranked = rank(task, question, arena);
    size_t room = standing_room(task);
    for (size_t i = 0; i < task->n_notes; i++) {
        const Pb__StoredNote *note = task->notes[ranked[i].place];
        bool is_detail = strlen(note->text) <= OFFER_BYTES && strchr(note->text, '\n') == NULL;
        if (note->shareable && is_detail && take_room(&room, note->text))
            ARENA_PUSH(arena, offers.items, offers.count, note->text);
    }
    return offers;
}
