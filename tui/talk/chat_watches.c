/* The screen of watches, where one key ends one. */
#include <string.h>

#include "base/clock.h"
#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/talk/chat.h"
#include "tui/talk/inert_rows.h"
#include "tui/talk/stored_watches.h"

enum { READING_COLUMNS = 110, POINTER_COLUMNS = 2, GUTTER_COLUMNS = 2, TEXT_ROWS = 3 };
enum { RELOAD_MS = 1000 };

struct watch_screen {
    struct view view;
    struct chat *chat;
    struct arena arena; /* holds `watches`, and is emptied when they are fetched again */
    Pb__StoredWatch **watches;
    size_t count;
    int selected, top;
    int64_t reload_ms;
};

static const Pb__StoredWatch *selected_watch(const struct view *view)
{
    const struct watch_screen *screen = (const struct watch_screen *)view;
    if (screen->count == 0)
        return NULL;
    return screen->watches[screen->selected];
}

/* The pointer stays on its watch, so that the key never ends another. */
static bool reload(struct watch_screen *screen, struct client *client, struct error *err)
{
    struct arena fresh = { 0 };
    screen->reload_ms = clock_ms() + RELOAD_MS;
    const Pb__StoredWatches *all = stored_watches_fetch(client, &fresh, err);
    if (all == NULL) {
        arena_free(&fresh);
        return false;
    }
    const Pb__StoredWatch *was_selected = selected_watch(&screen->view);
    screen->watches = all->items;
    screen->count = 0;
    screen->selected = 0;
    for (size_t i = 0; i < all->n_items; i++) {
        Pb__StoredWatch *watch = all->items[i];
        if (was_selected != NULL && strcmp(watch->id, was_selected->id) == 0)
            screen->selected = (int)screen->count;
        else if (watch->state == PB__STORED_WATCH__STATE__REMOVED)
            continue;
        screen->watches[screen->count] = watch;
        screen->count++;
    }
    arena_free(&screen->arena);
    screen->arena = fresh;
    return true;
}

static void update(struct view *view)
{
    struct watch_screen *screen = (struct watch_screen *)view;
    struct client *client = view->app->client;
    struct error err;
    if (clock_ms() < screen->reload_ms)
        return;
    client->starts_nothing = true;
    if (!reload(screen, client, &err))
        app_notice(view->app, WARNING "%s", err.message);
    client->starts_nothing = false;
}

static struct rows watch_rows(const Pb__StoredWatch *watch, int width, struct arena *frame)
{
    struct rows text = verbatim_rows(slice_of(escape_line(watch->text, frame)), true,
                                     width - GUTTER_COLUMNS - 1, frame);
    struct rows rows = { 0 };
    for (size_t i = 0; i < TEXT_ROWS && i < text.count; i++) {
        const char *cut = "";
        if (i + 1 == TEXT_ROWS && text.count > TEXT_ROWS)
            cut = "…";
        rows_add(&rows, frame, GUTTER "%s%s", text.items[i], cut);
    }
    const char *style = DIM;
    if (stored_watch_failure(watch) != NULL)
        style = TROUBLE;
    rows_wrap(&rows, frame, NO_MARGIN, stored_watch_plan(watch, frame), width);
    rows_wrap(&rows, frame, NO_MARGIN,
              arena_printf(frame, "%s%s", style, stored_watch_last_run(watch, frame)), width);
    return rows;
}

/* A blank row stands between watches. */
static void draw_list(struct watch_screen *screen, struct area list, struct arena *frame)
{
    int width = list.width - POINTER_COLUMNS - 1;
    int highest = screen->selected; /* the topmost that can be in sight together with it */
    int used = (int)watch_rows(screen->watches[highest], width, frame).count;
    while (highest > 0) {
        used += (int)watch_rows(screen->watches[highest - 1], width, frame).count + 1;
        if (used > list.height)
            break;
        highest--;
    }
    screen->top = smaller(larger(screen->top, highest), screen->selected);
    for (int at = screen->top; at < (int)screen->count && list.height > 0; at++) {
        struct rows rows = watch_rows(screen->watches[at], width, frame);
        draw_tall_item(list, rows, at == screen->selected);
        list.y += (int)rows.count + 1;
        list.height -= (int)rows.count + 1;
    }
}

