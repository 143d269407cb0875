"""The built-in assistant's loop: its context, a small model's mistakes, and its web tools."""

import datetime
import json
import re

import pytest
from support.agents import calls_at_once, last_said
from support.servers import call, page, say


@pytest.fixture
def online(home, site):
    home.set("web.allow_private", site.address)
    home.set("web.search_url", site.url)
    return home


def test_each_side_knows_the_date_its_tools_and_the_next_step(home, local_model, web_model):
    home.run("ask", "--local", "Hello")
    home.run("ask", "--web", "Hello")
    local, web = (model.completions[0] for model in (local_model, web_model))
    assert str(datetime.date.today().year) in local["messages"][0]["content"]
    assert "Ask the web" in local["messages"][0]["content"]
    assert "move this conversation to local" in web["messages"][0]["content"]
    assert [tool["function"]["name"] for tool in web["tools"]] == ["web_search", "fetch_page"]
    assert "fetch_page" not in json.dumps(local) and str(home.folder) not in json.dumps(web)


def test_a_model_cannot_start_a_move_a_draft_or_a_conversation(home, local_model, web_model):
    for side, model in (("--web", web_model), ("--local", local_model)):
        model.script = [call("move"), call("draft", request="x"), say("/move\n/draft x\ns\ny")]
        home.run("ask", side, "Hello")
        assert "no such tool" in last_said(model)
    assert sorted(talk["side"] for talk in home.json("list")) == ["local", "web"]
    assert home.json("drafts", "--all") == [] and home.records("move") == []


def test_broken_arguments_never_enter_the_history(home, local_model):
    local_model.script = [calls_at_once(("read_file", '{"path": "a')), say("Sorry.")]
    assert home.json("ask", "--local", "Hello")["reply"] == "Sorry."
    asked = local_model.completions[-1]["messages"][-2]["tool_calls"][0]["function"]
    assert asked["arguments"] == "{}" and "JSON" in last_said(local_model)


def test_a_call_left_in_the_text_is_run_and_not_shown(home, local_model):
    (home.folder / "note.txt").write_text("The key is under the mat.")
    written = '<tool_call>[{"name": "read_file", "arguments": {"path": "note.txt"}}]</tool_call>'
    local_model.script = [say(*written), say("Under the mat.")]
    assert home.json("ask", "--local", "Where?")["reply"] == "Under the mat."
    assert "under the mat" in last_said(local_model)


def test_a_looping_model_is_made_to_answer_or_fails_clearly(home, local_model):
    (home.folder / "note.txt").write_text("Hello: the key is under the mat.")
    again = call("list_files")
    local_model.fallback = lambda seen: again if "tools" in seen.json else say("Nothing there.")
    assert home.json("ask", "--local", "Hello")["reply"] == "Nothing there."
    assert len(local_model.completions) == 5 and "under the mat" in last_said(local_model)
    local_model.fallback = again
    assert "no usable answer" in home.run("ask", "--local", "Hello", status=1).stderr


def test_old_turns_are_shortened_with_a_note_and_the_start_stays_stable(home, local_model):
    home.set("model.context", 4096)
    local_model.fallback = say("word " * 60)
    talk = home.json("ask", "--local", "Turn 0")["conversation"]
    turns = [home.json("ask", "--in", talk, f"Turn {n} " + "x" * 150) for n in range(1, 24)]
    prompts = [completion["messages"] for completion in local_model.completions]
    assert all(len(json.dumps(prompt)) < 3 * 4096 for prompt in prompts)
    for turn, prompt in zip(turns, prompts[1:], strict=True):
        noted = [step["kind"] for step in turn["activity"]] == ["shortened_history"]
        assert noted == (prompt[1]["content"] != "Turn 0")
    assert noted and [m["role"] for m in prompts[-1][:3]] == ["system", "user", "assistant"]
    changes = sum(new[: len(old)] != old for old, new in zip(prompts, prompts[1:], strict=False))
    assert 1 <= changes <= 4


def test_a_message_that_cannot_fit_fails_and_blocks_nothing(home, local_model):
    home.set("model.context", 4096)
    failed = home.json("ask", "--local", "word " * 9000, status=1)
    assert failed["error"]["code"] == "model_context" and local_model.completions == []
    assert home.json("ask", "--in", failed["conversation"], "Shorter")["reply"] == "Done."


def test_a_long_page_is_fetched_once_and_paged_with_nothing_left_out(online, web_model, site):
    online.set("model.context", 4096)
    site.pages["/long"] = page("".join(f"<p>Paragraph number {n}.</p>" for n in range(900)))
    url = f"{site.url}/long"
    crowded = calls_at_once(("fetch_page", "{}"), ("fetch_page", json.dumps({"url": url})))
    web_model.script = [crowded, call("fetch_page", url=url, page="2")]
    online.run("ask", "--web", "Hello")
    first = web_model.completions[1]["messages"][-1]["content"]
    assert f"Source: {url}" in first and "page 2" in first and len(first) < 4096
    assert "[Page 2 of" in last_said(web_model) and len(site.seen) == 1
    numbers = [int(n) for n in re.findall(r"number (\d+)", first + last_said(web_model))]
    assert len(numbers) > 50 and numbers == list(range(len(numbers)))


WIKIPEDIA = {"query": {"search": [{"title": "Heat pump", "snippet": "A <b>heat</b> &amp; cold"}]}}
BRAVE = {
    "web": {"results": [{"title": "Pumps", "url": "https://a.example/", "description": "Hot"}]}
}
DUCK = '<div class="web-result"><a href="https://a.example/">Pumps</a></div>'
SEARCHES = [
    ("wikipedia", page(WIKIPEDIA), ["Wikipedia only", "/wiki/Heat_pump", "A heat & cold"]),
    ("brave", page(BRAVE), ["Pumps", "https://a.example/", "Hot"]),
    ("duckduckgo", page(DUCK), ["Pumps", "https://a.example/"]),
    ("searxng", page({"results": []}), ["No results"]),
    ("searxng", page({"results": [], "unresponsive_engines": [["a", "CAPTCHA"]]}), ["Error"]),
    ("searxng", page("<html>Sign in</html>"), ["Error"]),
    ("wikipedia", page("Slow down", status=429), ["Error"]),
    ("duckduckgo", page('<form id="challenge-form">'), ["Error", "block"]),
]


def test_results_are_read_and_a_block_is_never_no_results(online, web_model, site):
    online.set("web.search_key", "key")
    online.set("web.contact", "home@example.org")
    for service, response, expected in SEARCHES:
        online.set("web.search", service)
        site.answer = lambda seen, response=response: response
        web_model.script = [call("web_search", query="heat pump")]
        step = online.json("ask", "--web", "Hello")["activity"][0]
        assert all(text in last_said(web_model) for text in expected), last_said(web_model)
        assert step["kind"] == ("could_not_read" if "Error" in expected else "searched_web")
        assert "home@example.org" in site.seen[-1].headers["User-Agent"]
