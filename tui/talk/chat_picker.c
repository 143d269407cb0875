/* Pointing to one of the shared files. */
#include <string.h>

#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/kit/phrases.h"
#include "tui/talk/chat.h"
#include "tui/talk/senders.h"

enum { SUBJECT_CHARACTERS = 38, SENDER_CHARACTERS = 20 };

const char *chat_file_name(const char *real_name, struct arena *arena)
{
    const char *name = text_exact(escape_line(real_name, arena), arena);
    bool could_be_clicked = strpbrk(name, ":@") != NULL || strcasestr(name, "www.") != NULL;
    if (could_be_clicked)
        return text_inert_line(real_name, arena);
    return name;
}

/* "Documents/money" */
static const char *last_folders(const char *path, struct arena *arena)
{
    const char *end = strrchr(path, '/');
    if (end == NULL)
        return "";
    const char *start = end;
    for (int slashes = 0; start > path; start--) {
        if (start[-1] == '/')
            slashes++;
        if (slashes == 2)
            break;
    }
    return arena_text(arena, (struct slice){ start, (size_t)(end - start) });
}

/* "budget.xlsx  Documents/money" */
static const char *document_row(const Pb__FileHits__Hit *file, struct arena *arena)
{
    const char *name = text_inert_line(basename(file->path), arena);
    if (file->name_is_real)
        name = chat_file_name(basename(file->path), arena);
    if (file->problem[0] != '\0')
        return arena_printf(arena, "%s  " WARNING "cannot be read", name);
    return arena_printf(arena, "%s  " DIM "%s", name,
                        text_inert_line(last_folders(file->path, arena), arena));
}

/* "Museum trip  Helen Okafor, 5 Dec 2026" */
static const char *mail_row(const Pb__FileHits__Hit *mail, struct arena *arena)
{
    struct sender sender = sender_of(mail->sender, arena);
    const char *who = sender.name;
    if (who[0] == '\0')
        who = sender.address;
    who = phrase_shortened(who, SENDER_CHARACTERS, arena);
    const char *subject = phrase_shortened(mail->subject, SUBJECT_CHARACTERS, arena);
    return arena_printf(arena, "%s  " DIM "%s, %s", text_inert_line(subject, arena),
                        text_inert_line(who, arena), phrase_date(mail->date, arena));
}

static void add_choice(struct dialog *which, const Pb__FileHits__Hit *file, struct arena *arena)
{
    if (file->is_mail) {
        rows_add(&which->choices, arena, "%s", mail_row(file, arena));
        rows_add(&which->searched, arena, "%s %s %s %s", file->subject, file->sender,
                 phrase_date(file->date, arena), basename(file->path));
    } else {
        rows_add(&which->choices, arena, "%s", document_row(file, arena));
        rows_add(&which->searched, arena, "%s", file->path);
    }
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
    if (strpbrk(typed, "/.~") == NULL)
        typed = "";
    const char *name = chat_attach_path(chat, typed);
    if (name == NULL)
        return "";
    return arena_printf(&chat->arena, "%s ", name);
}

/* What goes into the message. One who leaves the list may have meant the @ itself. */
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
    if (files->more)
        which.text = "There are too many to list, so the last are left out.";
    for (size_t i = 0; i < files->n_hits; i++)
        add_choice(&which, files->hits[i], arena);
    rows_add(&which.choices, arena, "Attach a file from somewhere else…  " DIM "Tab lists them");
    int chosen = dialog_choose(chat->view.app, which);
    const char *words = arena_take(arena, &typed);
    if (chosen < 0)
        return "@";
    if ((size_t)chosen == files->n_hits)
        return attach_typed(chat, words);
    return arena_printf(arena, "\"%s\" ", escape_line(short_path(files, (size_t)chosen), arena));
}

void chat_pick_file(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    struct error err;
    const char *words = "@";
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(FILE_LIST, file_list, EMPTY), &chat->arena, &err);
    if (answer == NULL)
        dialog_error(view->app, &err);
    else
        words = pick_file(chat, answer->files);
    editor_insert(&chat->prompt, words);
}
