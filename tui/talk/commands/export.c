#include <string.h>

#include "tui/talk/command_output.h"
#include "tui/talk/commands/commands.h"

bool export_command(struct invocation *call, struct error *err)
{
    bool save = option(call, "save") != NULL;
    const char *name = option(call, "format");
    if (name == NULL)
        name = call->json && !save ? "json" : "markdown";
    bool json = strcmp(name, "json") == 0;
    if (!json && strcmp(name, "markdown") != 0 && strcmp(name, "md") != 0)
        return wrong_usage(call, err, "The format is markdown or json.");
    struct saved saved = { .asker.call = call };
    const char *text =
        outbox_export(call->client, call->args[0], json ? EXPORT_JSON : EXPORT_MARKDOWN,
                      save ? &saved : NULL, call->arena, err);
    if (text == NULL)
        return false;
    if (save) {
        print_saved(call, saved);
    } else {
        call->result = json ? json_loads(text, 0, NULL) : json_pack("{ss}", "text", text);
        print_document(call, text);
    }
    return true;
}
