/* The screen of notes: what Local knows in every chat, and what it would like to. */
#include <string.h>

#include "tui/kit/dialog.h"
#include "tui/kit/phrases.h"
#include "tui/kit/waiting.h"
#include "tui/talk/chat.h"
#include "tui/talk/inert_rows.h"
#include "tui/talk/stored_notes.h"

enum { READING_COLUMNS = 110, POINTER_COLUMNS = 2, GUTTER_COLUMNS = 2, UNSELECTED_ROWS = 3 };

struct notebook {
    struct view view;
    struct arena arena; /* holds `notes`, and is emptied when they are fetched again */
    const Pb__StoredNotes *notes;
    int selected, top, page;
};

static const Pb__StoredNote *selected_note(const struct view *view)
{
    const struct notebook *book = (const struct notebook *)view;
    if (book->notes->n_items == 0)
        return NULL;
    return book->notes->items[book->selected];
}

static size_t count_waiting(const Pb__StoredNotes *notes)
{
    size_t count = 0;
    while (count < notes->n_items && notes->items[count]->waiting)
        count++;
    return count;
}

/* Selects the note `id` if it is there, and otherwise keeps the place. */
static bool reload(struct notebook *book, struct app *app, const char *id)
{
    struct arena fresh = { 0 };
    struct error err;
    const Pb__StoredNotes *notes = stored_notes_fetch(app->client, &fresh, &err);
    if (notes == NULL) {
        arena_free(&fresh);
        dialog_error(app, &err);
        return false;
    }
    book->selected = larger(0, smaller(book->selected, (int)notes->n_items - 1));
    for (size_t i = 0; i < notes->n_items; i++)
        if (strcmp(notes->items[i]->id, id) == 0)
            book->selected = (int)i;
    arena_free(&book->arena);
    book->arena = fresh;
    book->notes = notes;
    return true;
}

/* A line of an assistant's note shows all that is in it, and no live link. */
static const char *text_shown(const Pb__StoredNote *note, struct arena *arena)
{
    if (stored_note_is_assistants(note))
        return inert_for_field(note->text, arena);
    return note->text;
}

static const char *state_style(const Pb__StoredNote *note)
{
    if (note->waiting)
        return WARNING;
    if (note->shareable)
        return ON_WEB;
    return ON_LOCAL;
}

/* Its text behind a gutter, on at most `most` rows, and then what it is and where it came from. */
static struct rows note_rows(const Pb__StoredNote *note, int most, int width, struct arena *frame)
{
    struct rows text =
        verbatim_rows(slice_of(text_shown(note, frame)), stored_note_is_assistants(note),
                      width - GUTTER_COLUMNS - 1, frame);
    struct rows rows = { 0 };
    for (int i = 0; i < most && i < (int)text.count; i++) {
        bool is_cut = i + 1 == most && (int)text.count > most;
        rows_add(&rows, frame, GUTTER "%s%s", text.items[i], is_cut ? "…" : "");
    }
    const char *about =
        arena_printf(frame, "%s%s. " DIM "%s", state_style(note), stored_note_state(note),
                     text_inert_line(stored_note_origin(note, frame), frame));
    rows_wrap(&rows, frame, NO_MARGIN, about, width);
    return rows;
}

static struct rows item_rows(const struct notebook *book, int at, struct area list)
{
    int most = UNSELECTED_ROWS;
    if (at == book->selected)
        most = larger(UNSELECTED_ROWS, list.height - 3);
    return note_rows(book->notes->items[at], most, list.width - POINTER_COLUMNS - 1,
                     &book->view.app->frame);
}

/* A blank row stands between notes. */
static void scroll_to_selected(struct notebook *book, struct area list)
{
    int highest = book->selected; /* the topmost that can be in sight together with it */
    int used = (int)item_rows(book, highest, list).count;
    while (highest > 0) {
        used += (int)item_rows(book, highest - 1, list).count + 1;
        if (used > list.height)
            break;
        highest--;
    }
    book->top = smaller(larger(book->top, highest), book->selected);
}

