#include "tui/talk/outbox.h"

#include <string.h>

#include "tui/kit/inert.h"
#include "tui/talk/documents/request.h"
#include "tui/talk/export.h"
#include "tui/talk/grounds.h"

static bool ask_consent(struct asker asker, const char *folder, struct error *err)
{
    if (asker.app != NULL)
        return consent_by_dialog(asker.app, folder, err);
    return consent_by_line(asker.call, folder, err);
}

/* The monitor chooses the place, records the save, and writes the file. */
static bool write_new(Pb__Save *save, struct saved *out, struct arena *arena, struct error *err)
{
    const Pb__MonitorAnswer *answer = monitor_ask(MONITOR(SAVE, save, save), arena, err);
    if (answer != NULL && answer->saved->held) {
        if (!ask_consent(out->asker, answer->saved->path, err))
            return fail(err, ERR_CANCELLED,
                        "Nothing was saved. The setting outbox.folder chooses another folder.");
        save->even_if_synced = true;
        answer = monitor_ask(MONITOR(SAVE, save, save), arena, err);
    }
    if (answer == NULL)
        return false;
    out->path = answer->saved->path;
    if (answer->saved->looks_synced)
        out->warning = SYNCED_WARNING " The setting outbox.folder changes it.";
    return true;
}

struct string_list outbox_offers(const char *conversation, struct arena *arena)
{
    struct error none;
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(SCRATCH_FILES, scratch_files, ID(conversation)), arena, &none);
    if (answer == NULL)
        return (struct string_list){ 0 };
    return (struct string_list){ answer->names->items, answer->names->n_items };
}

static const char *read_scratch(const char *conversation, const char *name, struct arena *arena,
                                struct error *err)
{
    static const char in_cell[] = "/scratch/"; /* as the assistant spells it */
    Pb__ScratchFile wanted = PB__SCRATCH_FILE__INIT;
    wanted.conversation = conversation;
    wanted.name = name;
    if (slice_starts(slice_of(name), in_cell))
        wanted.name += strlen(in_cell);
    return monitor_ask_text(MONITOR(SCRATCH_FILE, scratch_file, &wanted), arena, err);
}

static const Pb__Message *last_answer(const Pb__Transcript *all, struct error *err)
{
    for (size_t i = all->n_messages; i > 0; i--)
        if (all->messages[i - 1]->role == PB__MESSAGE__ROLE__ASSISTANT)
            return all->messages[i - 1];
    error_set(err, ERR_NOT_FOUND, "That conversation has no answer to save yet.", "");
    return NULL;
}

const char *outbox_text(const Pb__Transcript *all, const char *file, const Pb__Message **answer,
                        struct arena *arena, struct error *err)
{
    if (file != NULL)
        return read_scratch(all->conversation->id, file, arena, err);
    *answer = last_answer(all, err);
    if (*answer == NULL)
        return NULL;
    return (*answer)->text;
}

bool outbox_save_document(const struct proposal *proposal, struct saved *out, struct error *err)
{
    Pb__Document *document = proposal->document;
    Pb__Save save = PB__SAVE__INIT;
    save.kind = PB__SAVE__KIND__ANSWER;
    save.conversation = proposal->conversation;
    save.document = document;
    save.name = proposal->name;
    if (document->n_events == 1)
        save.name = document->events[0]->title;
    if (document->reply != NULL && document->reply->subject[0] != '\0')
        save.name = document->reply->subject;
    return write_new(&save, out, proposal->arena, err);
}

bool outbox_save(struct client *client, const char *conversation, const char *file,
                 struct saved *out, struct arena *arena, struct error *err)
{
    Pb__Transcript *all = transcript_fetch(client, conversation, arena, err);
    if (all == NULL)
        return false;
    const Pb__Message *answer = NULL;
    const char *untrusted_text = outbox_text(all, file, &answer, arena, err);
    if (untrusted_text == NULL)
        return false;
    struct buf known = { 0 };
    inert_add_known(&known, all);
    const char *text = inert_text(untrusted_text, buf_slice(&known), arena);
    buf_free(&known);
    if (!slice_ends(slice_of(text), "\n"))
        text = arena_printf(arena, "%s\n", text);
    /* The file will be read away from the chat and its marks, so it carries the warning itself. */
    const char *not_found = NULL;
    if (answer != NULL)
        not_found = grounds_not_found(answer, PB__SIDE__LOCAL, arena);
    if (not_found != NULL)
        text = arena_printf(arena, "%s\n-- \nCheck before you rely on this. %s\n", text, not_found);
    char *name = arena_strdup(arena, file != NULL ? file : request_behind(all, arena).name);
    if (slice_ends(slice_of(name), ".txt"))
        name[strlen(name) - strlen(".txt")] = '\0';
    Pb__Save save = PB__SAVE__INIT;
    save.kind = PB__SAVE__KIND__ANSWER;
    save.conversation = conversation;
    save.name = file != NULL ? basename(name) : name;
    save.text = text;
    if (!write_new(&save, out, arena, err))
        return false;
    out->answer = answer;
    return true;
}

static bool record_printing(struct client *client, const char *conversation, const char *text,
                            struct arena *arena, struct error *err)
{
    char digest[DIGEST_CHARS + 1];
    digest_of(slice_of(text), digest);
    Pb__Note note = PB__NOTE__INIT;
    note.kind = PB__NOTE__KIND__EXPORT;
    note.conversation = conversation;
    note.digest = digest;
    return client_call(client, REQUEST(NOTE, note, &note), arena, err) != NULL;
}

const char *outbox_export(struct client *client, const char *conversation,
                          enum export_format format, struct saved *out, struct arena *arena,
                          struct error *err)
{
    Pb__Transcript *all = transcript_fetch(client, conversation, arena, err);
    if (all == NULL)
        return NULL;
    Pb__Save save = PB__SAVE__INIT;
    save.conversation = conversation;
    save.name = all->conversation->title;
    if (format == EXPORT_JSON) {
        save.kind = PB__SAVE__KIND__JSON;
        save.text = export_json(all, arena);
    } else {
        save.kind = PB__SAVE__KIND__MARKDOWN;
        save.text = export_markdown(all, arena);
    }
    bool ok;
    if (out == NULL)
        ok = record_printing(client, conversation, save.text, arena, err);
    else
        ok = write_new(&save, out, arena, err);
    return ok ? save.text : NULL;
}
