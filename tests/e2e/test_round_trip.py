"""The whole trip through the command line, with real cells."""

import hashlib
import json

import pytest
from support.servers import call, page, say

SECRET = "OR-55120-88"


@pytest.fixture
def household(home, site):
    (home.folder / "policy.txt").write_text(f"2019 Subaru Outback in Oregon. Policy {SECRET}.\n")
    site.pages["/rates"] = page("<title>Rates</title><p>Acme asks $900 a year.</p>")
    result = {"title": "Rates", "url": f"{site.url}/rates", "content": "Car insurance"}
    site.pages["/search"] = page({"results": [result]})
    home.set("web.allow_private", site.address)
    home.set("web.search", "searxng")
    home.set("web.search_url", site.url)
    return home


def test_from_the_web_to_local_and_back_through_the_airlock(
    household, local_model, web_model, site
):
    home = household
    web_model.script = [
        call("web_search", query="car insurance"),
        call("fetch_page", url=f"{site.url}/rates"),
        say("Acme asks ", "$900."),
    ]
    first = home.json("ask", "--web", "What does car insurance cost?")
    assert (first["side"], first["reply"]) == ("web", "Acme asks $900.")
    assert "Acme asks $900 a year." in web_model.completions[-1]["messages"][-1]["content"]
    talk = first["conversation"]

    assert home.json("move", talk)["conversation"] == talk
    local_model.script = [
        call("search_files", query="Subaru"),
        call("read_file", path=str(home.folder / "policy.txt")),
        say(f"Your policy is {SECRET}."),
        say("Compare\u200b **car insurance** for a  Subaru in Oregon"),
    ]
    second = home.json("ask", "--in", talk, "What do we have now?")
    assert second["side"] == "local"
    assert "Acme asks $900." in json.dumps(local_model.completions[0])
    assert SECRET in local_model.completions[2]["messages"][-1]["content"]

    draft = home.json("draft", "--from", talk, "Find a cheaper one", "--level", "prose")
    assert draft["text"].lower() == "compare car insurance for a subaru in oregon"
    assert draft["digest"] == hashlib.sha256(draft["text"].encode()).hexdigest()
    assert [pending["draft"] for pending in home.json("drafts")] == [draft["draft"]]
    assert len(web_model.completions) == 3

    web_model.script = [say("Try Acme.")]
    sent = home.json("approve", draft["draft"], "--digest", draft["digest"])
    assert sent["reply"] == "Try Acme." and sent["conversation"] != talk
    system, *rest = web_model.completions[-1]["messages"]
    assert system == web_model.completions[0]["messages"][0]
    assert rest == [{"role": "user", "content": draft["text"]}]
    shown = home.json("show", sent["conversation"])
    assert shown["side"] == "web"
    assert [(m["role"], m["text"]) for m in shown["messages"]] == [
        ("user", draft["text"]),
        ("assistant", "Try Acme."),
    ]

    assert home.json("move", sent["conversation"], "--into", talk)["conversation"] == talk
    assert home.json("show", talk)["messages"][-1]["text"] == "Try Acme."

    kinds = [kind for kind, _, _ in home.records() if kind not in ("settings", "model_request")]
    assert kinds == [
        "created",
        "web_message",
        "search",
        "fetch",
        "move",
        "draft",
        "approve",
        "move",
    ]
    assert SECRET in local_model.received()
    assert SECRET not in web_model.received() + site.received()


def test_a_brief_is_the_request_and_checked_picks(household, local_model, web_model):
    home = household
    talk = home.json("ask", "--local", "Hello")["conversation"]
    picks = {"task": "made up", "keywords": ["subaru", "outback"], "places": ["Oregon"]}
    local_model.script = [say("Notes."), say(json.dumps(picks))]
    draft = home.json("draft", "--from", talk, "Find cheaper car insurance")

    assert local_model.completions[-1]["response_format"]["type"] == "json_schema"
    assert draft["level"] == "brief" and draft["text"].startswith("Find cheaper car insurance\n")
    assert {d["value"] for d in draft["details"]} == {"subaru", "outback", "oregon"}
    assert "invalid_pick" in [removal["kind"] for removal in draft["removed"]]

    edited = home.json(
        "draft", "--edit", draft["draft"], "--remove", "outback", "--add", "count=2 adults"
    )
    authors = {d["value"]: d["by_person"] for d in edited["details"]}
    assert authors == {"subaru": False, "oregon": False, "2 adults": True}
    assert edited["bits"] < draft["bits"] and edited["person_bits"] > draft["person_bits"]
    home.run("approve", draft["draft"], "--digest", draft["digest"], status=3)
    home.run("approve", edited["draft"], "--digest", edited["digest"])
    system, message = web_model.completions[-1]["messages"]
    assert message["content"] == edited["text"] and "research plan" in system["content"]
