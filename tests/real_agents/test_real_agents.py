"""Hermes Agent and OpenCode, in real cells, against scripted models. See scripts/test-agents.sh."""

import subprocess

import pytest
from support.agents import last_said, round_trip, search_sum_and_remember, set_context
from support.build import ROOT
from support.hermes import lay_out_real
from support.servers import call, page, say

INSTALLED = ROOT / "build/real-agents"
PROGRAMS = {"hermes": "hermes/bin/hermes", "opencode": "opencode/*/opencode-linux-*/bin/opencode"}
SHELLS = {"hermes": "terminal", "opencode": "bash"}

pytestmark = pytest.mark.timeout(1800)


@pytest.fixture(params=PROGRAMS)
def agent(request, home, local_model, web_model):
    set_context(131072, local_model, web_model)
    if request.param == "installer":
        lay_out_real(home.root)
    else:
        home.env["PATH"] += f":{min(INSTALLED.glob(PROGRAMS[request.param])).parent}"
    name = request.param.replace("installer", "hermes")
    assert home.json("agent", "add", name)["warnings"] == []
    return name


@pytest.mark.parametrize("agent", [*PROGRAMS, "installer"], indirect=True)
def test_the_round_trip(agent, home, local_model, web_model, site):
    round_trip(home, local_model, web_model, site)
    for model in (web_model, local_model):
        assert agent in model.completions[0]["messages"][0]["content"].lower()
    assert home.json("config", "get", "web.own_files")["value"] == "on"
    search_sum_and_remember(home, local_model)


def test_its_own_shell_reads_the_files_and_reaches_no_listener(agent, home, local_model, site):
    (home.folder / "note.txt").write_text("Blue heron\n")
    command = (
        f"cat {home.folder}/note.txt; bash -c 'echo GET /knock HTTP/1.0 "
        f">/dev/tcp/127.0.0.1/{site.server_port}'; echo status=$?"
    )
    local_model.script = [call(SHELLS[agent], command=command, description="Try"), say("No luck.")]
    done = home.run("ask", "--local", "Try it")
    assert "No luck." in done.stdout and "Ran a command" in done.stdout + done.stderr
    assert all(part in last_said(local_model) for part in ("Blue heron", "refused", "status=1"))
    assert site.seen == []

    outside = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
    assert "status=0" in outside.stdout


def test_a_model_failure_is_no_answer(agent, home, web_model):
    web_model.fallback = page({"error": {"message": "The disk is on fire"}}, status=500)
    failed = home.json("ask", "--web", "Hello", status=1)
    assert "The disk is on fire" in str(failed["error"])
    assert [m["text"] for m in home.json("show", failed["conversation"])["messages"]] == ["Hello"]


@pytest.mark.parametrize("agent", ["hermes"], indirect=True)
def test_hermes_says_when_the_context_is_too_small(agent, home, web_model):
    set_context(32768, web_model)
    (warning,) = home.json("agent", "add", agent)["warnings"]
    assert "64000" in warning and "web model has 32768" in warning
    assert "64,000" in home.run("ask", "--web", "Hello", status=1).stderr
