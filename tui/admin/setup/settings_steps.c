/* The questions of set-up, but for those on the model and on search. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/bound.h"
#include "tui/admin/setup/configure.h"
#include "tui/admin/setup/household.h"
#include "tui/admin/setup/never_send.h"
#include "tui/admin/setup/settings_view.h"
#include "tui/kit/path_dialog.h"
#include "tui/kit/person_keys.h"

/* Gives `ok`, and shows the person the error if it is false. */
static bool shown(struct app *app, bool ok, const struct error *err)
{
    if (!ok)
        dialog_error(app, err);
    return ok;
}

bool settings_read(struct app *app, struct settings *settings, struct arena *arena)
{
    struct error err;
    return shown(app, settings_load(settings, arena, &err), &err);
}

bool settings_write_list(struct app *app, const char *key, struct string_list values,
                         struct arena *arena)
{
    struct error err;
    return shown(app, configure_set(key, values, arena, &err), &err);
}

bool settings_write(struct app *app, const char *key, const char *value, struct arena *arena)
{
    return settings_write_list(app, key, (struct string_list){ &value, 1 }, arena);
}

struct string_list list_without(struct string_list before, const char *value, struct arena *arena)
{
    struct string_list after = { 0 };
    for (size_t i = 0; i < before.count; i++)
        if (strcmp(before.items[i], value) != 0)
            ARENA_PUSH(arena, after.items, after.count, before.items[i]);
    return after;
}

struct string_list list_with(struct string_list before, const char *value, struct arena *arena)
{
    struct string_list after = list_without(before, value, arena);
    ARENA_PUSH(arena, after.items, after.count, value);
    return after;
}

static bool has_documents(struct arena *arena)
{
    const char *home = getenv("HOME");
    if (home == NULL)
        home = "";
    return access(arena_printf(arena, "%s/Documents", home), F_OK) == 0;
}

static void add_folder(struct app *app, struct string_list folders, struct arena *arena)
{
    struct dialog where = { "Share a folder", "Which folder? ~ stands for your home.",
                            .answer = "" };
    if (folders.count == 0 && has_documents(arena))
        where.answer = "~/Documents";
    for (;;) {
        const char *path = dialog_ask_folder(app, &where, arena);
        if (path == NULL)
            return;
        if (settings_write_list(app, "local.folders", list_with(folders, path, arena), arena))
            return;
    }
}

bool ask_folders(struct app *app, struct arena *arena)
{
    enum { DONE, ADD, FIRST_FOLDER };
    for (struct settings settings; settings_read(app, &settings, arena);) {
        struct string_list folders = settings_list(&settings, "local.folders");
        struct dialog which = {
            "Shared folders",
            "Local can read these folders, and cannot change them. Web never sees them.",
            .selected = folders.count > 0 ? DONE : ADD
        };
        rows_add(&which.choices, arena, "%s", folders.count > 0 ? "Done" : "Share none for now");
        rows_add(&which.choices, arena, "Share a folder");
        for (size_t i = 0; i < folders.count; i++)
            rows_add(&which.choices, arena, "Stop sharing %s", folders.items[i]);
        int chosen = dialog_choose(app, which);
        if (chosen <= DONE)
            return chosen == DONE;
        if (chosen == ADD)
            add_folder(app, folders, arena);
        else
            settings_write_list(app, "local.folders",
                                list_without(folders, folders.items[chosen - FIRST_FOLDER], arena),
                                arena);
    }
    return false;
}

/* Asks until `add` takes the answer. False if the person left. */
static bool ask_and_add(struct app *app, struct dialog *question,
                        bool (*add)(const char *, struct error *), struct arena *arena)
{
    for (;;) {
        const char *answer = dialog_ask(app, *question, arena);
        if (answer == NULL)
            return false;
        question->answer = answer;
        struct error err;
        if (shown(app, add(answer, &err), &err))
            return true;
    }
}

bool ask_household(struct app *app, struct arena *arena)
{
    struct dialog names = { .title = "Who lives here?",
                            .text = "Airlock warns you before these names go to the web. Put "
                                    "commas between them:\n" DIM "Ann Lee, Tom Lee" PLAIN
                                    "\n\nTo skip, just press Enter." };
    struct dialog street = { .title = "Your street",
                             .text = "You are warned about this too. Give the number and the "
                                     "street:\n" DIM "12 Oak Road" PLAIN
                                     "\n\nTo skip, just press Enter." };
    struct error ignored; /* adding to a damaged list says so */
    size_t count;
    if (never_send_count(&count, &ignored) && count > 0)
        names.text = arena_printf(arena, "%s What you gave before is kept.", names.text);
    while (ask_and_add(app, &names, household_add_names, arena))
        if (ask_and_add(app, &street, household_add_street, arena))
            return true;
    return false;
}

static void wipe(char *secret)
{
    if (secret != NULL)
        sodium_memzero(secret, strlen(secret));
}

static bool store_passphrase(struct app *app, const char *old, const char *fresh)
{
    struct error err;
    bool ok = keys_create(&err);
    if (ok)
        ok = keys_set_passphrase(old, fresh, &err);
    return shown(app, ok, &err);
}

