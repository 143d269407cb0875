#include "tui/admin/send_file.h"

#include "tui/kit/file_list.h"
#include "tui/kit/input.h"
#include "tui/kit/path_dialog.h"
#include "tui/kit/waiting.h"

static const char *make_draft(struct app *app, const char *path, const char *text,
                              struct arena *arena)
{
    Pb__MakeDraft wanted = PB__MAKE_DRAFT__INIT;
    wanted.level = PB__LEVEL__PROSE;
    wanted.file = path;
    wanted.text = text;
    const Pb__Draft *draft = waiting_for_draft(app, &wanted, arena);
    return draft != NULL ? draft->id : "";
}

const char *send_file_ask(struct app *app, const char *suggestion, struct arena *arena)
{
    struct dialog question = { "Send a document's text", "Which file? You check its text first.",
                               WARNING, .answer = suggestion };
    for (;;) {
        const char *typed = dialog_ask_path(app, &question, arena);
        if (typed == NULL)
            return "";
        struct error err;
        const char *path = file_list_resolve(typed, arena);
        const char *text = input_document(path, arena, &err);
        if (text != NULL)
            return make_draft(app, path, text, arena);
        dialog_error(app, &err);
    }
}
