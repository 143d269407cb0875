#include "tui/admin/setup/context_advice.h"

#include <string.h>

const char *context_setting(const struct settings *settings, const char *side)
{
    bool is_web_server = strcmp(side, "web") == 0 && settings_model_url(settings, side)[0] != '\0';
    if (is_web_server && settings_number(settings, "web.model_context") > 0)
        return "web.model_context";
    if (settings_number(settings, "model.context") > 0)
        return "model.context";
    return NULL;
}

const char *context_advice(const struct settings *settings, const char *side,
                           Pb__ModelInfo__Server server, unsigned tokens, struct arena *arena)
{
    const char *setting = context_setting(settings, side);
    if (setting != NULL)
        return arena_printf(arena, "If the model can read more, run: airlock config set %s TOKENS",
                            setting);
    if (settings_model_url(settings, side)[0] == '\0')
        return arena_printf(arena, "Run: airlock config set model.context %u", tokens);
    switch (server) {
    case PB__MODEL_INFO__SERVER__OLLAMA:
        return arena_printf(arena, "Start Ollama with OLLAMA_CONTEXT_LENGTH=%u or more.", tokens);
    case PB__MODEL_INFO__SERVER__LLAMA_SERVER:
        return arena_printf(arena, "Start llama-server with -c %u or more.", tokens);
    case PB__MODEL_INFO__SERVER__VLLM:
        return arena_printf(arena, "Start vLLM with --max-model-len %u or more.", tokens);
    case PB__MODEL_INFO__SERVER__LM_STUDIO:
        return arena_printf(
            arena, "Load the model in LM Studio, with a context length of %u or more.", tokens);
    default:
        break;
    }
    if (strcmp(side, "web") == 0)
        return "Look up the model's context size, and run: airlock config set web.model_context "
               "TOKENS";
    return arena_printf(arena,
                        "Give the server a context of %u or more, and run: airlock config set "
                        "model.context TOKENS",
                        tokens);
}