static void draw_list(struct notebook *book, struct area list)
{
    scroll_to_selected(book, list);
    struct area rest = list;
    int at = book->top;
    for (; at < (int)book->notes->n_items && rest.height > 0; at++) {
        struct rows rows = item_rows(book, at, list);
        draw_tall_item(rest, rows, at == book->selected);
        rest.y += (int)rows.count + 1;
        rest.height -= (int)rows.count + 1;
    }
    book->page = larger(1, at - book->top - 1);
}

static const char about[] =
    "Local knows these in every chat. None reaches the web by itself.\n\n"
    "A " ON_LOCAL "private" PLAIN " note is only for Local's answers. A " ON_WEB "shareable" PLAIN
    " one may also be picked for a message to the web, which you still check first. Write such a "
    "note as \"Car: 2019 Subaru Outback\".";

static void draw(struct view *view, struct area area)
{
    struct notebook *book = (struct notebook *)view;
    struct arena *frame = &view->app->frame;
    draw_bar(0, ON_LOCAL, "NOTES: what Local always knows", "Airlock");
    struct area list = { 2, 0, area.height - 3, smaller(area.width, READING_COLUMNS) };
    const char *position = "";
    if (book->notes->n_items > 0) {
        draw_list(book, list);
        position = arena_printf(frame, "%d of %zu", book->selected + 1, book->notes->n_items);
    } else {
        struct rows rows = { 0 };
        rows_wrap(&rows, frame, (struct margin){ " ", " " },
                  arena_printf(frame, BOLD "There are no notes yet.\n\n" PLAIN "%s", about),
                  list.width - 1);
        draw_rows(list, rows, 0);
    }
    const char *waiting = "";
    if (count_waiting(book->notes) > 0)
        waiting = arena_printf(frame, "%zu to keep or drop", count_waiting(book->notes));
    draw_rule(area.height - 1, DIM, waiting, position);
}

static bool take_key(struct view *view, const struct key *key)
{
    struct notebook *book = (struct notebook *)view;
    int last = larger(0, (int)book->notes->n_items - 1);
    if (key_moves(key->code, &book->selected, last, book->page))
        return true;
    /* Here a letter keeps or shares a note, which text that was pasted by a slip must not do. */
    return key->in_burst && key_is_text(key->code);
}

/* Gives the note's id, or NULL after it has shown the failure. */
static const char *put(struct app *app, Pb__PutNote *note, struct arena *arena)
{
    struct error err;
    Pb__Reply *reply = waiting_call(app, "Notes", "Saving the note",
                                    REQUEST(PUT_NOTE, put_note, note), arena, &err);
    if (reply == NULL) {
        dialog_error(app, &err);
        return NULL;
    }
    return reply->notes->items[0]->id;
}

static Pb__PutNote as_it_is(const Pb__StoredNote *note)
{
    Pb__PutNote same = PB__PUT_NOTE__INIT;
    same.id = note->id;
    same.text = note->text;
    same.shareable = note->shareable;
    return same;
}

/* If the note is refused, the person gets their text back to mend it. */
static void write_note(struct notebook *book, struct app *app, const char *title, Pb__PutNote note)
{
    struct dialog question = { title, "What should Local know in every chat?", ON_LOCAL,
                               .many_lines = true };
    const char *id = NULL;
    while (id == NULL) {
        question.answer = note.text;
        note.text = dialog_ask(app, question, &book->arena);
        if (note.text == NULL || note.text[0] == '\0')
            return;
        id = put(app, &note, &book->arena);
    }
    reload(book, app, id);
}

static void add(struct view *view)
{
    write_note((struct notebook *)view, view->app, "Add a note", (Pb__PutNote)PB__PUT_NOTE__INIT);
}

