/* Changing settings, with the checks that need more than their spelling. */
#ifndef TUI_ADMIN_SETUP_CONFIGURE_H
#define TUI_ADMIN_SETUP_CONFIGURE_H

#include "base/settings.h"
#include "schemas/model.pb-c.h"

/* Runs the model broker with `words` (a side, a mode and its arguments), and gives its answer. */
MUST_CHECK Pb__ModelInfo *configure_ask_broker(const char *const *words, struct arena *arena,
                                               struct error *err);

/* Empty URLs choose the built-in model. Nothing is stored unless all of it is allowed. */
struct model_choice {
    const char *local_url, *name, *web_url, *web_name;
    bool shared;
};
MUST_CHECK bool configure_models(struct model_choice choice, struct arena *arena,
                                 struct error *err);

/* Paths may be relative. A model's address and a shared folder are checked as they would be used.
 */
MUST_CHECK bool configure_set(const char *key, struct string_list values, struct arena *arena,
                              struct error *err);

#endif