static const char about[] =
    "A watch asks the web the same words each day or week, and brings the answer to Local. /today "
    "tells you when the answer changes.\n\n"
    "To make one, press Ctrl-O in a local chat, and then " BOLD "w" PLAIN " in the airlock.";

static void draw(struct view *view, struct area area)
{
    struct watch_screen *screen = (struct watch_screen *)view;
    struct arena *frame = &view->app->frame;
    draw_bar(0, WARNING, "WATCHES: asked on a clock", "Airlock");
    struct area list = { 2, 0, area.height - 3, smaller(area.width, READING_COLUMNS) };
    const char *position = "";
    if (screen->count > 0) {
        draw_list(screen, list, frame);
        position = arena_printf(frame, "%d of %zu", screen->selected + 1, screen->count);
    } else {
        struct rows rows = { 0 };
        rows_wrap(&rows, frame, (struct margin){ " ", " " },
                  arena_printf(frame, BOLD "There are no watches.\n\n" PLAIN "%s", about),
                  list.width - 1);
        draw_rows(list, rows, 0);
    }
    draw_rule(area.height - 1, DIM, "", position);
    if (view == view->app->top)
        app_wake_in(view->app, clock_until(screen->reload_ms));
}

static bool take_key(struct view *view, const struct key *key)
{
    struct watch_screen *screen = (struct watch_screen *)view;
    if (key_moves(key->code, &screen->selected, larger(0, (int)screen->count - 1), 3))
        return true;
    /* Here a letter ends a watch, which text that was pasted by a slip must not do. */
    return key->in_burst && key_is_text(key->code);
}

static void end_watch(struct view *view)
{
    struct watch_screen *screen = (struct watch_screen *)view;
    Pb__Request *request = REQUEST(END_WATCH, end_watch, ID(selected_watch(view)->id));
    if (app_call(view->app, request, &screen->arena) != NULL)
        app_notice(view->app, "Ended. It sends nothing more.");
    screen->reload_ms = 0;
}

static void read_answer(struct view *view)
{
    chat_open(((struct watch_screen *)view)->chat, selected_watch(view)->answered->conversation);
    view_close(view);
}

static void tell_needs(struct view *view)
{
    dialog_tell(view->app, "What a watch needs", watch_needs);
}

static bool is_active(const struct view *view)
{
    const Pb__StoredWatch *watch = selected_watch(view);
    return watch != NULL && watch->state == PB__STORED_WATCH__STATE__ACTIVE;
}

static bool has_answer(const struct view *view)
{
    return selected_watch(view) != NULL && selected_watch(view)->answered != NULL;
}

static const struct action actions[] = {
    { 'x', NULL, "End", "End this watch", end_watch, is_active },
    { K_ENTER, NULL, "Read", "Read its latest answer", read_answer, has_answer },
    { K_ESCAPE, NULL, "Back", "Go back to the chat", view_close, NULL },
    { 'n', NULL, "What it needs", "See what a watch needs in order to run", tell_needs, NULL },
    { 0 },
};

void chat_watches(struct view *view)
{
    static const struct view_type type = { actions, about, .draw = draw, .take_key = take_key,
                                           .update = update };
    struct watch_screen screen = { .chat = (struct chat *)view };
    struct error err;
    if (reload(&screen, view->app->client, &err))
        view_run(view->app, &screen.view, &type);
    else
        dialog_error(view->app, &err);
    arena_free(&screen.arena);
}

bool chat_add_watch(struct chat *chat, Pb__StandingApproval *signed_watch)
{
    struct app *app = chat->view.app;
    if (app_call(app, REQUEST(ADD_WATCH, add_watch, signed_watch), &chat->arena) == NULL)
        return false;
    dialog_tell(
        app, "The watch has begun",
        arena_printf(&chat->arena, "/today tells you when its answer changes.\n\n%s", watch_needs));
    chat_watches(&chat->view);
    return true;
}
