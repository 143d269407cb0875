#include "tui/talk/stored_notes.h"

#include "tui/kit/phrases.h"

enum { TITLE_CHARS = 40 };

Pb__StoredNotes *stored_notes_fetch(struct client *client, struct arena *arena, struct error *err)
{
    Pb__Reply *reply = client_call(client, REQUEST(LIST_NOTES, list_notes, EMPTY), arena, err);
    if (reply == NULL)
        return NULL;
    const Pb__StoredNotes *all = reply->notes;
    Pb__StoredNotes *ordered = codec_new(&pb__stored_notes__descriptor, arena);
    for (size_t i = 0; i < all->n_items; i++)
        if (all->items[i]->waiting)
            ARENA_PUSH(arena, ordered->items, ordered->n_items, all->items[i]);
    for (size_t i = 0; i < all->n_items; i++)
        if (!all->items[i]->waiting)
            ARENA_PUSH(arena, ordered->items, ordered->n_items, all->items[i]);
    return ordered;
}

const char *stored_note_state(const Pb__StoredNote *note)
{
    if (note->waiting)
        return "Suggested";
    if (note->shareable)
        return "Shareable";
    return "Private";
}

const char *stored_note_origin(const Pb__StoredNote *note, struct arena *arena)
{
    static const char *const origins[] = {
        [PB__STORED_NOTE__ORIGIN__TYPED] = "Written by you",
        [PB__STORED_NOTE__ORIGIN__PROPOSED] = "From Local",
        [PB__STORED_NOTE__ORIGIN__FROM_DRAFT] = "From a draft",
    };
    struct buf words = { 0 };
    buf_puts(&words, origins[note->origin]);
    if (note->source[0] != '\0')
        buf_printf(&words, " in \"%s\"", phrase_shortened(note->source_title, TITLE_CHARS, arena));
    buf_puts(&words, ", ");
    buf_append(&words, slice_trim(slice_of(phrase_time(note->created, arena))));
    return arena_take(arena, &words);
}

bool stored_note_is_assistants(const Pb__StoredNote *note)
{
    return note->origin != PB__STORED_NOTE__ORIGIN__TYPED;
}
