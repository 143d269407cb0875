#include "tui/talk/forgotten.h"

#include "base/clock.h"

enum { ASK_EVERY_MS = 3000 };

bool time_to_ask_again(struct app *app, int64_t *next_ms)
{
    bool is_first = *next_ms == 0; /* what is shown has only just been fetched */
    bool is_time = !is_first && clock_ms() >= *next_ms;
    if (is_first || is_time)
        *next_ms = clock_ms() + ASK_EVERY_MS;
    app_wake_in(app, clock_until(*next_ms));
    return is_time;
}

bool is_forgotten(struct client *client, const char *id)
{
    Pb__Show show = PB__SHOW__INIT;
    show.conversation = id;
    show.before = 1; /* so, none of its messages */
    struct arena arena = { 0 };
    struct error err;
    client->starts_nothing = true;
    bool found = client_call(client, REQUEST(SHOW, show, &show), &arena, &err) != NULL;
    client->starts_nothing = false;
    arena_free(&arena);
    return !found && err.code == ERR_NOT_FOUND;
}

void chat_check_forgotten(struct chat *chat)
{
    struct app *app = chat->view.app;
    if (chat_id(chat)[0] == '\0')
        return;
    if (time_to_ask_again(app, &chat->next_check_ms))
        chat->forgotten = is_forgotten(app->client, chat_id(chat));
    if (!chat->forgotten)
        return;
    for (struct view *view = app->top; view != &chat->view; view = view->below)
        view_close(view);
    app_wake_in(app, 0);
}
