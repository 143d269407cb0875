/* Choosing the model, and trying it. */
#include <stdio.h>
#include <string.h>

#include "tui/admin/setup/configure.h"
#include "tui/admin/setup/settings_view.h"
#include "tui/kit/escape.h"
#include "tui/kit/path_dialog.h"
#include "tui/kit/waiting.h"

struct server {
    const char *side, *url, *name;
};

/* Reports their names, one a line, as far as they fit. */
static bool list_models(const void *context, struct work_report *report, struct arena *arena,
                        struct error *err)
{
    const struct server *server = context;
    const char *words[] = { server->side, "--list", server->url, NULL };
    const Pb__ModelInfo *info = configure_ask_broker(words, arena, err);
    if (info == NULL)
        return false;
    size_t len = 0;
    for (size_t i = 0; i < info->n_models; i++) {
        if (len + strlen(info->models[i]) + 1 < sizeof report->text)
            snprintf(report->text + len, sizeof report->text - len, "%s\n", info->models[i]);
        len = strlen(report->text);
    }
    return true;
}

/* People leave out the start and the end: "pi.local:11434". */
static const char *whole_url(const char *typed, struct arena *arena)
{
    const char *url = typed;
    if (strstr(typed, "://") == NULL)
        url = arena_printf(arena, "http://%s", typed);
    const char *host = strstr(url, "://") + 3;
    const char *path = strchr(host, '/');
    if (path == NULL)
        return arena_printf(arena, "%s/v1", url);
    if (strcmp(path, "/") == 0)
        return arena_printf(arena, "%sv1", url);
    return url;
}

static const char *pick_model(struct app *app, const char *names, const struct server *server,
                              struct arena *arena)
{
    struct dialog which = { .title = "Which model?", .searchable = true };
    struct string_list models = { 0 };
    struct slice rest = slice_of(names);
    struct slice name;
    while (slice_split(&rest, '\n', &name) && name.len > 0) {
        if (slice_equal(name, slice_of(server->name)))
            which.selected = (int)which.choices.count;
        ARENA_PUSH(arena, models.items, models.count, arena_text(arena, name));
        rows_add(&which.choices, arena, "%s", escape_line(arena_text(arena, name), arena));
    }
    if (which.choices.count == 0) {
        which.text = "Type the model's name, as that server knows it.\n" DIM
                     "It gave no list. To check its address and key again, press Esc.";
        which.answer = server->name;
        return dialog_ask(app, which, arena);
    }
    if (which.choices.count == 1)
        return models.items[0];
    int chosen = dialog_choose(app, which);
    if (chosen < 0)
        return NULL;
    return models.items[chosen];
}

/* False if the person left, or the key could not be stored. A new address never keeps the old
 * one's key. */
static bool ask_key(struct app *app, const char *side, bool same_address, struct arena *arena)
{
    struct dialog key = { "The server's key", "Most servers at home have none: just press Enter.",
                          .secret = true };
    if (same_address)
        key.text = "To leave it as it is, just press Enter.";
    const char *secret = dialog_ask(app, key, arena);
    if (secret == NULL)
        return false;
    if (same_address && secret[0] == '\0')
        return true;
    return settings_write(app, arena_printf(arena, "%s.model_key", side), secret, arena);
}

/* Asks until a server answers and a model is picked. False if the person left. */
static bool ask_server(struct app *app, struct server *server, const char *text,
                       struct arena *arena)
{
    struct dialog address = { arena_printf(arena, "The address of the %s side's server",
                                           server->side),
                              .text = text, .answer = server->url };
    for (;;) {
        address.answer = dialog_ask(app, address, arena);
        if (address.answer == NULL)
            return false;
        if (address.answer[0] == '\0')
            continue;
        bool same_address = strcmp(address.answer, server->url) == 0;
        if (!ask_key(app, server->side, same_address, arena))
            continue;
        struct error err;
        server->url = whole_url(address.answer, arena);
        const char *names =
            waiting_work(app, "Asking the server", list_models, server, arena, &err);
        if (names == NULL) {
            dialog_error(app, &err);
            continue;
        }
        server->name = pick_model(app, names, server, arena);
        if (server->name != NULL)
            return true;
    }
}