/* True once there is no more to ask. */
static bool try_passphrase(struct app *app, const char *old, bool *stored, struct arena *arena)
{
    struct dialog first = {
        "Passphrase",
        "With a passphrase, nobody else at this computer can send a message through the airlock "
        "as you. You type it for each one.\n\nFor none, just press Enter.",
        .secret = true
    };
    struct dialog second = { "Passphrase",
                             "Type it once more. If you forget it, it cannot be recovered.",
                             .secret = true };
    char *fresh = dialog_ask(app, first, arena);
    if (fresh == NULL)
        return true;
    char *again = fresh; /* having none needs no second typing */
    if (fresh[0] != '\0')
        again = dialog_ask(app, second, arena);
    bool same = again != NULL && strcmp(fresh, again) == 0;
    if (same)
        *stored = store_passphrase(app, old, fresh);
    else if (again != NULL)
        dialog_tell(app, "Passphrase", "The two were not the same. Try again.");
    wipe(fresh);
    wipe(again);
    return same;
}

static bool has_passphrase(void)
{
    return keys_exist() && keys_locked();
}

static bool unlocks(struct app *app, const char *passphrase)
{
    if (!has_passphrase())
        return true;
    struct error err;
    uint8_t seed[KEY_BYTES];
    bool ok = person_seed(passphrase, seed, &err);
    sodium_memzero(seed, sizeof seed);
    return shown(app, ok, &err);
}

bool ask_passphrase(struct app *app, struct arena *arena)
{
    struct dialog question = { "Passphrase", "Type the passphrase that you have now.",
                               .secret = true };
    char none[] = "";
    char *old = none;
    if (has_passphrase())
        old = dialog_ask(app, question, arena);
    if (old == NULL)
        return false;
    bool stored = false;
    if (unlocks(app, old)) {
        while (!try_passphrase(app, old, &stored, arena))
            continue;
    }
    wipe(old);
    return stored;
}

bool ask_never_send(struct app *app, struct arena *arena)
{
    enum { ADD, REMOVE };
    struct error err;
    for (size_t count; shown(app, never_send_count(&count, &err), &err);) {
        struct dialog which = { "Never send",
                                arena_printf(arena,
                                             "You are warned before any of these goes to the web. "
                                             "The list is kept in a form that "
                                             "cannot be shown. Entries: %zu.",
                                             count),
                                .choices = CHOICES("Add a name or number", "Remove one") };
        int chosen = dialog_choose(app, which);
        if (chosen < 0)
            return true;
        const char *entry =
            dialog_ask(app, (struct dialog){ .title = which.choices.items[chosen] }, arena);
        if (entry == NULL)
            continue;
        if (chosen == ADD)
            shown(app, never_send_add(entry, &err), &err);
        else
            shown(app, never_send_remove(entry, &err), &err);
    }
    return false;
}

static const char *value_of(const struct settings *settings, const struct setting *setting,
                            const char *separator, struct arena *arena)
{
    if (!setting_is_list(setting))
        return setting->type == SETTING_SECRET ? "" : settings_text(settings, setting->key);
    struct string_list list = settings_list(settings, setting->key);
    const char *joined = "";
    for (size_t i = 0; i < list.count; i++)
        joined = arena_printf(arena, "%s%s%s", joined, i > 0 ? separator : "", list.items[i]);
    return joined;
}

static const char *advice_on(const struct setting *setting, struct arena *arena)
{
    if (setting_is_list(setting))
        return "A line for each. Alt-Enter starts a new line.";
    if (setting->type == SETTING_SECRET)
        return "Enter with nothing typed removes it. Esc leaves it as it is.";
    if (setting->type == SETTING_SWITCH)
        return "One of: on off";
    if (setting->choices != NULL)
        return arena_printf(arena, "One of: %s", setting->choices);
    return "";
}

static void ask_setting(struct app *app, const struct setting *setting, const char *value,
                        struct arena *arena)
{
    struct dialog question = {
        setting->key, arena_printf(arena, "%s.\n%s", setting->help, advice_on(setting, arena)),
        .answer = value, .secret = setting->type == SETTING_SECRET,
        .many_lines = setting_is_list(setting)
    };
    for (;;) {
        question.answer = dialog_ask(app, question, arena);
        if (question.answer == NULL)
            return;
        struct string_list lines = { 0 };
        for (struct slice rest = slice_of(question.answer), line; slice_split(&rest, '\n', &line);)
            ARENA_PUSH(arena, lines.items, lines.count, arena_text(arena, slice_trim(line)));
        if (settings_write_list(app, setting->key, lines, arena))
            return;
    }
}

bool ask_other(struct app *app, struct arena *arena)
{
    int chosen = 0;
    for (struct settings settings; settings_read(app, &settings, arena);) {
        struct dialog which = { .title = "All settings: type to search",
                                .searchable = true,
                                .selected = chosen };
        for (size_t i = 0; i < setting_count; i++)
            rows_add(&which.choices, arena, "%-24s" DIM "%s", setting_table[i].key,
                     value_of(&settings, &setting_table[i], ", ", arena));
        chosen = dialog_choose(app, which);
        if (chosen < 0)
            return true;
        if (strcmp(setting_table[chosen].key, "local.folders") == 0)
            ask_folders(app, arena);
        else
            ask_setting(app, &setting_table[chosen],
                        value_of(&settings, &setting_table[chosen], "\n", arena), arena);
    }
    return false;
}
