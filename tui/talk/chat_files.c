/* Pointing to a file, and saving to the outbox. */
#include <string.h>

#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/talk/chat.h"
#include "tui/talk/outbox.h"

/* "budget.xlsx   /home/ann/Documents/money" */
static const char *file_row(const char *untrusted_path, struct arena *arena)
{
    const char *name = basename(untrusted_path);
    struct slice folder = { untrusted_path, (size_t)(name - untrusted_path) };
    return arena_printf(arena, "%s  " DIM "%s", text_inert_line(name, arena),
                        text_inert_line(arena_text(arena, folder), arena));
}

/* "money/budget.xlsx", which the assistant finds; or all of the path if another ends so too. */
static const char *short_path(const Pb__FileHits *files, size_t chosen)
{
    const char *path = files->hits[chosen]->path;
    const char *tail = path + strlen(path);
    int slashes = 0;
    while (tail > path && slashes < 2) {
        tail--;
        if (*tail == '/')
            slashes++;
    }
    for (size_t i = 0; i < files->n_hits; i++)
        if (i != chosen && slice_ends(slice_of(files->hits[i]->path), tail))
            return path;
    return tail > path ? tail + 1 : path;
}

void chat_pick_file(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    struct error err;
    struct dialog which = { .title = "Your files: type to search",
                            .searchable = true,
                            .answer = chat->argument };
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(FILE_LIST, file_list, EMPTY), &chat->arena, &err);
    if (answer == NULL) {
        dialog_error(view->app, &err);
        editor_insert(&chat->prompt, "@");
        return;
    }
    const Pb__FileHits *files = answer->files;
    for (size_t i = 0; i < files->n_hits; i++)
        rows_add(&which.choices, &chat->arena, "%s", file_row(files->hits[i]->path, &chat->arena));
    int chosen = -1;
    if (files->n_hits == 0)
        app_notice(view->app, "No files are shared. Choose a folder in /settings.");
    else
        chosen = dialog_choose(view->app, which);
    if (chosen < 0) {
        editor_insert(&chat->prompt, "@");
        return;
    }
    const char *path = escape_line(short_path(files, (size_t)chosen), &chat->arena);
    editor_insert(&chat->prompt, arena_printf(&chat->arena, "\"%s\" ", path));
}

static void tell_saved(struct chat *chat, const struct saved *saved)
{
    struct arena *arena = &chat->arena;
    struct buf text = { 0 };
    buf_puts(&text, escape_line(saved->path, arena));
    const Pb__Grounds *grounds = saved->answer != NULL ? saved->answer->grounds : NULL;
    if (grounds != NULL && grounds->n_unsupported > 0)
        buf_puts(&text,
                 WARNING "\n\nIt has figures that were not found. Its last line lists them.");
    if (grounds != NULL && grounds->n_gaps > 0)
        buf_puts(&text, DIM "\n\nThe notes under the answer, of what was not searched or checked, "
                            "are not in the file.");
    if (saved->warning != NULL)
        buf_printf(&text, WARNING "\n\n%s", saved->warning);
    dialog_tell(chat->view.app, "Saved", arena_take(arena, &text));
}

static void tell_not_saved(struct app *app, const struct error *err)
{
    if (err->code == ERR_CANCELLED)
        app_notice(app, "%s", err->message);
    else
        dialog_error(app, err);
}

void chat_save(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    struct string_list files = outbox_offers(chat_id(chat), &chat->arena);
    struct dialog which = { .title = "Save" };
    rows_add(&which.choices, &chat->arena, "The last answer");
    for (size_t i = 0; i < files.count; i++)
        rows_add(&which.choices, &chat->arena, "The file %s",
                 text_inert_line(files.items[i], &chat->arena));
    int chosen = files.count > 0 ? dialog_choose(view->app, which) : 0;
    struct saved saved = { .asker.app = view->app };
    struct error err;
    if (chosen < 0)
        return;
    const char *file = chosen > 0 ? files.items[chosen - 1] : NULL;
    if (outbox_save(view->app->client, chat_id(chat), file, &saved, &chat->arena, &err))
        tell_saved(chat, &saved);
    else
        tell_not_saved(view->app, &err);
}

void chat_export(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    struct dialog which = { "Save the whole chat",
                            .choices = CHOICES("As text to read (Markdown)",
                                               "For another program (JSON)") };
    int chosen = dialog_choose(view->app, which);
    struct saved saved = { .asker.app = view->app };
    struct error err;
    if (chosen < 0)
        return;
    enum export_format format = chosen == 0 ? EXPORT_MARKDOWN : EXPORT_JSON;
    if (outbox_export(view->app->client, chat_id(chat), format, &saved, &chat->arena, &err))
        tell_saved(chat, &saved);
    else
        tell_not_saved(view->app, &err);
}
