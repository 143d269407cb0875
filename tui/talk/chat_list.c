/* The list of conversations. Those that a draft started stand under the one that asked. */
#include <string.h>

#include "base/clock.h"
#include "tui/kit/dialog.h"
#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"
#include "tui/talk/chat.h"
#include "tui/talk/forget.h"
#include "tui/talk/forgotten.h"

enum { PAGE_CONVERSATIONS = 100, SEARCH_PAUSE_MS = 150, HEADING_ROWS = 3, DAY_COLUMNS = 6 };

struct list {
    struct view view;
    struct chat *chat;
    struct editor search;
    int64_t search_at_ms;  /* 0 when the items are those that it finds */
    int64_t next_check_ms; /* for chats that were forgotten elsewhere */
    struct arena arena;
    Pb__Conversation **items;
    size_t count;
    Pb__List next; /* the page after those that we hold */
    bool more;
    int selected, top, page;
};

static bool rename_conversation(struct chat *chat, const Pb__Conversation *conversation,
                                const char *title)
{
    struct dialog question = { "Rename",
                               "A new title for this chat:", .answer = conversation->title };
    Pb__Rename rename = PB__RENAME__INIT;
    rename.conversation = arena_strdup(&chat->arena, conversation->id);
    rename.title = title;
    if (title[0] == '\0')
        rename.title = dialog_ask(chat->view.app, question, &chat->arena);
    if (rename.title == NULL)
        return false;
    if (app_call(chat->view.app, REQUEST(RENAME, rename, &rename), &chat->arena) == NULL)
        return false;
    if (strcmp(rename.conversation, chat_id(chat)) == 0)
        chat->transcript.conversation->title = arena_strdup(&chat->transcript.arena, rename.title);
    return true;
}

static bool forget_conversation(struct chat *chat, const Pb__Conversation *conversation)
{
    struct app *app = chat->view.app;
    struct error err;
    const char *id = arena_strdup(&chat->arena, conversation->id);
    struct dialog question = { "Forget this chat?",
                               arena_printf(&chat->arena, BOLD "%s\n\n" PLAIN "%s",
                                            inert_title(conversation, &chat->arena),
                                            forget_warning),
                               TROUBLE, .choices = CHOICES("Keep it", "Forget it for good") };
    if (dialog_choose(app, question) != 1)
        return false;
    if (strcmp(id, chat_id(chat)) == 0)
        chat_new(chat, PB__SIDE__LOCAL);
    const char *kept = forget(app->client, id, &chat->arena, &err);
    if (kept != NULL)
        dialog_tell(app, "Forgotten", kept);
    else
        dialog_error(app, &err);
    chat_count_waiting_notes(chat);
    return true;
}

void chat_rename(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    rename_conversation(chat, chat->transcript.conversation, chat->argument);
}

void chat_forget(struct view *view)
{
    forget_conversation((struct chat *)view, ((struct chat *)view)->transcript.conversation);
}

/* A topic stands where its newest conversation would, with the one that asked at its head. */
static void add_item(struct list *list, Pb__Conversation *item)
{
    size_t at = 0;
    while (at < list->count && strcmp(list->items[at]->topic, item->topic) != 0)
        at++;
    while (conversation_is_linked(item) && at < list->count &&
           strcmp(list->items[at]->topic, item->topic) == 0)
        at++;
    ARENA_PUSH(&list->arena, list->items, list->count, item);
    for (size_t i = list->count - 1; i > at; i--)
        list->items[i] = list->items[i - 1];
    list->items[at] = item;
}

static bool is_listed(const struct list *list, const char *id)
{
    for (size_t i = 0; id[0] != '\0' && i < list->count; i++)
        if (strcmp(list->items[i]->id, id) == 0)
            return true;
    return false;
}

static void fetch_page(struct list *list)
{
    Pb__Reply *reply = app_call(list->view.app, REQUEST(LIST, list, &list->next), &list->arena);
    list->more = reply != NULL && reply->conversations->more;
    for (size_t i = 0; reply != NULL && i < reply->conversations->n_items; i++) {
        Pb__Conversation *item = reply->conversations->items[i];
        list->next.before_updated = item->updated;
        list->next.before_id = item->id;
        if (!is_listed(list, item->moved_into)) /* else it is all in that newer one */
            add_item(list, item);
    }
}

static void reload(struct list *list)
{
    arena_free(&list->arena);
    list->items = NULL;
    list->count = 0;
    list->next = (Pb__List)PB__LIST__INIT;
    list->next.search = arena_text(&list->arena, slice_trim(buf_slice(&list->search.text)));
    list->next.limit = PAGE_CONVERSATIONS;
    list->search_at_ms = 0;
    fetch_page(list);
    list->selected = larger(0, smaller(list->selected, (int)list->count - 1));
}

