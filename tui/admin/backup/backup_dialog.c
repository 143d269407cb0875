/* Making a backup from the settings. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "tui/admin/backup/backup.h"
#include "tui/admin/setup/settings_view.h"
#include "tui/kit/consent.h"
#include "tui/kit/passphrase.h"
#include "tui/kit/path_dialog.h"
#include "tui/kit/synced.h"
#include "tui/kit/waiting.h"

static void wipe(char *secret)
{
    if (secret != NULL)
        sodium_memzero(secret, strlen(secret));
}

/* NULL if it will do. */
static const char *fault_in(const char *passphrase, const char *again)
{
    if (strcmp(passphrase, again) != 0)
        return "The two were not the same. Try again.";
    if (passphrase[0] == '\0')
        return "Nothing was typed. Try again, or press Esc to go back.";
    if (!passphrase_can_be_typed(passphrase))
        return "A passphrase is one line of at most 1,000 bytes. Try again.";
    return NULL;
}

/* NULL if the person left. */
static char *ask_new_passphrase(struct app *app, struct arena *arena)
{
    struct dialog first = { "Passphrase for this backup",
                            "Choose four or more words that nobody would guess, and write them "
                            "down. Without them, nobody can restore this backup, not even you.",
                            .secret = true };
    struct dialog second = { "Passphrase for this backup", "Type it once more.", .secret = true };
    for (;;) {
        char *passphrase = dialog_ask(app, first, arena);
        if (passphrase == NULL)
            return NULL;
        char *again = dialog_ask(app, second, arena);
        if (again == NULL) {
            wipe(passphrase);
            return NULL;
        }
        const char *fault = fault_in(passphrase, again);
        wipe(again);
        if (fault == NULL)
            return passphrase;
        wipe(passphrase);
        dialog_tell(app, first.title, fault);
    }
}

static bool make(const void *context, struct work_report *report, struct arena *arena,
                 struct error *err)
{
    struct backup backup = *(const struct backup *)context;
    struct client client = { 0 };
    if (!backup_make(&backup, &client, arena, err))
        return false;
    snprintf(report->text, sizeof report->text, "%s%s\nTo bring it back: airlock restore FILE",
             backup_words(&backup, arena), backup_warnings(&backup, arena));
    return true;
}

static bool ask_where(struct app *app, const char *passphrase, struct arena *arena)
{
    char day[sizeof "2027-03-14"] = "";
    time_t now = time(NULL);
    strftime(day, sizeof day, "%F", localtime(&now));
    struct dialog where = { "Name of the new file",
                            "A backup is safest on another disk, such as a USB stick.",
                            .answer = arena_printf(arena, "~/airlock-backup-%s", day) };
    for (;;) {
        struct backup backup = { .passphrase = passphrase };
        backup.path = dialog_ask_path(app, &where, arena);
        if (backup.path == NULL)
            return false;
        struct error err;
        if (file_looks_synced(backup.path) && !consent_by_dialog(app, backup.path, &err))
            continue;
        const char *told = waiting_work(app, "Making the backup", make, &backup, arena, &err);
        if (told != NULL) {
            dialog_tell(app, "Backed up", told);
            return true;
        }
        dialog_error(app, &err);
    }
}

bool ask_backup(struct app *app, struct arena *arena)
{
    enum { ENCRYPTED, PLAIN_COPY };
    struct dialog how = { "Make a backup",
                          "A backup holds your conversations, your keys and the record of what was "
                          "sent. It does not hold your shared folders.",
                          .choices = CHOICES("Encrypt it with a passphrase (recommended)",
                                             "No passphrase: whoever has the file can read it") };
    int chosen = dialog_choose(app, how);
    if (chosen < 0)
        return false;
    if (chosen == PLAIN_COPY)
        return ask_where(app, NULL, arena);
    char *passphrase = ask_new_passphrase(app, arena);
    if (passphrase == NULL)
        return false;
    bool made = ask_where(app, passphrase, arena);
    wipe(passphrase);
    return made;
}
