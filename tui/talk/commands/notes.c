#include <string.h>

#include "tui/kit/as_json.h"
#include "tui/kit/inert.h"
#include "tui/kit/quoted.h"
#include "tui/talk/commands/commands.h"
#include "tui/talk/stored_notes.h"

static void print_note(const struct invocation *call, const Pb__StoredNote *note)
{
    struct arena *arena = call->arena;
    const char *heading = arena_printf(arena, "%s  %-9s  ", note->id, stored_note_state(note));
    say_quoted(call, (struct margin){ heading, "          · " },
               inert_line(stored_note_origin(note, arena), arena));
    const char *text = note->text;
    if (stored_note_is_assistants(note))
        text = inert_passage(text, arena);
    print_quoted(call, "", text);
}

static bool list_notes(struct invocation *call, struct error *err)
{
    const Pb__StoredNotes *notes = stored_notes_fetch(call->client, call->arena, err);
    if (notes == NULL)
        return false;
    call->result = json_array();
    for (size_t i = 0; i < notes->n_items; i++) {
        json_array_append_new(call->result, stored_note_as_json(notes->items[i]));
        print_note(call, notes->items[i]);
    }
    if (notes->n_items == 0)
        remark(call, "There are no notes yet. Add one with: airlock notes add TEXT\n");
    else if (notes->items[0]->waiting)
        remark(call, "Local knows a suggested note only once you keep it: airlock notes keep ID\n");
    return true;
}

static bool put_note(struct invocation *call, Pb__PutNote *put, struct error *err)
{
    if (option(call, "shareable") != NULL)
        put->shareable = true;
    if (option(call, "private") != NULL)
        put->shareable = false;
    Pb__Reply *reply =
        client_call(call->client, REQUEST(PUT_NOTE, put_note, put), call->arena, err);
    if (reply == NULL)
        return false;
    const Pb__StoredNote *note = reply->notes->items[0];
    call->result = stored_note_as_json(note);
    print_note(call, note);
    return true;
}

static bool add_note(struct invocation *call, struct error *err)
{
    Pb__PutNote put = PB__PUT_NOTE__INIT;
    put.text = args_joined(call, 1);
    return put_note(call, &put, err);
}

/* What the command does not name stays as it was. A note that was only suggested is kept. */
static bool change_note(struct invocation *call, struct error *err)
{
    const Pb__StoredNotes *notes = stored_notes_fetch(call->client, call->arena, err);
    if (notes == NULL)
        return false;
    for (size_t i = 0; i < notes->n_items; i++) {
        const Pb__StoredNote *note = notes->items[i];
        if (strcmp(note->id, call->args[1]) != 0)
            continue;
        Pb__PutNote put = PB__PUT_NOTE__INIT;
        put.id = note->id;
        put.shareable = note->shareable;
        put.text = note->text;
        if (call->arg_count > 2)
            put.text = args_joined(call, 2);
        return put_note(call, &put, err);
    }
    return fail_with(err, ERR_NOT_FOUND, "There is no such note. See them with: airlock notes list",
                     "%s", call->args[1]);
}

static bool remove_note(struct invocation *call, struct error *err)
{
    const char *id = call->args[1];
    Pb__Request *request = REQUEST(REMOVE_NOTE, remove_note, ID(id));
    if (client_call(call->client, request, call->arena, err) == NULL)
        return false;
    call->result = json_pack("{ss}", "removed", id);
    say(call, "The note is erased.\n");
    return true;
}

static const struct form {
    const char *verb;
    int fewest_words, most_words; /* after the verb */
    bool takes_options;
    command_function *run;
} forms[] = {
    { "add", 1, ANY_NUMBER, true, add_note },     { "list", 0, 0, false, list_notes },
    { "edit", 1, ANY_NUMBER, true, change_note }, { "keep", 1, 1, true, change_note },
    { "remove", 1, 1, false, remove_note },
};

bool notes_command(struct invocation *call, struct error *err)
{
    bool shareable = option(call, "shareable") != NULL;
    bool private = option(call, "private") != NULL;
    if (shareable && private)
        return wrong_usage(call, err, "Give --shareable or --private, and not both.");
    int words = call->arg_count - 1;
    for (size_t i = 0; i < COUNT(forms); i++) {
        const struct form *form = &forms[i];
        if (strcmp(form->verb, call->args[0]) != 0)
            continue;
        if (words < form->fewest_words || words > form->most_words)
            break;
        if ((shareable || private) && !form->takes_options)
            break;
        return form->run(call, err);
    }
    return wrong_usage(call, err, "Give one of: add TEXT, list, edit ID, keep ID, remove ID.");
}
