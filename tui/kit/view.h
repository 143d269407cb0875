/* Views and the loop that runs them. A key finds an action in the top view's table, and the action
 * changes the view. The key bar, the menu and the help are all made from that table.
 *
 * A screen is a struct that starts with a `struct view`. view_run() returns when it closes, so a
 * screen lives on its caller's stack, and a series of questions reads as a series of calls. */
#ifndef TUI_KIT_VIEW_H
#define TUI_KIT_VIEW_H

#include "tui/kit/client.h"
#include "tui/kit/draw.h"
#include "tui/kit/keys.h"

struct view;

struct action {
    int key;             /* or 0 */
    const char *command; /* typed after a slash; or NULL */
    const char *label;   /* for the key bar; NULL keeps it off */
    const char *help;
    void (*run)(struct view *view);
    bool (*offered)(const struct view *view); /* NULL for always */
};

struct view_type {
    const struct action *actions; /* ends with { 0 } */
    const char *about;            /* the start of its help; NULL if it has none */
    bool floats;                  /* over the view below, with no menu */
    /* `area` is the screen without the key bar at its foot. */
    void (*draw)(struct view *view, struct area area);
    /* Optional. Sees each key first, and is true if it used it. */
    bool (*take_key)(struct view *view, const struct key *key);
    /* Optional. Runs before each picture while this is the top view, and may open others. */
    void (*update)(struct view *view);
};

struct view {
    const struct view_type *type;
    struct app *app;
    struct view *below;
    bool closed;
};

/* Hears the replies to one request. A lost router gives a failure. It must not open a view. */
struct listener {
    event_handler *hear;
    void *context;
    uint64_t tag; /* 0 when it is not listening */
    struct listener *next;
};

struct app {
    struct client *client; /* for client_call() */
    struct client stream;  /* for listeners */
    struct listener *listeners;
    struct view *top;
    struct arena frame; /* emptied before each picture, so also by any view that opens */
    char *notice;       /* stands in for the key bar until the next key */
    int64_t wake_ms;
    bool too_small; /* the last picture showed no view, so keys do not reach one */
    bool quitting;  /* every view then closes */
};

struct app app_new(struct client *client);
void view_run(struct app *app, struct view *view, const struct view_type *type);
/* An action for tables. */
void view_close(struct view *view);
bool action_offered(const struct view *view, const struct action *action);

/* Asks for another picture by then. With nothing asked, the program sleeps until something comes.
 */
void app_wake_in(struct app *app, int ms);
PRINTF_LIKE(2, 3) void app_notice(struct app *app, const char *format, ...);
/* Draws now, for work that keeps the loop waiting. */
void app_draw(struct app *app);
void app_close(struct app *app);

/* client_call(), with a failure shown to the person. */
Pb__Reply *app_call(struct app *app, Pb__Request *request, struct arena *arena);
/* Sends a request whose replies take time. They are heard while any view runs. */
MUST_CHECK bool app_listen(struct app *app, struct listener *listener, Pb__Request *request,
                           struct error *err);
/* The request goes on, unheard. */
void app_ignore(struct app *app, struct listener *listener);
/* The listener then hears the final reply. */
void app_cancel(struct app *app, const struct listener *listener);

#endif
