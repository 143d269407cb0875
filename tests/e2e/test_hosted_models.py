"""Hosted models on the web side, through the whole product."""

import hashlib
import json
import signal
from contextlib import closing

import pytest
from support.home import wait_for
from support.hosted import HOSTED, SECRET, Gemini, use_on_web
from support.searches import tavily
from support.servers import call, page
from support.stored_bytes import files_with
from support.terminal import Terminal


@pytest.mark.parametrize("kind", HOSTED)
def test_two_turns_with_searches(home, site, kind):
    site.pages["/search"] = tavily
    home.set("web.search_url", site.url)
    home.set("web.allow_private", site.address)
    home.set("web.search", "tavily")
    with closing(kind()) as server:
        use_on_web(home, server)
        first = home.json("ask", "--web", "Find a hotel")
        in_first_turn = len(server.completions)
        second = home.json("ask", "--in", first["conversation"], "And another?")
    for turn in first, second:
        assert turn["reply"] == "Found it." and len(turn["activity"]) >= 2
    assert SECRET not in json.dumps(server.completions[in_first_turn]), "it lasts for one turn"
    sent = [seen.body for seen in server.seen if seen.path.endswith("/completions")]
    recorded = [facts["digest"] for _, _, facts in home.records("model_request")]
    assert recorded == [hashlib.sha256(body).hexdigest() for body in sent]
    assert files_with(home.state, SECRET) == []


def test_doctor_fails_a_server_that_refuses_only_the_result_of_a_call(home, local_model):
    refusal = page({"error": {"message": "Bad history"}}, status=400)
    local_model.fallback = lambda seen: refusal if b'"tool"' in seen.body else call("get_time")
    with closing(Gemini()) as server:
        use_on_web(home, server)
        checks = {check["id"]: check for check in home.json("doctor", status=1)["checks"]}
    assert "failed when it was given the result" in checks["model.local"]["message"]
    assert "Bad history" in checks["model.local"]["detail"]
    assert checks["model.web.tools"]["status"] == checks["model.web.speed"]["status"] == "ok"
    assert "web.model_context" in checks["model.web.context"]["fix"]


def test_the_wait_for_a_busy_server_is_shown_and_can_be_cancelled(home, web_model):
    web_model.fallback = page("", status=529, Retry_After="200")
    with home.start("ask", "--web", "Hello") as asking:
        assert any("retry after 200 s" in line for line in asking.stderr)
        asking.send_signal(signal.SIGINT)
        assert asking.wait(30) != 0
    wait_for(home.is_idle, "the broker to end")
    with Terminal(home, 42, 20) as terminal:
        terminal.wait_for("New chat")
        terminal.press("Tab")
        terminal.wait_for("To WEB")
        terminal.enter("Hello")
        terminal.wait_for("Model busy; retry after 200 s")
        terminal.press("C-c")
        terminal.wait_for("Stopped", without="retry after")
        wait_for(home.is_idle, "the broker to end")
    assert len(web_model.completions) == 2
