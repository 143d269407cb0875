/* Pointing to a file, and saving to the outbox. */
#include <string.h>

#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/talk/chat.h"
#include "tui/talk/documents/parts.h"
#include "tui/talk/documents/preview.h"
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

/* Words that found no file are no path, and the person is then asked for one. */
static const char *attach_typed(struct chat *chat, const char *typed)
{
    if (strpbrk(typed, "/.") == NULL)
        typed = "";
    return chat_attach_path(chat, typed);
}

/* What stands for the chosen file in the message, or NULL. */
static const char *pick_file(struct chat *chat, const Pb__FileHits *files)
{
    struct arena *arena = &chat->arena;
    struct buf typed = { 0 };
    struct dialog which = { .title = "Your files: type to search",
                            .searchable = true,
                            .typed = &typed,
                            .answer = chat->argument };
    if (files->n_hits == 0)
        which.text = "No files are shared. Choose a folder in /settings, or type a file's path.";
    for (size_t i = 0; i < files->n_hits; i++)
        rows_add(&which.choices, arena, "%s", file_row(files->hits[i]->path, arena));
    rows_add(&which.choices, arena, "Attach a file from somewhere else…");
    int chosen = dialog_choose(chat->view.app, which);
    const char *words = arena_take(arena, &typed);
    if (chosen < 0)
        return NULL;
    if ((size_t)chosen == files->n_hits)
        return attach_typed(chat, words);
    return arena_printf(arena, "\"%s\"", escape_line(short_path(files, (size_t)chosen), arena));
}

void chat_pick_file(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    struct error err;
    const char *name = NULL;
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(FILE_LIST, file_list, EMPTY), &chat->arena, &err);
    if (answer == NULL)
        dialog_error(view->app, &err);
    else
        name = pick_file(chat, answer->files);
    if (name == NULL)
        editor_insert(&chat->prompt, "@");
    else
        editor_insert(&chat->prompt, arena_printf(&chat->arena, "%s ", name));
}

static void tell_saved(struct chat *chat, const struct saved *saved, const char *next_step)
{
    struct arena *arena = &chat->arena;
    struct buf text = { 0 };
    buf_puts(&text, escape_line(saved->path, arena));
    if (next_step != NULL)
        buf_printf(&text, "\n\n%s", next_step);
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

static void save_text(struct chat *chat, const char *file)
{
    struct app *app = chat->view.app;
    struct saved saved = { .asker.app = app };
    struct error err;
    if (outbox_save(app->client, chat_id(chat), file, &saved, &chat->arena, &err))
        tell_saved(chat, &saved, NULL);
    else
        tell_not_saved(app, &err);
}

/* After a failure the person is back at the fields, with their corrections. */
static void save_document(struct chat *chat, const char *file, Pb__Document__Format format)
{
    struct app *app = chat->view.app;
    struct proposal proposal = { .arena = &chat->arena,
                                 .conversation = arena_strdup(&chat->arena, chat_id(chat)) };
    struct error err;
    if (!proposal_make(&proposal, app->client, file, format, &err)) {
        dialog_error(app, &err);
        return;
    }
    while (preview_run(app, &proposal)) {
        struct saved saved = { .asker.app = app };
        if (outbox_save_document(&proposal, &saved, &err)) {
            tell_saved(chat, &saved, format_next_step(format));
            return;
        }
        tell_not_saved(app, &err);
    }
}

static void save_as_chosen(struct chat *chat, const char *file)
{
    enum { AS_TEXT, FIRST_FORMAT };
    static const struct {
        Pb__Document__Format format;
        const char *ending, *words;
    } formats[] = {
        { PB__DOCUMENT__FORMAT__PDF, ".pdf", "A letter to print (PDF)" },
        { PB__DOCUMENT__FORMAT__DOCX, ".docx", "A letter to change (Word)" },
        { PB__DOCUMENT__FORMAT__ICS, ".ics", "A calendar entry" },
        { PB__DOCUMENT__FORMAT__EML, ".eml", "An email reply, not sent" },
        { PB__DOCUMENT__FORMAT__CSV, ".csv", "A table for a spreadsheet" },
    };
    struct dialog which = { .title = "Save it as" };
    rows_add(&which.choices, &chat->arena, "Plain text");
    for (size_t i = 0; i < COUNT(formats); i++) {
        rows_add(&which.choices, &chat->arena, "%s", formats[i].words);
        if (file != NULL && slice_ends(slice_of(file), formats[i].ending))
            which.selected = FIRST_FORMAT + (int)i;
    }
    int chosen = dialog_choose(chat->view.app, which);
    if (chosen == AS_TEXT)
        save_text(chat, file);
    else if (chosen >= FIRST_FORMAT)
        save_document(chat, file, formats[chosen - FIRST_FORMAT].format);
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
    if (chosen == 0)
        save_as_chosen(chat, NULL);
    else if (chosen > 0)
        save_as_chosen(chat, files.items[chosen - 1]);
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
        tell_saved(chat, &saved, NULL);
    else
        tell_not_saved(view->app, &err);
}