static void update(struct view *view)
{
    struct list *list = (struct list *)view;
    if (list->search_at_ms != 0 && clock_ms() >= list->search_at_ms)
        reload(list);
    while (list->more && list->selected + 2 * list->page >= (int)list->count)
        fetch_page(list);
}

static const char *item_row(const struct list *list, int index, int width, struct arena *frame)
{
    const Pb__Conversation *item = list->items[index];
    bool is_under = index > 0 && strcmp(list->items[index - 1]->topic, item->topic) == 0;
    const char *title = arena_printf(frame, "%s%s%s", is_under ? DIM "╰ " PLAIN : "",
                                     inert_title(item, frame), item->busy ? CODE " (at work)" : "");
    const char *side = item->side == PB__SIDE__WEB ? "Web" : "Local";
    const char *when = phrase_time(item->updated / 1000, frame);
    if (width < NARROW_COLUMNS)
        when = arena_printf(frame, "%.*s", DAY_COLUMNS, when);
    int title_width = width - 11 - text_width(slice_of(when));
    return arena_printf(frame, "%s%-6s " PLAIN "%s " DIM "%s", side_style(item->side), side,
                        text_fit(title, title_width, frame), when);
}

static bool shows_forgotten(const struct list *list, int end)
{
    for (int at = list->top; at < end; at++)
        if (is_forgotten(list->view.app->client, list->items[at]->id))
            return true;
    return false;
}

static void draw(struct view *view, struct area area)
{
    struct list *list = (struct list *)view;
    struct arena *frame = &view->app->frame;
    struct area rows = { HEADING_ROWS, 0, area.height - HEADING_ROWS, area.width };
    list->page = rows.height;
    list->top = scroll_to_show(list->top, list->selected, rows.height);
    int end = smaller(list->top + rows.height, (int)list->count);

    draw_bar(0, BOLD, "YOUR CHATS", "Airlock");
    draw_text(1, 1, area.width, BOLD "Find:");
    editor_draw(&list->search, (struct area){ 1, 7, 1, area.width - 8 });
    draw_rule(2, DIM, "", end < (int)list->count ? "↓ more" : "");
    for (int at = list->top; at < end; at++)
        draw_item(rows, at - list->top, item_row(list, at, area.width, frame),
                  at == list->selected);
    if (list->count == 0 && list->search.text.len > 0)
        draw_text(rows.y + 1, 2, area.width, DIM "No chat holds that.");
    else if (list->count == 0)
        draw_text(rows.y + 1, 2, area.width, DIM "There are no chats yet.");

    if (view != view->app->top) /* only then does update() run */
        return;
    if (time_to_ask_again(view->app, &list->next_check_ms) && shows_forgotten(list, end))
        list->search_at_ms = clock_ms();
    if (list->search_at_ms != 0)
        app_wake_in(view->app, clock_until(list->search_at_ms));
}

static bool take_key(struct view *view, const struct key *key)
{
    struct list *list = (struct list *)view;
    bool is_for_list = key->code == K_DELETE || key->code == K_HOME || key->code == K_END;
    bool typed = !is_for_list && editor_key(&list->search, key);
    if (list->search.changed) {
        list->search_at_ms = clock_ms() + SEARCH_PAUSE_MS;
        list->selected = 0;
        list->search.changed = false;
    } else if (!typed && list->search_at_ms != 0) {
        reload(list);
    }
    return typed || key_moves(key->code, &list->selected, (int)list->count - 1, list->page);
}

static bool has_items(const struct view *view)
{
    return ((const struct list *)view)->count > 0;
}

static void open_item(struct view *view)
{
    struct list *list = (struct list *)view;
    chat_open(list->chat, list->items[list->selected]->id);
    view_close(view);
}

static void rename_item(struct view *view)
{
    struct list *list = (struct list *)view;
    if (rename_conversation(list->chat, list->items[list->selected], ""))
        reload(list);
}

static void forget_item(struct view *view)
{
    struct list *list = (struct list *)view;
    if (forget_conversation(list->chat, list->items[list->selected]))
        reload(list);
}

static const struct action actions[] = {
    { K_ENTER, NULL, "Open", "Open the chat", open_item, has_items },
    { K_DELETE, NULL, "Forget", "Forget the chat", forget_item, has_items },
    { CONTROL('R'), NULL, "Rename", "Give it another title", rename_item, has_items },
    { K_ESCAPE, NULL, "Back", "Go back", view_close, NULL },
    { 0 },
};

void chat_list(struct view *view)
{
    static const struct view_type type = { actions,
                                           "Type to search the titles and all that was said.",
                                           .draw = draw, .take_key = take_key, .update = update };
    struct list list = { .chat = (struct chat *)view, .search.one_line = true, .search_at_ms = 1 };
    editor_set(&list.search, list.chat->argument);
    list.search.changed = false;
    view_run(view->app, &list.view, &type);
    editor_free(&list.search);
    arena_free(&list.arena);
}
