#include "tui/admin/setup/locked_files.h"

#include <limits.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/pdf_passwords.h"
#include "base/utf8.h"
#include "tui/admin/setup/settings_view.h"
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

static bool add_one(struct app *app, struct arena *arena, struct error *err)
{
    struct dialog where = { "Which PDF is locked?", .text = "Type its path, or a folder's." };
    const char *typed = dialog_ask_path(app, &where, arena);
    if (typed == NULL)
        return true;
    const char *path = locked_files_find(typed, arena, err);
    if (path == NULL)
        return false;
    struct dialog question = { "Its password", "No assistant sees it.", .secret = true };
    char *password = dialog_ask(app, question, arena);
    if (password == NULL)
        return true;
    bool ok = locked_files_unlock(path, password, err);
    struct stat about;
    if (ok && stat(path, &about) == 0 && !S_ISDIR(about.st_mode)) {
        const char *wider = ask_how_widely(app, path, arena);
        if (wider != NULL && wider != path)
            ok = pdf_passwords_set(wider, password, err) && pdf_passwords_set(path, NULL, err);
    }
    sodium_memzero(password, strlen(password));
    return ok;
}

bool ask_locked(struct app *app, struct arena *arena)
{
    struct pdf_passwords all;
    struct error err;
    while (pdf_passwords_load(&all, arena, &err)) {
        struct dialog which = { "Locked PDFs",
                                .text = "With its password, Local can read a locked statement or "
                                        "payslip." };
        rows_add(&which.choices, arena, "%s", "Give a password");
        for (size_t i = 0; i < all.count; i++)
            rows_add(&which.choices, arena, "Forget the one for %s",
                     escape_line(all.items[i].path, arena));
        int chosen = dialog_choose(app, which);
        if (chosen < 0)
            return true;
        bool ok = chosen == 0 ? add_one(app, arena, &err)
                              : pdf_passwords_set(all.items[chosen - 1].path, NULL, &err);
        if (!ok)
            dialog_error(app, &err);
    }
    dialog_error(app, &err);
    return true;
}
