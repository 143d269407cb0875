/* Asking which servers the two sides use. Esc goes back to the question before. */
#include <stdio.h>
#include <string.h>

#include "tui/admin/setup/configure.h"
#include "tui/admin/setup/settings_model.h"
#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/kit/waiting.h"

static bool is_web(const struct server *server)
{
    return strcmp(server->side, "web") == 0;
}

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

/* People leave out the start and the end: "pi.local:11434". A web side's server with no port is a
 * hosted one, and its key must not cross the internet in the clear. */
static const char *whole_url(const char *typed, bool may_be_hosted, struct arena *arena)
{
    const char *url = typed;
    if (strstr(typed, "://") == NULL) {
        bool has_port = typed[strcspn(typed, ":/")] == ':';
        const char *scheme = "http";
        if (may_be_hosted && !has_port)
            scheme = "https";
        url = arena_printf(arena, "%s://%s", scheme, typed);
    }
    const char *host = strstr(url, "://") + 3;
    const char *path = strchr(host, '/');
    if (path == NULL)
        return arena_printf(arena, "%s/v1", url);
    if (strcmp(path, "/") == 0)
        return arena_printf(arena, "%sv1", url);
    return url;
}

/* Each of these questions gives false, and changes nothing, if the person went back. */
static bool type_model(struct app *app, struct server *server, const char *why, struct arena *arena)
{
    struct dialog which = {
        "Which model?", arena_printf(arena, "%s\n\nTo go on anyway, type the model's name.", why),
        .answer = server->name
    };
    const char *name = dialog_ask(app, which, arena);
    if (name == NULL)
        return false;
    server->name = name;
    return true;
}

static bool pick_model(struct app *app, struct server *server, const char *names,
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
    if (models.count == 0)
        return type_model(app, server,
                          "The server named no models. Check that it has one, or press Esc to "
                          "check its address and key.",
                          arena);
    int chosen = 0;
    if (models.count > 1)
        chosen = dialog_choose(app, which);
    if (chosen < 0)
        return false;
    server->name = models.items[chosen];
    return true;
}

static const char *key_advice(const struct server *server, bool refused)
{
    if (refused && server->key[0] == '\0')
        return TROUBLE "The server wants a key." PLAIN " Paste it here.";
    if (refused)
        return TROUBLE "The server refused that key." PLAIN " Copy the whole key again, and paste "
                       "it here.";
    if (server->key[0] != '\0')
        return "To leave it as it is, just press Enter.";
    if (is_web(server))
        return "For a hosted model, paste the API key from your account there.\n" DIM
               "For a server at home with no key, just press Enter.";
    return "Most servers at home have none: just press Enter.";
}

static bool ask_key(struct app *app, struct server *server, bool refused, struct arena *arena)
{
    struct dialog key = { "The server's key", key_advice(server, refused), .secret = true };
    const char *secret = dialog_ask(app, key, arena);
    if (secret == NULL)
        return false;
    if (secret[0] != '\0' || refused)
        server->key = secret;
    return true;
}

/* Asks for the key until the server takes it, and then for the model. */
static bool ask_key_and_model(struct app *app, struct server *server, struct arena *arena)
{
    const char *setting = arena_printf(arena, "%s.model_key", server->side);
    for (bool refused = false; ask_key(app, server, refused, arena); refused = true) {
        if (!settings_write(app, setting, server->key, arena)) /* where the broker finds it */
            return false;
        struct error err;
        const char *names =
            waiting_work(app, "Asking the server", list_models, server, arena, &err);
        if (names != NULL)
            return pick_model(app, server, names, arena);
        if (err.code == ERR_MODEL_DOWN)
            return type_model(app, server,
                              TROUBLE "No server could be reached there." PLAIN
                                      " Check that it is running, and press Esc to check its "
                                      "address.",
                              arena);
        if (err.code != ERR_MODEL) {
            dialog_error(app, &err);
            return false;
        }
    }
    return false;
}

static bool ask_address(struct app *app, struct server *server, struct arena *arena)
{
    struct dialog address = {
        arena_printf(arena, "The address of the %s side's server", server->side),
        "It will see your files, so it must be in your house.\n" DIM
        "Ollama on this computer is localhost:11434, LM Studio localhost:1234.",
        .answer = server->url
    };
    if (is_web(server))
        address.text =
            "The web side's server may be anywhere. Whoever runs it sees all that Web "
            "is asked.\n" DIM "A hosted one has an address like https://api.openai.com/v1.";
    const char *typed = "";
    while (typed[0] == '\0') {
        typed = dialog_ask(app, address, arena);
        if (typed == NULL)
            return false;
    }
    const char *url = whole_url(typed, is_web(server), arena);
    if (strcmp(url, server->url) != 0)
        server->key = ""; /* one server's key never goes to another */
    server->url = url;
    return true;
}

static bool ask_server(struct app *app, struct server *server, struct arena *arena)
{
    while (ask_address(app, server, arena))
        if (ask_key_and_model(app, server, arena))
            return true;
    return false;
}

/* configure_models() refuses this too, but in the command line's terms. */
static bool are_two_servers(struct app *app, const struct servers *servers, struct arena *arena)
{
    const char *words[] = { "local", "--same", servers->local.url, servers->web.url, NULL };
    struct error err;
    if (configure_ask_broker(words, arena, &err) != NULL)
        return true;
    if (err.code == ERR_POLICY)
        dialog_tell(app, "That is Local's server",
                    "Give Web the built-in model or a different server, or choose \"The same "
                    "server\".");
    else
        dialog_error(app, &err);
    return false;
}

/* Gets what the web side's choice needs, and stores the models of both sides. */
static bool settle_web(struct app *app, struct servers *servers, struct arena *arena)
{
    struct model_choice choice = { servers->local.url, servers->local.name, "", "",
                                   .shared = servers->web_model == WEB_SAME_SERVER };
    if (servers->web_model == WEB_BUILT_IN && !get_builtin_for_web(app, arena))
        return false;
    if (servers->web_model == WEB_OWN_SERVER) {
        if (!ask_server(app, &servers->web, arena))
            return false;
        if (!are_two_servers(app, servers, arena))
            return false;
        choice.web_url = servers->web.url;
        choice.web_name = servers->web.name;
    } else if (!settings_write(app, "web.model_key", "", arena)) { /* it was for another server */
        return false;
    }
    struct error err;
    if (!configure_models(choice, arena, &err)) {
        dialog_error(app, &err);
        return false;
    }
    if (servers->web_model != WEB_BUILT_IN)
        offer_embedder(app, arena);
    return true;
}

static bool ask_web(struct app *app, struct servers *servers, struct arena *arena)
{
    struct dialog which = {
        "A model for the web side",
        "Web needs a model too. If both sides use one server, Local could pass secrets to Web "
        "through it, without asking you.",
        .choices = CHOICES([WEB_BUILT_IN] = "The built-in model (safe and easy)",
                           [WEB_OWN_SERVER] = "Another server, or a hosted model",
                           [WEB_SAME_SERVER] = "The same server (less safe)"),
        .selected = (int)servers->web_model
    };
    for (;;) {
        which.selected = dialog_choose(app, which);
        if (which.selected < 0)
            return false;
        servers->web_model = (enum web_model)which.selected;
        if (settle_web(app, servers, arena))
            return true;
    }
}

bool use_servers(struct app *app, struct servers *servers, struct arena *arena)
{
    while (ask_server(app, &servers->local, arena))
        if (ask_web(app, servers, arena))
            return true;
    return false;
}
