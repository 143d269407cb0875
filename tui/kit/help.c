#include "tui/kit/help.h"

#include "tui/kit/dialog.h"

void help_draw_keys(struct view *view, int y, int width)
{
    struct arena *arena = &view->app->frame;
    const char *bar = "", *last = view->type->floats ? "" : BOLD "F1" DIM " Help";
    int room = width - 2 - text_width(slice_of(last));
    for (const struct action *action = view->type->actions; action->run != NULL; action++) {
        if (action->label == NULL || !action_offered(view, action))
            continue;
        const char *longer = arena_printf(arena, "%s" BOLD "%s" DIM " %s  ", bar,
                                          key_label(action->key, arena), action->label);
        bar = text_width(slice_of(longer)) < room ? longer : bar;
    }
    draw_ends(y, 1, width - 2, bar, last);
}

const char *help_line(const struct view *view, const struct action *action)
{
    struct arena *arena = &view->app->frame;
    return arena_printf(arena, "%-46s " DIM "%c%-11s" BOLD "%s", action->help,
                        action->command ? '/' : ' ', action->command ? action->command : "",
                        key_label(action->key, arena));
}

void help_menu(struct view *view)
{
    struct arena arena = { 0 };
    struct dialog menu = { .title = "Menu", .searchable = true };
    const struct action **actions = NULL;
    size_t count = 0;
    for (const struct action *action = view->type->actions; action->run != NULL; action++) {
        if (action_offered(view, action) && action->run != help_menu) {
            rows_add(&menu.choices, &arena, "%s", help_line(view, action));
            ARENA_PUSH(&arena, actions, count, action);
        }
    }
    int chosen = dialog_choose(view->app, menu);
    const struct action *action = chosen >= 0 && actions != NULL ? actions[chosen] : NULL;
    arena_free(&arena);
    if (action != NULL && action_offered(view, action))
        action->run(view);
}

void help_show(struct view *view)
{
    struct buf text = { 0 };
    buf_printf(&text, "%s\n", view->type->about ? view->type->about : "");
    for (const struct action *action = view->type->actions; action->run != NULL; action++)
        buf_printf(&text, "\n" PLAIN "%s", help_line(view, action));
    dialog_tell(view->app, "Help", buf_text(&text));
    buf_free(&text);
}
