/* The screen of the day's page, where one key asks Local about a line. */
#include <time.h>

#include "tui/kit/dialog.h"
#include "tui/kit/errand.h"
#include "tui/kit/phrases.h"
#include "tui/talk/chat.h"
#include "tui/talk/stored_watches.h"

enum { POLL_MS = 30, READING_COLUMNS = 110, POINTER_COLUMNS = 2 };
enum { SELECTED_ROWS = 8, UNSELECTED_ROWS = 2 };

/* What a line was chosen for. */
enum purpose { TO_ASK, TO_READ, TO_MEND };

struct day_screen {
    struct view view;
    struct today today;
    int selected, top, page;
    const struct today_line *chosen;
    enum purpose purpose;
};

/* One row of the page. */
struct day_row {
    const char *text;
    int line; /* that it belongs to, or -1 */
};

struct day_rows {
    struct day_row *items;
    size_t count;
};

static void add_rows(struct day_rows *all, struct rows rows, int line, struct arena *frame)
{
    for (size_t i = 0; i < rows.count; i++)
        ARENA_PUSH(frame, all->items, all->count, ((struct day_row){ rows.items[i], line }));
}

static void add_words(struct day_rows *all, const char *style, const char *words, int width,
                      struct arena *frame)
{
    struct rows rows = { 0 };
    rows_wrap(&rows, frame, NO_MARGIN, arena_printf(frame, "%s%s", style, words), width);
    add_rows(all, rows, -1, frame);
}

static void add_part(struct day_rows *all, const struct day_screen *screen, enum today_part part,
                     int width, struct arena *frame)
{
    const struct today *today = &screen->today;
    size_t before = all->count;
    for (int i = 0; i < (int)today->count; i++) {
        if (today->lines[i]->part != part)
            continue;
        if (all->count == before)
            add_words(all, BOLD, today_headings[part], width, frame);
        int most = UNSELECTED_ROWS;
        if (i == screen->selected)
            most = SELECTED_ROWS;
        add_rows(all, today_line_rows(today->lines[i], most, width, frame), i, frame);
    }
    const char *left_out = today_left_out(today, part, frame);
    if (left_out != NULL)
        add_words(all, DIM, left_out, width, frame);
    if (all->count > before)
        add_words(all, PLAIN, "", width, frame);
}

static struct day_rows page_rows(const struct day_screen *screen, int width, struct arena *frame)
{
    struct day_rows all = { 0 };
    const Pb__TodayPage *page = screen->today.page;
    if (page == NULL)
        return all;
    for (size_t i = 0; i < page->n_gaps; i++)
        add_words(&all, WARNING, text_inert_line(page->gaps[i], frame), width, frame);
    if (screen->today.count == 0)
        add_words(&all, PLAIN,
                  "No events in the next seven days, no new mail, and no news from a watch.", width,
                  frame);
    for (enum today_part part = 0; part < TODAY_PARTS; part++)
        add_part(&all, screen, part, width, frame);
    return all;
}

/* With the rows around it, which may be its heading, or what its part leaves out. */
static void scroll_to_selected(struct day_screen *screen, struct day_rows all, int height)
{
    for (int i = (int)all.count - 1; i >= 0; i--) {
        if (all.items[i].line != screen->selected)
            continue;
        screen->top = scroll_to_show(screen->top, i + 1, height);
        screen->top = scroll_to_show(screen->top, larger(0, i - 1), height);
    }
}

static void draw(struct view *view, struct area area)
{
    struct day_screen *screen = (struct day_screen *)view;
    struct arena *frame = &view->app->frame;
    struct area list = { 2, 0, area.height - 3, smaller(area.width, READING_COLUMNS) };
    draw_bar(0, ON_LOCAL, arena_printf(frame, "TODAY: %s", phrase_date(time(NULL), frame)),
             "Airlock");
    if (screen->today.page == NULL)
        app_wake_in(view->app, POLL_MS);
    struct day_rows all = page_rows(screen, list.width - POINTER_COLUMNS - 1, frame);
    scroll_to_selected(screen, all, list.height);
    screen->page = larger(1, list.height / UNSELECTED_ROWS);

    struct rows selected = { 0 };
    struct area selected_area = list;
    int in_sight = smaller(list.height, (int)all.count - screen->top);
    for (int y = 0; all.items != NULL && y < in_sight; y++) {
        struct day_row row = all.items[screen->top + y];
        if (row.line >= 0)
            screen->today.lines[row.line]->was_shown = true;
        if (row.line != screen->selected) {
            draw_item(list, y, row.text, false);
            continue;
        }
        if (selected.count == 0)
            selected_area = (struct area){ list.y + y, list.x, list.height - y, list.width };
        rows_add(&selected, frame, "%s", row.text);
    }
    draw_tall_item(selected_area, selected, true);
    const char *position = "";
    if (screen->today.count > 0)
        position = arena_printf(frame, "%d of %zu", screen->selected + 1, screen->today.count);
    draw_rule(area.height - 1, DIM, "", position);
}

