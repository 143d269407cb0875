#!/bin/sh
# What `./run test-agents [PYTEST]` does: installs two real agents into build/real-agents, and runs
# tests/real_agents on the optimized build. The agents run only in cells. Needs npm, and Python
# 3.11 to 3.13.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/setup.sh
. "$root/scripts/setup.sh"
cd "$root"
hermes='hermes-agent[acp,mcp]==0.19.0'
opencode='opencode-ai@1.19.5'
agents=$root/build/real-agents

install_packages build test
install_test_tools
build "$root/build"
if [ "$(cat "$agents/installed" 2>/dev/null)" != "$hermes $opencode" ]; then
    if ! command -v npm >/dev/null; then
        say "These tests need npm, to install OpenCode. Install the package npm."
        exit 1
    fi
    say "Installing $hermes and $opencode into build/real-agents."
    build/venv/bin/python -m venv "$agents/hermes"
    "$agents/hermes/bin/pip" install -q "$hermes" >&2
    npm install --ignore-scripts --no-audit --no-fund --prefix "$agents/opencode" "$opencode" >&2
    echo "$hermes $opencode" >"$agents/installed"
fi
AIRLOCK_TEST_BUILD=build exec build/venv/bin/pytest tests/real_agents "$@"
