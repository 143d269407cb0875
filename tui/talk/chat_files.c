/* Saving to the outbox. */
#include <string.h>

#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/talk/chat.h"
#include "tui/talk/documents/parts.h"
#include "tui/talk/documents/preview.h"
#include "tui/talk/documents/request.h"
#include "tui/talk/export.h"
#include "tui/talk/outbox.h"

static void tell_saved(struct chat *chat, const struct saved *saved, const char *next_step)
{
    struct arena *arena = &chat->arena;
    struct buf text = { 0 };
    if (saved->warning != NULL && strcmp(next_step, NOTHING_SENT) == 0)
        next_step = "It was not mailed."; /* but a cloud has it */
    buf_puts(&text, next_step);
    const Pb__Grounds *grounds = saved->answer != NULL ? saved->answer->grounds : NULL;
    if (grounds != NULL && grounds->n_unsupported > 0)
        buf_puts(&text,
                 WARNING "\n\nIt has figures that were not found. Its last line lists them.");
    if (grounds != NULL && grounds->n_gaps > 0)
        buf_puts(&text, DIM "\n\nThe notes under the answer, of what was not searched or checked, "
                            "are not in the file.");
    if (saved->warning != NULL)
        buf_printf(&text, WARNING "\n\n%s", saved->warning);
    struct dialog saved_as = { "Saved", arena_take(arena, &text),
                               .path = escape_line(saved->path, arena) };
    dialog_choose(chat->view.app, saved_as);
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
        tell_saved(chat, &saved, NOTHING_SENT);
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

static struct request request_in_chat(struct chat *chat)
{
    struct error told_when_it_is_saved;
    const Pb__Transcript *all = transcript_fetch(chat->view.app->client, chat_id(chat),
                                                 &chat->arena, &told_when_it_is_saved);
    if (all == NULL)
        return (struct request){ 0 };
    return request_behind(all, &chat->arena);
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
    struct request request = { 0 };
    if (file == NULL)
        request = request_in_chat(chat);
    rows_add(&which.choices, &chat->arena, "Plain text");
    for (size_t i = 0; i < COUNT(formats); i++) {
        rows_add(&which.choices, &chat->arena, "%s", formats[i].words);
        if (file != NULL && slice_ends(slice_of(file), formats[i].ending))
            which.selected = FIRST_FORMAT + (int)i;
        if (request.is_for_a_document && request.format == formats[i].format)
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
        tell_saved(chat, &saved, NOTHING_SENT);
    else
        tell_not_saved(view->app, &err);
}
