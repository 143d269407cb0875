"""Scripting an agent's model, and the whole round trip for any agent behind the adapter."""

import json
import shlex

from support.build import ROOT
from support.servers import DONE, Response, call, chunk, page, say

PROGRAMS = ROOT / "tests/e2e/agents/programs"
SECRET = "OR-55120-88"


def use_agent(home, command, *folders):
    for side in ("web", "local"):
        home.set(f"{side}.agent", shlex.join(map(str, command)))
        home.set(f"{side}.agent_programs", *folders)


def use_bare_agent(home):
    use_agent(home, ["/usr/bin/python3", "-IS", PROGRAMS / "bare_agent.py"], PROGRAMS)


def set_context(tokens, *models):
    for model in models:
        model.pages["/v1/models"] = page({"data": [{"id": "test", "max_model_len": tokens}]})


def tool_names(request):
    return [tool["function"]["name"] for tool in request.get("tools", [])]


def call_ours(name, /, **arguments):
    """Calls one of Airlock's tools, by whatever name the agent gave it."""

    def step(seen):
        (full,) = (n for n in tool_names(seen.json) if "airlock" in n and n.endswith(name))
        return call(full, **arguments)

    return step


def calls_at_once(*wanted):
    """Each is a tool's name, and its arguments as the model wrote them."""
    calls = [
        {"index": n, "id": f"c{n}", "function": {"name": name, "arguments": arguments}}
        for n, (name, arguments) in enumerate(wanted)
    ]
    return Response([chunk(tool_calls=calls), chunk("tool_calls"), DONE])


def last_said(model):
    return model.completions[-1]["messages"][-1]["content"]


def round_trip(home, local_model, web_model, site):
    (home.folder / "policy.txt").write_text(f"2019 Subaru Outback in Oregon. Policy {SECRET}.\n")
    site.pages["/offer"] = page("<p>Acme asks $900 a year.</p>")
    site.pages["/search"] = page({"results": [{"title": "Offer", "url": f"{site.url}/offer"}]})
    for key, value in {"allow_private": site.address, "search": "searxng"}.items():
        home.set(f"web.{key}", value)
    home.set("web.search_url", site.url)

    web_model.script = [
        call_ours("web_search", query="car insurance"),
        call_ours("fetch_page", url=f"{site.url}/offer"),
        say("Acme asks ", "$900."),
    ]
    first = home.json("ask", "--web", "What does car insurance cost?")
    talk = first["conversation"]
    assert first["reply"] == "Acme asks $900."
    assert "Acme asks $900 a year." in last_said(web_model)

    home.run("move", talk)
    local_model.script = [
        call_ours("search_files", query="Subaru"),
        call_ours("read_file", path=str(home.folder / "policy.txt")),
        say(f"Your policy is {SECRET}."),
    ]
    second = home.run("ask", "--in", talk, "What do we have now?")
    assert second.stdout.count(f"Your policy is {SECRET}.") == 1
    assert (second.stdout + second.stderr).count("Searched your files") == 1
    assert SECRET in last_said(local_model)
    assert "Acme asks $900." in json.dumps(local_model.completions[0])
    assert not any("fetch_page" in name for name in tool_names(local_model.completions[0]))

    local_model.script = [call_ours("list_files"), say("Compare **car insurance** in Oregon")]
    prose = home.json("draft", "--from", talk, "Find a cheaper one", "--level", "prose")
    assert prose["text"].lower() == "compare car insurance in oregon"

    picks = {"keywords": ["subaru"], "places": ["Oregon"]}
    local_model.script = [say("They drive a Subaru."), say(json.dumps(picks))]
    brief = home.json("draft", "--from", talk, "Find cheaper car insurance")
    assert {detail["value"] for detail in brief["details"]} == {"subaru", "oregon"}
    assert local_model.completions[-1]["response_format"]["type"] == "json_schema"
    assert "They drive a Subaru." in json.dumps(local_model.completions[-1])

    web_model.script = [say("Try Acme.")]
    sent = home.json("approve", brief["draft"], "--digest", brief["digest"])
    assert sent["reply"] == "Try Acme." and sent["conversation"] != talk
    assert brief["text"].strip() in last_said(web_model)
    assert "What does car insurance cost?" not in json.dumps(web_model.completions[-1])
    assert SECRET not in web_model.received() + site.received()
    assert [facts for _, _, facts in home.records("violation")] == []


def search_sum_and_remember(home, local_model):
    """The local side's tools, through any agent that hands them to its model."""
    local_model.synonyms = {"nicked": "stolen", "bike": "cycle"}
    (home.folder / "policy.txt").write_text("A stolen cycle is covered up to £650.")
    for day in range(40):
        (home.folder / f"menu{day}.txt").write_text(f"Soup {day} is served on Fridays. " * 15)
    rows = "Date,Payee,Amount\n2025-02-13,OAK VET,-100.10\n2025-03-14,OAK VET,-34.40\n"
    (home.folder / "bank.csv").write_text(rows)
    home.set("local.embedding_model", "test")
    home.run("files")
    home.run("notes", "add", "The shed's code is 4471")
    local_model.script = [
        call_ours("find_passages", question="My bike got nicked"),
        call_ours("sum_rows", words="vet"),
        call_ours("search_memory", query="shed"),
        call_ours("propose_note", text="The bike is red"),
        say("£650, £134.50 and 4471."),
    ]
    turn = home.json("ask", "--local", "My bike is red. What do we know?")
    passages, total, notes = (c["messages"][-1]["content"] for c in local_model.completions[-4:-1])
    assert "policy.txt" in passages and "650" in passages
    assert "134.50" in total and "4471" in notes
    assert (turn["unsupported"], turn["gaps"]) == ([], [])
    assert [n["text"] for n in home.json("notes", "list") if n["waiting"]] == ["The bike is red"]
