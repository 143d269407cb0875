#include "tui/admin/setup/settings_view.h"

#include "tui/kit/dialog.h"
#include "tui/kit/person_keys.h"

static void show_health(struct app *app, unsigned parts)
{
    struct arena arena = { 0 };
    const char *text = health_words(app, parts, &arena);
    if (text != NULL)
        dialog_tell(app, "Health check", text);
    arena_free(&arena);
}

void health_view_open(struct app *app)
{
    show_health(app, HEALTH_ALL);
}

static const struct matter {
    const char *name, *help;
    settings_step *ask;
} matters[] = {
    { "The model", "The program that writes the answers", ask_model },
    { "Shared folders", "The folders that Local can read", ask_folders },
    { "Web search", "The service that Web searches with", ask_search },
    { "Your names and street", "You are warned before they go out", ask_household },
    { "Passphrase", "Asked for when you send a draft", ask_passphrase },
    { "Mail and calendars", "Accounts that are fetched for Local", ask_accounts },
    { "Other things never to send", "More words to be warned of", ask_never_send },
    { "Make a backup", "A copy of your chats and settings", ask_backup },
    { "Files withheld from Local", "Those that it is not shown", ask_withheld },
    { "Files that were not read", "Which they are, and why", ask_unread },
    { "Locked PDFs", "Their passwords, so that Local can read them", ask_locked },
    { "A second machine for Web", "Keeps Web away from this computer", ask_remote },
    { "All other settings", "Each one by its name", ask_other },
};
enum { FIRST_RUN_MATTERS = 6 };

struct settings_view {
    struct view view;
    bool first_run;
    settings_step *only; /* or NULL */
    int at;
};

static void draw(struct view *view, struct area area)
{
    const struct settings_view *self = (struct settings_view *)view;
    (void)area;
    if (!self->first_run) {
        draw_bar(0, ON_LOCAL, "SETTINGS", "Airlock");
        return;
    }
    const char *step =
        arena_printf(&view->app->frame, "Step %d of %d", self->at + 1, FIRST_RUN_MATTERS + 1);
    draw_bar(0, ON_LOCAL, "WELCOME TO AIRLOCK", step);
}

/* In set-up, Esc goes back to the one before. */
static void ask_one(struct view *view)
{
    struct settings_view *self = (struct settings_view *)view;
    struct arena arena = { 0 };
    if (self->only != NULL) {
        self->only(view->app, &arena);
        self->at = -1;
    } else if (!self->first_run) {
        struct dialog which = { .title = "Change what?", .selected = self->at };
        for (size_t i = 0; i < COUNT(matters); i++)
            rows_add(&which.choices, &arena, "%s", matters[i].name);
        self->at = dialog_choose(view->app, which);
        if (self->at >= 0)
            matters[self->at].ask(view->app, &arena);
    } else if (self->at < FIRST_RUN_MATTERS) {
        self->at += matters[self->at].ask(view->app, &arena) ? 1 : -1;
    } else {
        show_health(view->app, HEALTH_ALL & ~(unsigned)HEALTH_MODELS); /* those were just tried */
        self->at = -1;
    }
    view->closed = self->at < 0;
    arena_free(&arena);
}

static void ask_all(struct view *view)
{
    while (!view->closed && !view->app->quitting)
        ask_one(view);
}

/* Says what each matter on offer is for. */
static const char *about(const struct settings_view *self, struct arena *arena)
{
    if (self->only != NULL)
        return NULL;
    size_t count = self->first_run ? FIRST_RUN_MATTERS : COUNT(matters);
    struct buf text = { 0 };
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            buf_putc(&text, '\n');
        buf_printf(&text, BOLD "%s." PLAIN " %s.", matters[i].name, matters[i].help);
    }
    return arena_take(arena, &text);
}

static void run(struct app *app, struct settings_view self)
{
    static const struct action none[] = { { 0 } };
    struct arena arena = { 0 };
    struct view_type type = { none, about(&self, &arena), .draw = draw, .update = ask_all };
    view_run(app, &self.view, &type);
    arena_free(&arena);
}

void set_up_run(struct app *app)
{
    run(app, (struct settings_view){ .first_run = true });
}

void settings_view_open(struct app *app)
{
    run(app, (struct settings_view){ .first_run = false });
}

void settings_step_open(struct app *app, settings_step *step)
{
    run(app, (struct settings_view){ .only = step });
}
