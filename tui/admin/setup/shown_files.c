#include "tui/admin/setup/shown_files.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "agents/cell/sharing/survey.h"
#include "base/files.h"
#include "tui/admin/setup/settings_view.h"
#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"

#define SETTING "local.shown"

static struct string_list shown_but(const struct settings *settings, const char *path,
                                    struct arena *arena)
{
    struct string_list shown = settings_list(settings, SETTING);
    struct string_list others = { 0 };
    for (size_t i = 0; i < shown.count; i++)
        if (strcmp(shown.items[i], path) != 0)
            ARENA_PUSH(arena, others.items, others.count, shown.items[i]);
    return others;
}

/* The entry of the file, or else of the withheld folder that it lies in. NULL if there is none. */
static const struct entry *find_entry(const struct survey *survey, const char *path)
{
    const struct entry *above = NULL;
    for (size_t i = 0; i < survey->count; i++) {
        const struct entry *entry = survey->entries[i];
        if (strcmp(entry->path, path) == 0)
            return entry;
        if (entry->withholding != SHOWN && path_within(path, entry->path))
            above = entry;
    }
    return above;
}

static bool may_show(const struct survey *survey, const char *path, struct arena *arena,
                     struct error *err)
{
    const struct entry *entry = find_entry(survey, path);
    if (entry == NULL)
        return fail_with(err, ERR_NOT_FOUND,
                         "That is not in a shared folder. Share the folder that holds it.", "%s",
                         path);
    if (entry->withholding == SHOWN)
        return true;
    const char *reason = entry_reason(entry, arena);
    if (!withhold_is_guess(entry->withholding))
        return fail_with(err, ERR_POLICY,
                         "Only what Airlock took for keys or passwords can be shown this way. "
                         "Rename the file, or change the rule that names it. Airlock's own files "
                         "are never shown.",
                         "%s: %s", entry->path, reason);
    if (strcmp(entry->path, path) != 0)
        return fail_with(err, ERR_POLICY, "It is in a folder that is withheld. Show that first.",
                         "%s: %s", entry->path, reason);
    return true;
}

static bool survey_with(struct survey *survey, struct settings *settings, struct string_list shown,
                        struct arena *arena, struct error *err)
{
    settings->values[setting_find(SETTING) - setting_table] = shown;
    return survey_take(survey, settings, arena, err);
}

const char *shown_files_add(const char *typed, struct arena *arena, struct error *err)
{
    char real[PATH_MAX];
    if (realpath(typed, real) == NULL) {
        error_errno(err, ERR_NOT_FOUND, "That path was not found. Check its spelling.", typed);
        return NULL;
    }
    const char *path = arena_strdup(arena, real);
    struct settings settings;
    if (!settings_load(&settings, arena, err))
        return NULL;
    struct string_list shown = shown_but(&settings, path, arena);
    ARENA_PUSH(arena, shown.items, shown.count, path);

    /* The survey is asked with the new list, since one reason can lie behind another. */
    struct survey survey;
    if (!survey_with(&survey, &settings, shown, arena, err))
        return NULL;
    if (!may_show(&survey, path, arena, err))
        return NULL;
    return settings_store(SETTING, shown, err) ? path : NULL;
}

const char *shown_files_remove(const char *typed, struct arena *arena, struct error *err)
{
    char real[PATH_MAX];
    const char *path = typed; /* the file may be gone by now */
    if (realpath(typed, real) != NULL)
        path = arena_strdup(arena, real);
    struct settings settings;
    if (!settings_load(&settings, arena, err))
        return NULL;
    struct string_list others = shown_but(&settings, path, arena);
    if (others.count == settings_list(&settings, SETTING).count) {
        error_set(err, ERR_NOT_FOUND,
                  "You have not asked to show that. To withhold any other file, name it in a "
                  ".airlockignore file.",
                  path);
        return NULL;
    }
    return settings_store(SETTING, others, err) ? path : NULL;
}

static void offer_to_show(struct app *app, const struct entry *entry, struct arena *arena)
{
    enum { KEEP, SHOW };
    struct dialog question = { "Let Local read it?", .style = WARNING,
                               .choices = CHOICES("Keep it withheld", "Let Local read it") };
    question.text =
        arena_printf(arena, "%s\n\nWhy it is withheld: %s.", escape_line(entry->path, arena),
                     escape_line(entry_reason(entry, arena), arena));
    struct error err;
    if (dialog_choose(app, question) == SHOW && shown_files_add(entry->path, arena, &err) == NULL)
        dialog_error(app, &err);
}

static void add_row(struct dialog *which, const char *state, const char *path, struct arena *arena)
{
    rows_add(&which->choices, arena, "%s" PLAIN "%s  " DIM "%s", state,
             escape_line(basename(path), arena), escape_line(path, arena));
}

/* False when the person is done. */
static bool ask_about_one(struct app *app, struct arena *arena)
{
    struct settings settings;
    struct survey survey;
    struct error err;
    if (!settings_load(&settings, arena, &err) || !survey_take(&survey, &settings, arena, &err)) {
        dialog_error(app, &err);
        return false;
    }
    struct dialog which = { "Withheld files: type to search",
                            "Airlock took these for keys or passwords. Choose one to change that.",
                            .searchable = true };
    struct survey guesses = { 0 };
    for (size_t i = 0; i < survey.count; i++) {
        struct entry *entry = survey.entries[i];
        if (withhold_is_guess(entry->withholding) && basename(entry->path)[0] != '.') {
            ARENA_PUSH(arena, guesses.entries, guesses.count, entry);
            add_row(&which, "Withheld  ", entry->path, arena);
        }
    }
    struct string_list shown = settings_list(&settings, SETTING);
    for (size_t i = 0; i < shown.count; i++)
        add_row(&which, WARNING "Shown     ", shown.items[i], arena);
    if (which.choices.count == 0) {
        dialog_tell(app, "Withheld files", "Nothing that you share looks like keys or passwords.");
        return false;
    }

    int chosen = dialog_choose(app, which);
    if (chosen < 0)
        return false;
    size_t at = (size_t)chosen;
    if (at < guesses.count)
        offer_to_show(app, guesses.entries[at], arena);
    else if (shown_files_remove(shown.items[at - guesses.count], arena, &err) == NULL)
        dialog_error(app, &err);
    return true;
}

bool ask_withheld(struct app *app, struct arena *arena)
{
    (void)arena;
    for (bool again = true; again;) {
        struct arena of_survey = { 0 };
        again = ask_about_one(app, &of_survey);
        arena_free(&of_survey);
    }
    return true;
}