static void edit(struct view *view)
{
    struct notebook *book = (struct notebook *)view;
    Pb__PutNote note = as_it_is(selected_note(view));
    note.text = text_shown(selected_note(view), &book->arena);
    write_note(book, view->app, "Edit the note", note);
}

/* The next one that waits is selected, so that a row of them takes one key each. */
static void keep(struct view *view)
{
    struct notebook *book = (struct notebook *)view;
    Pb__PutNote note = as_it_is(selected_note(view));
    if (put(view->app, &note, &book->arena) == NULL)
        return;
    reload(book, view->app, "");
    app_notice(view->app, "Kept, as a private note.");
}

static void switch_sharing(struct view *view)
{
    struct notebook *book = (struct notebook *)view;
    Pb__PutNote note = as_it_is(selected_note(view));
    note.shareable = !note.shareable;
    if (put(view->app, &note, &book->arena) != NULL)
        reload(book, view->app, note.id);
}

static void erase(struct view *view)
{
    struct notebook *book = (struct notebook *)view;
    struct error err;
    Pb__Request *request = REQUEST(REMOVE_NOTE, remove_note, ID(selected_note(view)->id));
    if (waiting_call(view->app, "Notes", "Erasing the note", request, &book->arena, &err) == NULL)
        dialog_error(view->app, &err);
    reload(book, view->app, "");
}

static void remove_kept(struct view *view)
{
    struct notebook *book = (struct notebook *)view;
    struct dialog question = { "Remove this note?", text_shown(selected_note(view), &book->arena),
                               TROUBLE, .choices = CHOICES("Keep it", "Remove it for good") };
    if (dialog_choose(view->app, question) == 1)
        erase(view);
}

static bool is_any(const struct view *view)
{
    return selected_note(view) != NULL;
}

static bool is_waiting(const struct view *view)
{
    return is_any(view) && selected_note(view)->waiting;
}

static bool is_kept(const struct view *view)
{
    return is_any(view) && !selected_note(view)->waiting;
}

static bool is_private(const struct view *view)
{
    return is_kept(view) && !selected_note(view)->shareable;
}

static bool is_shareable(const struct view *view)
{
    return is_kept(view) && selected_note(view)->shareable;
}

/* clang-format off */
static const struct action actions[] = {
    { 'k', NULL, "Keep", "Keep the note that Local suggests", keep, is_waiting },
    { 'd', NULL, "Drop", "Drop the note that Local suggests", erase, is_waiting },
    { K_ESCAPE, NULL, "Back", "Go back to the chat", view_close, NULL },
    { 'a', NULL, "Add", "Add a note", add, NULL },
    { 'e', NULL, "Edit", "Change its words", edit, is_any },
    { 's', NULL, "Make shareable", "Let Local pick it for the airlock", switch_sharing, is_private },
    { 's', NULL, "Make private", "Keep it for Local's answers only", switch_sharing, is_shareable },
    { 'r', NULL, "Remove", "Remove the note", remove_kept, is_kept },
    { 0 },
};
/* clang-format on */

/* Words after the command start a new note. */
void chat_notes(struct view *view)
{
    static const struct view_type type = { actions, about, .draw = draw, .take_key = take_key };
    struct chat *chat = (struct chat *)view;
    struct notebook book = { 0 };
    if (!reload(&book, view->app, ""))
        return;
    if (chat->argument[0] != '\0') {
        Pb__PutNote note = PB__PUT_NOTE__INIT;
        note.text = chat->argument;
        write_note(&book, view->app, "Add a note", note);
    }
    view_run(view->app, &book.view, &type);
    chat->waiting_notes = count_waiting(book.notes);
    arena_free(&book.arena);
}

void chat_count_waiting_notes(struct chat *chat)
{
    struct client *client = chat->view.app->client;
    struct error counted_next_time;
    client->starts_nothing = true;
    const Pb__StoredNotes *notes = stored_notes_fetch(client, &chat->arena, &counted_next_time);
    client->starts_nothing = false;
    if (notes != NULL)
        chat->waiting_notes = count_waiting(notes);
}
