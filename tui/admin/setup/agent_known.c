/* For each agent that Airlock knows: where it is installed, and the settings that it gets. */
#include "tui/admin/setup/agent_known.h"

#include <string.h>

#include "base/memory.h"

/* The variables that these settings name are the adapter's. Whatever would be fetched at the start
 * is turned off, and so is what only serves a later session: no home lasts that long. Hermes's
 * search for tools is off too, since it would hide all of ours behind itself. */
static const struct known_agent agents[] = {
    { "hermes", NULL, .check = "\"$0\" acp --check && { [ -z \"$1\" ] || \"$1\" -c 'import mcp'; }",
      .cure = "it needs its makers' installer, or --path with its hermes-agent folder",
      .compile =
          "import compileall, contextlib, importlib\n"
          "for name in ('hermes_cli.main acp_adapter.entry acp_adapter.server run_agent '\n"
          "             'tools.mcp_tool mcp openai.resources httpcore hermes_state '\n"
          "             'anyio._backends._asyncio psutil unittest.mock').split():\n"
          "    with contextlib.suppress(Exception):\n"
          "        importlib.import_module(name)\n"
          "for name in 'acp_adapter agent hermes_cli plugins providers tools'.split():\n"
          "    with contextlib.suppress(Exception):\n"
          "        compileall.compile_dir(importlib.import_module(name).__path__[0], quiet=2)\n",
      .settings_file = ".hermes/config.yaml",
      .settings = "model:\n"
                  "  provider: custom\n"
                  "  base_url: ${OPENAI_BASE_URL}\n"
                  "  api_key: ${OPENAI_API_KEY}\n"
                  "  default: ${OPENAI_MODEL}\n"
                  "  context_length: ${AIRLOCK_CONTEXT_TOKENS}\n"
                  "agent:\n"
                  "  environment_probe: false\n"
                  "tools:\n"
                  "  tool_search:\n"
                  "    enabled: false\n"
                  "model_catalog:\n"
                  "  enabled: false\n"
                  "approvals:\n"
                  "  mode: manual\n"
                  "security:\n"
                  "  allow_lazy_installs: false\n"
                  "  tirith_enabled: false\n"
                  "auxiliary:\n"
                  "  title_generation:\n"
                  "    enabled: false\n"
                  "memory:\n"
                  "  nudge_interval: 0\n"
                  "skills:\n"
                  "  creation_nudge_interval: 0\n",
      .variables = { "HERMES_DISABLE_LAZY_INSTALLS=1" }, .context_needed = 64000 },
    { "opencode", ".opencode/bin/opencode",
      .check = "LD_PRELOAD=/airlock/main-stack.so \"$0\" --version", .cure = "install it again",
      .settings_file = ".config/opencode/opencode.json",
      .settings =
          "{\n"
          "  \"model\": \"airlock/airlock\",\n"
          "  \"enabled_providers\": [\"airlock\"],\n"
          "  \"provider\": { \"airlock\": {\n"
          "    \"npm\": \"@ai-sdk/openai-compatible\",\n"
          "    \"options\": { \"baseURL\": \"{env:OPENAI_BASE_URL}\" },\n"
          "    \"models\": { \"airlock\": {\n"
          "      \"limit\": { \"context\": {env:AIRLOCK_CONTEXT_TOKENS}, \"output\": 4096 }\n"
          "    } }\n"
          "  } },\n"
          "  \"agent\": { \"title\": { \"disable\": true } },\n"
          "  \"permission\": { \"webfetch\": \"deny\", \"websearch\": \"deny\" },\n"
          "  \"share\": \"disabled\",\n"
          "  \"snapshot\": false,\n"
          "  \"autoupdate\": false\n"
          "}\n",
      .variables = { "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
                     "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_PURE=1" },
      .context_needed = 16000 },
};

const struct known_agent *known_agent(const char *name)
{
    for (size_t i = 0; i < COUNT(agents); i++)
        if (strcmp(agents[i].name, name) == 0)
            return &agents[i];
    return NULL;
}
