#include "tui/admin/setup/locked_files.h"

#include <limits.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/pdf_passwords.h"
#include "base/utf8.h"
#include "tui/admin/setup/settings_view.h"
#include "tui/admin/setup/unread_files.h"
#include "tui/kit/escape.h"
#include "tui/kit/input.h"
#include "tui/kit/path_dialog.h"

const char *locked_files_find(const char *typed, struct arena *arena, struct error *err)
{
    char real[PATH_MAX];
    if (realpath(typed, real) != NULL)
        return arena_strdup(arena, real);
    error_errno(err, ERR_NOT_FOUND, "That path was not found. Check its spelling.", typed);
    return NULL;
}

bool locked_files_unlock(const char *path, const char *password, struct error *err)
{
    if (password[0] == '\0' || strchr(password, '\n') != NULL || !utf8_valid(slice_of(password)))
        return fail(err, ERR_USAGE, "A password is one line of text, in UTF-8. Give it again.");
    struct stat about;
    bool is_folder = stat(path, &about) == 0 && S_ISDIR(about.st_mode);
    if (!is_folder && !input_try_password(path, password, err))
        return false;
    return pdf_passwords_set(path, password, err);
}

const char *locked_files_lock(const char *typed, struct arena *arena, struct error *err)
{
    const char *path = locked_files_find(typed, arena, err);
    if (path == NULL)
        path = typed; /* the file may be gone by now */
    struct pdf_passwords all;
    if (!pdf_passwords_load(&all, arena, err))
        return NULL;
    for (size_t i = 0; i < all.count; i++)
        if (strcmp(all.items[i].path, path) == 0)
            return pdf_passwords_set(path, NULL, err) ? path : NULL;
    error_set(err, ERR_NOT_FOUND,
              "No password is kept for that path. To list those that have one: airlock files "
              "unlock",
              path);
    return NULL;
}

/* The path that the password is to be kept for, or NULL if the person left. */
static const char *ask_how_widely(struct app *app, const char *path, struct arena *arena)
{
    enum { WHOLE_FOLDER, THIS_FILE };
    struct dialog question = { "Use it for the others too?",
                               "It opens the file. Next month's may have the same password.",
                               .choices =
                                   CHOICES("For every PDF in its folder", "Only for this file") };
    int chosen = dialog_choose(app, question);
    if (chosen < 0)
        return NULL;
    size_t folder_len = (size_t)(strrchr(path, '/') - path);
    if (chosen == THIS_FILE || folder_len == 0)
        return path;
    return arena_text(arena, (struct slice){ path, folder_len });
}

static bool keep_password(struct app *app, const char *path, const char *password,
                          struct arena *arena, struct error *err)
{
    if (!locked_files_unlock(path, password, err))
        return false;
    struct stat about;
    if (stat(path, &about) != 0 || S_ISDIR(about.st_mode))
        return true;
    const char *wider = ask_how_widely(app, path, arena);
    if (wider == NULL || wider == path)
        return true;
    return pdf_passwords_set(wider, password, err) && pdf_passwords_set(path, NULL, err);
}

bool locked_files_ask_password(struct app *app, const char *typed, struct arena *arena)
{
    struct error err;
    const char *path = locked_files_find(typed, arena, &err);
    if (path == NULL) {
        dialog_error(app, &err);
        return false;
    }
    struct dialog question = { "Its password", .secret = true };
    question.text =
        arena_printf(arena, "With it, Local can read %s. No assistant sees the password.",
                     escape_line(basename(path), arena));
    for (;;) {
        char *password = dialog_ask(app, question, arena);
        if (password == NULL)
            return false;
        bool kept = keep_password(app, path, password, arena, &err);
        sodium_memzero(password, strlen(password));
        if (kept)
            return true;
        dialog_error(app, &err);
    }
}

static void add_by_path(struct app *app, struct arena *arena)
{
    struct dialog where = { "Which PDF is locked?", .text = "Type its path, or a folder's." };
    const char *typed = dialog_ask_path(app, &where, arena);
    if (typed != NULL)
        locked_files_ask_password(app, typed, arena);
}

static struct string_list locked_paths(struct app *app, struct arena *arena)
{
    struct string_list paths = { 0 };
    const Pb__FileGroup *unread = unread_files_find(app, arena);
    for (size_t i = 0; unread != NULL && i < unread->n_files; i++)
        if (unread_file_is_locked(unread->files[i], arena))
            ARENA_PUSH(arena, paths.items, paths.count, unread->files[i]->path);
    return paths;
}

static void add_choice(struct dialog *which, const char *deed, const char *path,
                       struct arena *arena)
{
    rows_add(&which->choices, arena, "%s %s  " DIM "%s", deed, escape_line(basename(path), arena),
             escape_line(path, arena));
}

/* From the top: the locked files, a way to name another, and the passwords that are kept. False
 * when the person is done. */
static bool ask_about_one(struct app *app, struct arena *arena)
{
    struct pdf_passwords kept;
    struct error err;
    if (!pdf_passwords_load(&kept, arena, &err)) {
        dialog_error(app, &err);
        return false;
    }
    struct string_list locked = locked_paths(app, arena);
    struct dialog which = {
        "Locked PDFs", .text = "With its password, Local can read a locked statement or payslip."
    };
    if (locked.count == 0)
        which.text = "No locked PDF was found among the files read so far.";
    for (size_t i = 0; i < locked.count; i++)
        add_choice(&which, "Unlock", locked.items[i], arena);
    rows_add(&which.choices, arena, "Give a password for another PDF, or a folder");
    for (size_t i = 0; i < kept.count; i++)
        add_choice(&which, "Forget the password of", kept.items[i].path, arena);

    int chosen = dialog_choose(app, which);
    if (chosen < 0)
        return false;
    size_t at = (size_t)chosen;
    if (at < locked.count)
        locked_files_ask_password(app, locked.items[at], arena);
    else if (at == locked.count)
        add_by_path(app, arena);
    else if (!pdf_passwords_set(kept.items[at - locked.count - 1].path, NULL, &err))
        dialog_error(app, &err);
    return true;
}

bool ask_locked(struct app *app, struct arena *arena)
{
    (void)arena;
    for (bool again = true; again;) {
        struct arena of_report = { 0 };
        again = ask_about_one(app, &of_report);
        arena_free(&of_report);
    }
    return true;
}
