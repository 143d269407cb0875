#include "tui/kit/help.h"

#include "tui/kit/dialog.h"

enum { NOTICE_ROWS = 3 };

/* As many of the view's keys as fit in `room`. Sets `*all` if none was left out. */
static const char *key_bar(const struct view *view, int room, bool with_menu, bool *all)
{
    struct arena *arena = &view->app->frame;
    const char *bar = "";
    *all = true;
    for (const struct action *action = view->type->actions; action->run != NULL; action++) {
        if (action->label == NULL || !action_offered(view, action))
            continue;
        if (action->run == help_menu && !with_menu)
            continue;
        const char *longer = arena_printf(arena, "%s" BOLD "%s" DIM " %s  ", bar,
                                          key_label(action->key, arena), action->label);
        if (text_width(slice_of(longer)) <= room)
            bar = longer;
        else
            *all = false;
    }
    return bar;
}

static void draw_keys(const struct view *view, int y, int width)
{
    const char *last = view->type->floats ? "" : BOLD "F1" DIM " Help";
    bool all;
    const char *bar = key_bar(view, width - 3 - text_width(slice_of(last)), true, &all);
    if (!all && width < NARROW_COLUMNS && !view->type->floats) { /* the menu has the rest */
        last = BOLD "Ctrl-P" DIM " Menu";
        bar = key_bar(view, width - 2 - text_width(slice_of(last)), false, &all);
    }
    draw_text(y, 1, width - 2, bar);
    int last_width = text_width(slice_of(last));
    draw_text(y, width - 1 - last_width, last_width, last);
}

static struct rows notice_rows(struct app *app, int width)
{
    struct rows rows = { 0 };
    rows_wrap(&rows, &app->frame, NO_MARGIN, app->notice, width - 2);
    return rows;
}

int help_foot_height(struct app *app, int width)
{
    if (app->notice == NULL)
        return 1;
    return smaller((int)notice_rows(app, width).count, NOTICE_ROWS);
}

void help_draw_foot(struct app *app, int y, int width)
{
    if (app->notice == NULL)
        draw_keys(app->top, y, width);
    else
        draw_rows((struct area){ y, 1, NOTICE_ROWS, width - 2 }, notice_rows(app, width), 0);
}

const char *help_line(const struct view *view, const struct action *action)
{
    struct arena *arena = &view->app->frame;
    const char *command = "";
    if (action->command != NULL)
        command = arena_printf(arena, "/%s", action->command);
    return arena_printf(arena, "%-46s " DIM "%-12s" BOLD "%s", action->help, command,
                        key_label(action->key, arena));
}

static const struct action help_action = { K_F1, NULL, NULL, "Show the help", help_show, NULL };

void help_menu(struct view *view)
{
    struct arena arena = { 0 };
    const struct action **actions = NULL;
    size_t count = 0;
    bool has_help = false;
    for (const struct action *action = view->type->actions; action->run != NULL; action++) {
        if (action->run == help_show)
            has_help = true;
        if (action_offered(view, action) && action->run != help_menu)
            ARENA_PUSH(&arena, actions, count, action);
    }
    if (!has_help) /* a phone has no F1 */
        ARENA_PUSH(&arena, actions, count, &help_action);

    struct dialog menu = { .title = "Menu", .searchable = true };
    for (size_t i = 0; i < count; i++)
        rows_add(&menu.choices, &arena, "%s", help_line(view, actions[i]));
    int chosen = dialog_choose(view->app, menu);
    const struct action *action = NULL;
    if (chosen >= 0 && (size_t)chosen < count)
        action = actions[chosen];
    arena_free(&arena);
    if (action != NULL && action_offered(view, action))
        action->run(view);
}

/* Of the actions that share a key, the one on offer is listed, or else the last. */
static bool gives_way(const struct view *view, const struct action *action)
{
    if (action->key == 0 || action_offered(view, action))
        return false;
    for (const struct action *other = view->type->actions; other->run != NULL; other++)
        if (other->key == action->key && (other > action || action_offered(view, other)))
            return true;
    return false;
}

/* A screen that has no keys of its own is made of boxes, so its help is theirs too. */
static const char *about(const struct view *view, struct arena *arena)
{
    const struct view *screen = view;
    while (screen->type->floats && screen->below != NULL)
        screen = screen->below;
    bool has_keys = screen->type->actions[0].run != NULL;
    if (screen == view || has_keys || screen->type->about == NULL)
        return view->type->about;
    return arena_printf(arena, "%s\n\n%s", screen->type->about, view->type->about);
}

void help_show(struct view *view)
{
    struct arena arena = { 0 };
    struct dialog help = { "Help", .text = about(view, &arena), .is_help = true };
    for (const struct action *action = view->type->actions; action->run != NULL; action++)
        if (!gives_way(view, action))
            rows_add(&help.table, &arena, "%s", help_line(view, action));
    dialog_choose(view->app, help);
    arena_free(&arena);
}
