/* Setting up the built-in model: say what it takes, then do it. Nothing here prints or asks. */
#ifndef TUI_SETUP_BUILTIN_MODEL_H
#define TUI_SETUP_BUILTIN_MODEL_H

#include "base/settings.h"

/* The file that marks our own llama.cpp folder as whole. */
#define BUILTIN_COMPLETE "airlock-complete"

/* One thing to download. */
struct builtin_step {
    const char *name;   /* "Gemma 4 E4B" */
    const char *source; /* a host, or "conda-forge" */
    uint64_t bytes;     /* the whole of it; an estimate for llama.cpp */
    uint64_t present;   /* how much an earlier try left on the disk */
    struct Pb__Download *job;
};

struct builtin_plan {
    const char *file, *server; /* what model.file and model.server will be */
    struct builtin_step steps[3];
    size_t step_count;   /* 0 when all is on this machine, and there is nothing to ask */
    const char *summary; /* for the person: a line for each step, then the total and the folder */
};

/* Whether the settings name a model file and a server, and both are there. */
bool builtin_ready(const struct settings *settings);

/* "4.6 GB" or "205 MB". */
NEVER_NULL const char *builtin_size(uint64_t bytes, struct arena *arena);

/* Uses no network and changes nothing. `file` is a GGUF file that the person named, or NULL for the
 * one in the settings, or else one that suits this machine's memory. Fails if the disk is too full.
 */
MUST_CHECK bool builtin_plan(struct builtin_plan *plan, const char *file, struct arena *arena,
                             struct error *err);

/* Called several times a second. `done` stays 0 for a step that cannot tell. False cancels, with
 * ERR_CANCELLED; the next try goes on from there. */
typedef bool builtin_progress(void *context, const struct builtin_step *step, uint64_t done);

/* Carries out the plan, and stores model.file and model.server. */
MUST_CHECK bool builtin_install(const struct builtin_plan *plan, builtin_progress *progress,
                                void *context, struct error *err);

#endif
