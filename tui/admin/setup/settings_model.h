/* The parts of the set-up step that chooses the model. */
#ifndef TUI_ADMIN_SETUP_SETTINGS_MODEL_H
#define TUI_ADMIN_SETUP_SETTINGS_MODEL_H

#include "tui/admin/setup/settings_view.h"

/* What the person last gave for one side, so that a question which comes again starts from it. No
 * field is ever NULL, and the key is always that of the address. */
struct server {
    const char *side, *url, *name, *key;
};

enum web_model { WEB_BUILT_IN, WEB_OWN_SERVER, WEB_SAME_SERVER };

struct servers {
    struct server local, web;
    enum web_model web_model;
};

/* settings_servers.c: asks for both sides, and stores the answers. False if the person went back.
 * It may have stored keys even then. */
bool use_servers(struct app *app, struct servers *servers, struct arena *arena);

/* settings_download.c. Each shows any failure itself. */
/* Gets the built-in model, or uses `file` for it if that is not NULL, and gives it to both sides.
 */
bool use_builtin(struct app *app, const char *file, struct arena *arena);
/* These two are for a person who uses a server. The first offers the embedder too. */
bool get_builtin_for_web(struct app *app, struct arena *arena);
void offer_embedder(struct app *app, struct arena *arena);

/* settings_trial.c: tries the models that the settings name. True if the person keeps them. */
bool works_well_enough(struct app *app, struct arena *arena);

#endif