static bool ask_servers(struct app *app, struct arena *arena, struct error *err)
{
    enum { ANOTHER, SAME };
    struct settings now;
    if (!settings_load(&now, arena, err))
        return false;
    struct server local = { "local", settings_text(&now, "local.model_url"),
                            settings_text(&now, "local.model") };
    struct server web = { "web", settings_text(&now, "web.model_url"),
                          settings_text(&now, "web.model") };
    struct dialog which = {
        "A model for the web side",
        "The web side needs a model too. If both sides use one server, Local could use it to "
        "pass hints to Web without going through the airlock.",
        .choices = CHOICES("Another server (safer)", "The same server (less safe)")
    };
    const char *local_advice =
        "It will see your files, so it must be in your house.\n" DIM
        "Ollama on this computer is localhost:11434, LM Studio localhost:1234.";
    if (!ask_server(app, &local, local_advice, arena))
        return fail(err, ERR_CANCELLED, "Stopped.");
    int chosen = dialog_choose(app, which);
    if (chosen < 0)
        return fail(err, ERR_CANCELLED, "Stopped.");
    if (chosen == ANOTHER) {
        const char *web_advice =
            "The web side's server may be anywhere. Whoever runs it sees all that Web is "
            "asked.\n" DIM "A hosted one has an address like https://api.openai.com/v1.";
        if (!ask_server(app, &web, web_advice, arena))
            return fail(err, ERR_CANCELLED, "Stopped.");
    } else {
        web.url = "";
        web.name = "";
    }
    struct model_choice choice = { local.url, local.name, web.url, web.name,
                                   .shared = chosen == SAME };
    return configure_models(choice, arena, err);
}

/* A key is stored so that its server can be tried. If none is taken, the old keys come back. */
static bool use_servers(struct app *app, struct arena *arena, struct error *err)
{
    static const char *const names[] = { "local.model_key", "web.model_key" };
    struct buf old[COUNT(names)] = { 0 };
    bool have_old = settings_secret(names[0], &old[0], err);
    if (have_old)
        have_old = settings_secret(names[1], &old[1], err);
    bool taken = false;
    if (have_old)
        taken = ask_servers(app, arena, err);
    for (size_t i = 0; i < COUNT(names); i++) {
        if (have_old && !taken)
            settings_write(app, names[i], buf_text(&old[i]), arena);
        buf_free(&old[i]);
    }
    return taken;
}

static bool works_well_enough(struct app *app, struct arena *arena)
{
    enum { USE_IT, CHOOSE_ANOTHER };
    struct dialog question = { "The model", health_words(app, HEALTH_MODELS, arena),
                               .choices = CHOICES("Use this model", "Choose another") };
    bool in_trouble = question.text == NULL || question.text[0] == TROUBLE[0];
    if (in_trouble)
        question.selected = CHOOSE_ANOTHER;
    return dialog_choose(app, question) == USE_IT;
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
    struct settings now;
    if (settings_read(app, &now, arena) && settings_text(&now, "local.model_url")[0] != '\0')
        which.selected = SERVER;
    struct dialog where = { "The model file", .text = "Where is it?" };
    for (;;) {
        which.selected = dialog_choose(app, which);
        if (which.selected < 0)
            return false;
        const char *file = NULL;
        struct error err;
        if (which.selected == OWN_FILE) {
            file = dialog_ask_file(app, &where, arena);
            if (file == NULL)
                continue;
        }
        bool chosen;
        if (which.selected == SERVER)
            chosen = use_servers(app, arena, &err);
        else
            chosen = use_builtin(app, file, arena, &err);
        if (!chosen) {
            dialog_error(app, &err);
            continue;
        }
        if (which.selected == SERVER)
            offer_embedder(app, arena);
        if (works_well_enough(app, arena))
            return true;
    }
}
