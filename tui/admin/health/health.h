/* Checks of this machine and this set-up, for `airlock doctor` and the first run. */
#ifndef TUI_ADMIN_HEALTH_HEALTH_H
#define TUI_ADMIN_HEALTH_HEALTH_H

#include "base/settings.h"

enum health_state { HEALTH_OK, HEALTH_WARNING, HEALTH_FAILED };

/* Scripts rely on the ids:
 * - walls.start, .network, .sockets, .web_files, .local_files, .keys and .kernel;
 * - model.local and model.web, each also with .tools, .context and .speed;
 * - model.local.cloud, model.engine, model.embedder and model.shared;
 * - bound, or bound.REASON for each setting that voids it;
 * - remote.link, remote.ends and remote.adds;
 * - files.modes, files.keys, accounts, search and log;
 * - settings, which appears alone if the settings file is broken.
 * `doctor --walls` runs only those of the walls and the bound. */
struct health_check {
    const char *id;
    enum health_state state;
    const char *words;  /* what was found, in our own words */
    const char *fix;    /* what to do about it; "" if nothing, or if `words` has said it */
    const char *detail; /* anyone's words, to be escaped where they are shown; may be "" */
    bool repeats;       /* an earlier check has told the person the same */
};

/* Starts with just the arena, and the listener if there is one. */
struct health {
    struct arena *arena;
    void (*listener)(void *context, const struct health_check *check); /* hears each as it ends */
    void (*announce)(void *context, const char *step); /* optional: hears of each slow step */
    void *context;
    bool keeps_repeats; /* for a program, which looks each check up by its id */
    struct health_check **checks;
    size_t count;
    enum health_state worst;
};

enum health_part {
    HEALTH_WALLS = 1 << 0,  /* starts real cells; quick, and needs no set-up */
    HEALTH_FILES = 1 << 1,  /* keys, file modes and accounts */
    HEALTH_MODELS = 1 << 2, /* asks each model server a question, so it may be slow */
    HEALTH_SEARCH = 1 << 3,
    HEALTH_LOG = 1 << 4,
    HEALTH_ALL = (1 << 5) - 1,
};

/* Runs the checks of `parts`, and adds them to the list. Prints nothing. */
void health_run(struct health *health, unsigned parts);
/* "ok", "warning" or "failed". */
const char *health_state_name(enum health_state state);

/* For the files that hold the checks. */
void health_add(struct health *health, struct health_check check);
struct health_check health_failure(const char *id, const char *subject, const struct error *err,
                                   struct arena *arena);
void health_add_error(struct health *health, const char *id, const char *subject,
                      const struct error *err);
void health_accounts(struct health *health);
void health_walls(struct health *health, const struct settings *settings);
void health_models(struct health *health, const struct settings *settings);
void health_far(struct health *health, const struct settings *settings);
void health_search(struct health *health, const struct settings *settings);

#endif
