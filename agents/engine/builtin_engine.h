/* The engine: llama.cpp's llama-server, which runs the built-in model and the embedder. */
#ifndef AGENTS_ENGINE_BUILTIN_ENGINE_H
#define AGENTS_ENGINE_BUILTIN_ENGINE_H

#include "base/arena.h"
#include "base/error.h"

/* In the data folder: conda-forge's build, and the start of the name of an unpacked release. */
#define ENGINE_CONDA_FOLDER "llama.cpp"
#define ENGINE_FOLDER_PREFIX "engine-"

#define ENGINE_SLOW_WORDS                                                                          \
    "This engine, conda-forge's llama.cpp, is slow: answers take several times as long."
#define ENGINE_SLOW_CURE "Get the fast one: airlock model get --engine"

/* Whether set-up put that program there, and not the person. */
bool engine_is_ours(const char *server);
/* Whether it is conda-forge's build, whoever installed it. */
bool engine_is_slow(const char *server, struct arena *arena);

/* Unpacks a release in a cell, and tries its server in another. `folder` appears only if both
 * succeed. */
MUST_CHECK bool engine_unpack(const char *archive, const char *folder, struct error *err);

/* Why an engine failed, from its log. Only for one that was given no private text. */
NEVER_NULL const char *engine_log_reason(int log, struct arena *arena);

#endif
