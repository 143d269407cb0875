/* Choosing the model. A model is tried as a turn would use it, so it must be in the settings by
 * then. Unless the person keeps it, all that was there before comes back. */
#include "tui/admin/setup/settings_model.h"

#include <string.h>

#include "tui/kit/path_dialog.h"

/* What a choice of model changes. The engine and the embedder stay, since any model can use them.
 */
enum { LOCAL_KEY, WEB_KEY, LOCAL_URL, LOCAL_NAME, WEB_URL, WEB_NAME, SHARED, MODEL_FILE, CHANGED };
static const char *const changed[CHANGED] = {
    [LOCAL_KEY] = "local.model_key", [WEB_KEY] = "web.model_key", [LOCAL_URL] = "local.model_url",
    [LOCAL_NAME] = "local.model",    [WEB_URL] = "web.model_url", [WEB_NAME] = "web.model",
    [SHARED] = "model.shared",       [MODEL_FILE] = "model.file",
};

static bool read_values(const char *values[static CHANGED], struct arena *arena, struct error *err)
{
    struct settings settings;
    if (!settings_load(&settings, arena, err))
        return false;
    for (size_t i = 0; i < CHANGED; i++) {
        if (setting_find(changed[i])->type != SETTING_SECRET) {
            values[i] = settings_text(&settings, changed[i]);
            continue;
        }
        struct buf secret = { 0 };
        bool ok = settings_secret(changed[i], &secret, err);
        values[i] = arena_strdup(arena, buf_text(&secret));
        buf_free(&secret);
        if (!ok)
            return false;
    }
    return true;
}

static bool put_back(const char *const before[static CHANGED], struct arena *arena,
                     struct error *err)
{
    const char *now[CHANGED];
    if (!read_values(now, arena, err))
        return false;
    for (size_t i = 0; i < CHANGED; i++) {
        if (strcmp(now[i], before[i]) == 0)
            continue;
        if (!settings_store_one(changed[i], before[i], err))
            return false;
    }
    return true;
}

static struct servers servers_in(const char *const values[static CHANGED])
{
    struct servers servers = {
        .local = { "local", values[LOCAL_URL], values[LOCAL_NAME], values[LOCAL_KEY] },
        .web = { "web", values[WEB_URL], values[WEB_NAME], values[WEB_KEY] },
        .web_model = WEB_BUILT_IN,
    };
    if (values[WEB_URL][0] != '\0')
        servers.web_model = WEB_OWN_SERVER;
    else if (strcmp(values[SHARED], "on") == 0)
        servers.web_model = WEB_SAME_SERVER;
    return servers;
}

static bool use_own_file(struct app *app, struct dialog *where, struct arena *arena)
{
    for (;;) {
        const char *file = dialog_ask_file(app, where, arena);
        if (file == NULL)
            return false;
        if (use_builtin(app, file, arena))
            return true;
    }
}

bool ask_model(struct app *app, struct arena *arena)
{
    enum { BUILT_IN, SERVER, OWN_FILE };
    struct dialog which = {
        "The model",
        "Airlock is two assistants. " ON_LOCAL "Local" PLAIN
        " reads your files and has no internet. " ON_WEB "Web" PLAIN
        " has the internet and never sees your files.\n\nWhich model should they think with?",
        .choices = CHOICES("The built-in model, on this computer (easiest)",
                           "A server that I have, such as Ollama or LM Studio",
                           "A model file that I have (GGUF)")
    };
    struct error err;
    const char *before[CHANGED];
    if (!read_values(before, arena, &err)) {
        dialog_error(app, &err);
        return false;
    }
    struct servers servers = servers_in(before);
    if (servers.local.url[0] != '\0')
        which.selected = SERVER;
    struct dialog where = { "The model file", .text = "Where is it?" };
    for (;;) {
        which.selected = dialog_choose(app, which);
        if (which.selected < 0)
            return false;
        bool chosen;
        if (which.selected == SERVER)
            chosen = use_servers(app, &servers, arena);
        else if (which.selected == OWN_FILE)
            chosen = use_own_file(app, &where, arena);
        else
            chosen = use_builtin(app, NULL, arena);
        if (chosen && works_well_enough(app, arena))
            return true;
        if (!put_back(before, arena, &err))
            dialog_error(app, &err);
    }
}
