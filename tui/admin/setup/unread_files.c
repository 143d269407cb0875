#include "tui/admin/setup/unread_files.h"

#include <stdlib.h>
#include <string.h>

#include "ipc/advice.h"
#include "ipc/files_client.h"
#include "tui/admin/setup/locked_files.h"
#include "tui/admin/setup/settings_view.h"
#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/kit/index_words.h"
#include "tui/kit/phrases.h"

enum { READING_SECONDS = 3, PATIENCE_SECONDS = 20 };

const Pb__FileGroup *unread_files_find(struct app *app, struct arena *arena)
{
    struct index_request request = { .seconds = READING_SECONDS,
                                     .wants_report = true,
                                     .patience = PATIENCE_SECONDS };
    struct error err;
    app_notice(app, "Looking through your files…");
    app_draw(app);
    const Pb__FilesReport *report = files_refresh(&request, arena, &err);
    free(app->notice);
    app->notice = NULL;
    if (report == NULL) {
        dialog_error(app, &err);
        return NULL;
    }
    return report->unreadable;
}

bool unread_file_is_locked(const Pb__FileNote *file, struct arena *arena)
{
    Pb__Reading locked = { .problem = PB__READING__PROBLEM__NEEDS_A_PASSWORD,
                           .detail = READING_LOCKED_PDF };
    return strcmp(file->advice, reading_explain(&locked, arena)) == 0;
}

static bool holds_no_text(const Pb__FileNote *file, struct arena *arena)
{
    const char *reason = codec_enum_name(&pb__reading__problem__descriptor,
                                         PB__READING__PROBLEM__HOLDS_NO_TEXT, ' ', arena);
    return strcmp(file->reason, reason) == 0;
}

/* The report has advice only for what a reader had in hand. */
static const char *advice_on(const Pb__FileNote *file, struct arena *arena)
{
    static const struct {
        const char *reason; /* its start, as `airlock files --json` gives it */
        const char *advice;
    } cures[] = {
        { "not found", "It was not found. Connect its drive, or take it out of \"Shared "
                       "folders\" in /settings." },
        { "no permission", "Your account may not open it. Change its permissions in your file "
                           "manager, or ask its owner for a copy." },
        { "its .gitignore", "Its .gitignore or .airlockignore cannot be read. Save that file "
                            "again as UTF-8, or remove it." },
        { "too many folders", "It lies too many folders deep. Move it higher up." },
    };
    if (file->advice[0] != '\0')
        return file->advice;
    if (holds_no_text(file, arena))
        return "No writing was found in it, so only its name can be searched. If it is a photo of "
               "a page, take it again, closer and in better light.";
    for (size_t i = 0; i < COUNT(cures); i++)
        if (slice_starts(slice_of(file->reason), cures[i].reason))
            return cures[i].advice;
    return file->reason;
}

/* Snapshots come last, or a thousand of them would bury the one payslip. */
static const Pb__FileNote **in_order(const Pb__FileGroup *group, struct arena *arena)
{
    const Pb__FileNote **files = NULL;
    size_t count = 0;
    for (size_t i = 0; i < group->n_files; i++)
        if (!holds_no_text(group->files[i], arena))
            ARENA_PUSH(arena, files, count, group->files[i]);
    for (size_t i = 0; i < group->n_files; i++)
        if (holds_no_text(group->files[i], arena))
            ARENA_PUSH(arena, files, count, group->files[i]);
    return files;
}

static const char *summary_of(const Pb__FileGroup *group, struct arena *arena)
{
    const char *text = "No shared file has proved unreadable.";
    if (group->count > 0)
        text = arena_printf(arena, "Local cannot read %s. Choose one to see what to do.",
                            counted(group->count, "file", arena));
    if (group->n_files < group->count)
        text = arena_printf(arena, "%s The first %zu are listed.", text, group->n_files);
    const Pb__IndexStatus *status = index_status(arena);
    if (status->files_waiting > 0)
        text =
            arena_printf(arena, "%s\n" DIM "%s" PLAIN, text, index_words_progress(status, arena));
    return text;
}

static void explain(struct app *app, const Pb__FileNote *file, struct arena *arena)
{
    const char *text =
        arena_printf(arena, "%s\n\n" DIM "%s", escape_line(advice_on(file, arena), arena),
                     escape_line(file->path, arena));
    dialog_tell(app, "Why it was not read", text);
}

/* False when the person is done. */
static bool ask_about_files(struct app *app, struct arena *arena)
{
    const Pb__FileGroup *group = unread_files_find(app, arena);
    if (group == NULL)
        return false;
    struct dialog which = { "Files that were not read", summary_of(group, arena),
                            .searchable = group->n_files > 0 };
    const Pb__FileNote **files = in_order(group, arena);
    for (size_t i = 0; i < group->n_files; i++)
        rows_add(&which.choices, arena, "%s  " DIM "%s",
                 escape_line(basename(files[i]->path), arena),
                 escape_line(files[i]->reason, arena));
    for (;;) {
        which.selected = dialog_choose(app, which);
        if (which.selected < 0 || files == NULL)
            return false;
        const Pb__FileNote *file = files[which.selected];
        if (!unread_file_is_locked(file, arena))
            explain(app, file, arena);
        else if (locked_files_ask_password(app, file->path, arena))
            return true; /* and the list is made again */
    }
}

bool ask_unread(struct app *app, struct arena *arena)
{
    (void)arena;
    for (bool again = true; again;) {
        struct arena of_report = { 0 };
        again = ask_about_files(app, &of_report);
        arena_free(&of_report);
    }
    return true;
}
