#include "tui/kit/consent.h"

#include <stdio.h>

#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"

#define QUESTION "That folder looks synced to a cloud, so the file would leave the house."

static bool declined(struct error *err)
{
    return fail(err, ERR_CANCELLED, "Nothing was saved. Choose a folder that is not synced.");
}

bool consent_by_line(const struct invocation *call, const char *path, struct error *err)
{
    if (!is_attended(call))
        return true;
    char answer[64] = "";
    remark(call, "%s\n" QUESTION "\nSave it there? [y/N] ", escape_line(path, call->arena));
    if (fgets(answer, sizeof answer, stdin) != NULL && (answer[0] == 'y' || answer[0] == 'Y'))
        return true;
    return declined(err);
}

bool consent_by_dialog(struct app *app, const char *path, struct error *err)
{
    enum { KEEP, SAVE };
    struct arena arena = { 0 };
    struct dialog question = {
        "Save it to the cloud?", arena_printf(&arena, "%s\n\n" QUESTION, escape_line(path, &arena)),
        WARNING, .choices = CHOICES("Do not save it", "Save it there (this is recorded)"),
        .weighty = true
    };
    int chosen = dialog_choose(app, question);
    arena_free(&arena);
    if (chosen == SAVE)
        return true;
    return declined(err);
}