static void update(struct view *view)
{
    struct day_screen *screen = (struct day_screen *)view;
    struct error err;
    if (screen->today.page != NULL || today_poll(&screen->today, &err))
        return;
    dialog_error(view->app, &err);
    view_close(view);
}

static bool take_key(struct view *view, const struct key *key)
{
    struct day_screen *screen = (struct day_screen *)view;
    int last = larger(0, (int)screen->today.count - 1);
    return key_moves(key->code, &screen->selected, last, screen->page);
}

static bool has_line(const struct view *view)
{
    return ((const struct day_screen *)view)->today.count > 0;
}

static bool has_answer(const struct view *view)
{
    const struct day_screen *screen = (const struct day_screen *)view;
    return has_line(view) && screen->today.lines[screen->selected]->conversation != NULL;
}

static bool is_account(const struct view *view)
{
    const struct day_screen *screen = (const struct day_screen *)view;
    return has_line(view) && screen->today.lines[screen->selected]->account != NULL;
}

static bool is_other_line(const struct view *view)
{
    return has_line(view) && !is_account(view);
}

static void ask(struct view *view)
{
    struct day_screen *screen = (struct day_screen *)view;
    screen->chosen = screen->today.lines[screen->selected];
    view_close(view);
}

static void read_answer(struct view *view)
{
    ((struct day_screen *)view)->purpose = TO_READ;
    ask(view);
}

static void mend(struct view *view)
{
    ((struct day_screen *)view)->purpose = TO_MEND;
    ask(view);
}

static const struct action actions[] = {
    { K_ENTER, NULL, "Ask Local", "Ask Local about this line", ask, is_other_line },
    { K_ENTER, NULL, "Fix it", "Open this account", mend, is_account },
    { K_ESCAPE, NULL, "Back", "Go back to the chat", view_close, NULL },
    { 'r', NULL, "Read", "Read the watch's whole answer", read_answer, has_answer },
    { 'a', NULL, "Ask Local", "Ask Local about this account", ask, is_account },
    { 0 },
};

static const char about[] =
    "The next seven days' events, the last three days' mail, and the watches that have news. "
    "Airlock writes this page itself, with no model. What stands right of the line was written by "
    "others.";

/* The question is our own words. What others wrote goes beside it, and never as the person's. */
static void follow_choice(struct chat *chat, const struct today_line *line, bool only_to_read)
{
    Pb__Ask wanted = PB__ASK__INIT;
    wanted.side = PB__SIDE__LOCAL;
    wanted.text = line->question;
    if (line->conversation != NULL) {
        chat_open(chat, line->conversation);
        wanted.conversation = line->conversation;
    } else {
        chat_new(chat, PB__SIDE__LOCAL);
        wanted.about = line->source;
    }
    if (only_to_read || chat_is_busy(chat))
        return;
    chat_take_from_prompt(chat, line->question);
    chat_follow(chat, REQUEST(ASK, ask, &wanted));
}

void chat_today(struct view *view)
{
    static const struct view_type type = { actions, about, .draw = draw, .take_key = take_key,
                                           .update = update };
    struct chat *chat = (struct chat *)view;
    struct app *app = view->app;
    struct day_screen screen = { 0 };
    struct error err;
    const Pb__StoredWatches *watches = stored_watches_fetch(app->client, &chat->arena, &err);
    if (watches == NULL || !today_begin(&screen.today, app->client, watches, &err)) {
        dialog_error(app, &err);
        today_free(&screen.today);
        return;
    }
    glance_leave(&chat->glance, app->client);
    view_run(app, &screen.view, &type);
    if (!today_mark_told(&screen.today, app->client, &err))
        app_notice(app, WARNING "%s", err.message);
    if (screen.purpose == TO_MEND) {
        const char *name = screen.chosen->account->name;
        errand_ask(app, MONITOR(ACCOUNT, account, TEXT(name)), &chat->arena);
        chat_read_settings(chat);
    } else if (screen.chosen != NULL) {
        follow_choice(chat, screen.chosen, screen.purpose == TO_READ);
    }
    today_free(&screen.today);
}
