/* Setting up the built-in model: say what it takes, then do it. Nothing here prints or asks. */
#ifndef AGENTS_ENGINE_BUILTIN_MODEL_H
#define AGENTS_ENGINE_BUILTIN_MODEL_H

#include "agents/engine/builtin_catalogue.h"
#include "base/settings.h"

/* The file that marks our own folder of conda-forge's llama.cpp as whole. */
#define BUILTIN_COMPLETE "airlock-complete"

#define BUILTIN_WORDS_ONLY "Files are searched by their words only, not by their meaning."
#define BUILTIN_EMBEDDER_CURE "Get the embedder: airlock model get --embedder"

/* They are installed in this order, and each is stored in the settings as soon as it is there. */
enum builtin_part { PART_ENGINE, PART_MODEL, PART_EMBEDDER };

/* Zeroed, it asks for whatever is missing. */
struct builtin_wish {
    const char *file; /* a GGUF file that the person has, to use as the model */
    const char *name; /* or a model from the catalogue */
    bool engine;      /* the fast engine, even if another is there */
    bool embedder;    /* the embedder, and the engine if that needs it */
    bool no_model;

    /* What has been declined, or has failed. */
    bool no_fast_engine, no_embedder;
};

/* One thing to download. */
struct builtin_step {
    enum builtin_part part;
    const char *name;   /* "Qwen3.5 4B" */
    const char *source; /* a host, or "conda-forge" */
    uint64_t bytes;     /* the whole of it; an estimate for conda-forge's */
    uint64_t present;   /* how much an earlier try left on the disk */
    struct Pb__Download *job;
};

struct builtin_plan {
    /* What model.server, model.file and model.embedding_file will be. NULL leaves one as it is. */
    const char *server, *file, *embedder;
    const char *archive, *folder; /* a release to unpack, and where to; NULL if there is none */
    bool slow;                    /* the server is conda-forge's */
    struct catalogue catalogue;
    const struct catalogue_entry *model; /* NULL unless `file` is from the catalogue */
    struct builtin_step steps[4];
    size_t step_count;   /* 0 when all is on this machine, and there is nothing to ask */
    bool optional;       /* what was wished for works without any of the steps */
    const char *summary; /* for the person: a line for each step, the total, and what to expect */
};

/* Whether the settings name a model file and a server, and both are there. */
bool builtin_ready(const struct settings *settings);
/* Whether they name an embedder: a file that is there, or a model on the local side's server. */
bool builtin_has_embedder(const struct settings *settings);

/* "4.6 GB" or "205 MB". */
NEVER_NULL const char *builtin_size(uint64_t bytes, struct arena *arena);
/* "Qwen3.5 2B: 1.3 GB, about 15 seconds for an answer". */
NEVER_NULL const char *builtin_describe(const struct builtin_plan *plan,
                                        const struct catalogue_entry *model, struct arena *arena);

/* Uses no network and changes nothing. Fails if the disk is too full. */
MUST_CHECK bool builtin_plan(struct builtin_plan *plan, struct builtin_wish wish,
                             struct arena *arena, struct error *err);

/* Called several times a second. `done` stays 0 for a step that cannot tell. False cancels, with
 * ERR_CANCELLED; the next try goes on from there. */
typedef bool builtin_progress(void *context, const struct builtin_step *step, uint64_t done);

/* Carries out one part of the plan, and stores its setting. */
MUST_CHECK bool builtin_install(const struct builtin_plan *plan, enum builtin_part part,
                                builtin_progress *progress, void *context, struct error *err);

/* The command line and the screens each lead the person through set-up in their own way. */
struct builtin_guide {
    /* False if they do not. To have another plan made, it changes `wish` and sets `*again`. */
    bool (*agree)(void *context, const struct builtin_plan *plan, struct builtin_wish *wish,
                  bool *again, struct error *err);
    /* Calls builtin_install(). */
    bool (*install)(void *context, const struct builtin_plan *plan, enum builtin_part part,
                    struct error *err);
    /* Tells of a failure that set-up gets past, and of what follows from it. */
    void (*setback)(void *context, const struct error *why, const char *outcome);
    /* The model did not arrive. True if they take `next`, which is NULL after the last one. */
    bool (*offer_next)(void *context, const struct builtin_plan *plan,
                       const struct catalogue_entry *next, struct error *why);
    void *context;
};

/* Plans, asks and installs, and falls to the next choice where one fails. */
MUST_CHECK bool builtin_set_up(struct builtin_wish wish, const struct builtin_guide *guide,
                               struct arena *arena, struct error *err);

#endif
