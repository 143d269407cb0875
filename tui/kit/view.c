#include "tui/kit/view.h"

#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "tui/kit/dialog.h"
#include "tui/kit/help.h"
#include "tui/kit/terminal.h"

enum { NARROWEST = 40, LOWEST = 14, REST_MS = 15 };

void view_close(struct view *view)
{
    view->closed = true;
}

bool action_offered(const struct view *view, const struct action *action)
{
    return action->offered == NULL || action->offered(view);
}

void app_wake_in(struct app *app, int ms)
{
    int64_t then = clock_ms() + ms;
    if (then < app->wake_ms)
        app->wake_ms = then;
}

void app_notice(struct app *app, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    free(app->notice);
    if (vasprintf(&app->notice, format, args) < 0)
        out_of_memory();
    va_end(args);
}

struct app app_new(struct client *client)
{
    return (struct app){ .client = client, .stream.line = PB__RELAY__LINE__STREAM };
}

void app_close(struct app *app)
{
    arena_free(&app->frame);
    free(app->notice);
}

Pb__Reply *app_call(struct app *app, Pb__Request *request, struct arena *arena)
{
    struct error err;
    Pb__Reply *reply = client_call(app->client, request, arena, &err);
    if (reply == NULL)
        dialog_error(app, &err);
    return reply;
}

void app_ignore(struct app *app, struct listener *listener)
{
    for (struct listener **link = &app->listeners; *link != NULL; link = &(*link)->next) {
        if (*link == listener) {
            *link = listener->next;
            break;
        }
    }
    listener->tag = 0;
}

bool app_listen(struct app *app, struct listener *listener, Pb__Request *request, struct error *err)
{
    app_ignore(app, listener);
    if (!client_send(&app->stream, request, err))
        return false;
    listener->tag = request->tag;
    listener->next = app->listeners;
    app->listeners = listener;
    return true;
}

static void tell(struct app *app, struct listener *listener, const Pb__Reply *reply)
{
    if (reply_is_final(reply))
        app_ignore(app, listener);
    listener->hear(listener->context, reply);
}

static void lose_router(struct app *app)
{
    struct error err;
    error_set(&err, ERR_SERVICE, "Airlock's service stopped before it answered. Try again.", "");
    Pb__Failure failure = failure_from(&err);
    Pb__Reply reply = PB__REPLY__INIT;
    SET_BODY(reply, PB__REPLY__BODY_FAILURE, failure, &failure);
    while (app->listeners != NULL)
        tell(app, app->listeners, &reply);
}

void app_cancel(struct app *app, const struct listener *listener)
{
    struct error err;
    if (listener->tag != 0 && !client_cancel(&app->stream, listener->tag, &err))
        lose_router(app);
}

/* A request that the router could not read has no tag in its failure. It was the latest. */
static struct listener *listener_of(const struct app *app, const Pb__Reply *reply)
{
    for (struct listener *listener = app->listeners; listener != NULL; listener = listener->next)
        if (reply->tag == 0 || reply->tag == listener->tag)
            return listener;
    return NULL;
}

static void take_replies(struct app *app)
{
    struct arena arena = { 0 };
    struct replies replies;
    struct error err;
    bool fetched = client_fetch(&app->stream, &replies, &arena, &err);
    for (size_t i = 0; i < replies.count; i++) {
        struct listener *listener = listener_of(app, replies.items[i]);
        if (listener != NULL)
            tell(app, listener, replies.items[i]);
    }
    if (!fetched)
        lose_router(app);
    arena_free(&arena);
}

static void draw_from(struct view *view, struct area area)
{
    struct view *first = view;
    while (first->type->floats && first->below != NULL)
        first = first->below;
    first->type->draw(first, area);
    if (view != first)
        view->type->draw(view, area);
}

void app_draw(struct app *app)
{
    arena_free(&app->frame);
    app->wake_ms = INT64_MAX;
    struct area area = draw_begin();
    app->too_small = area.width < NARROWEST || area.height < LOWEST;
    if (app->too_small) {
        draw_text(0, 0, area.width, "Make this window larger.");
    } else {
        area.height -= help_foot_height(app, area.width);
        draw_from(app->top, area);
        help_draw_foot(app, area.height, area.width);
    }
    draw_finish();
}

static bool asks_for_help(const struct view_type *type, const struct key *key)
{
    if (key->code == '?')
        return !type->floats;
    return key->code == K_F1 && type->about != NULL;
}

static void dispatch(struct view *view, const struct key *key)
{
    const struct view_type *type = view->type;
    free(view->app->notice);
    view->app->notice = NULL;
    if (type->take_key != NULL && type->take_key(view, key))
        return;
    for (const struct action *action = type->actions; action->run != NULL; action++) {
        if (action->key == key->code && action_offered(view, action)) {
            action->run(view);
            return;
        }
    }
    if (key->code == CONTROL('Z'))
        terminal_suspend();
    else if (key->code == CONTROL('Q'))
        view->app->quitting = true;
    else if (key->code == CONTROL('C'))
        view_close(view);
    else if (key->code == CONTROL('P') && !type->floats)
        help_menu(view);
    else if (asks_for_help(type, key))
        help_show(view);
}

static bool is_open(const struct view *view)
{
    return !view->closed && !view->app->quitting;
}

static bool take_keys(struct view *view)
{
    struct key key;
    bool any = false;
    while (is_open(view) && key_read(&key, 0)) {
        if (view->app->too_small)
            view->app->quitting = key.code == CONTROL('Q') || key.code == CONTROL('C');
        else
            dispatch(view, &key);
        any = true;
        if (view->type->update != NULL && !key.more_follows)
            break;
    }
    return any;
}

static void wait_for_news(struct app *app)
{
    enum { KEYS, SIGNALS, ROUTER };
    struct pollfd news[] = { [KEYS] = { .fd = STDIN_FILENO, .events = POLLIN },
                             [SIGNALS] = { .fd = terminal_signal_fd(), .events = POLLIN },
                             [ROUTER] = { .fd = client_bell(&app->stream), .events = POLLIN } };
    /* A fast stream gets a picture for many pieces, and a key gets one at once. */
    if (app->listeners == NULL || poll(news, ROUTER, REST_MS) == 0)
        poll(news, COUNT(news), clock_until(app->wake_ms));
    bool terminal_gone = (news[KEYS].revents & (POLLHUP | POLLERR | POLLNVAL)) != 0;
    if (!terminal_take_signals() || terminal_gone)
        app->quitting = true;
    take_replies(app);
}

void view_run(struct app *app, struct view *view, const struct view_type *type)
{
    *view = (struct view){ .type = type, .app = app, .below = app->top };
    app->top = view;
    while (is_open(view)) {
        if (type->update != NULL)
            type->update(view);
        if (!is_open(view))
            break;
        app_draw(app);
        if (!take_keys(view))
            wait_for_news(app);
    }
    app->top = view->below;
}
