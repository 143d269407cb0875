"""A model server reuses its work on a prompt as far as the prompt begins like the one before."""

import json
import time

import pytest
from support.agents import use_bare_agent
from support.servers import call, say


def prompt(request):
    """As a chat template lays it out, without the mark that ends the last message."""
    parts = [request.get("tools", [])]
    parts += [[m["role"], m.get("tool_calls"), m["content"]] for m in request["messages"]]
    return json.dumps(parts).removesuffix('"]]')


def take_turn(home, model, where, text, *steps):
    """Gives the conversation and the turn's first prompt, with which each later one began."""
    model.script, before = list(steps), len(model.completions)
    talk = home.json("ask", *where, text)["conversation"]
    prompts = [prompt(request) for request in model.completions[before:]]
    assert breaks(prompts) == 0
    return ("--in", talk), prompts[0]


def breaks(prompts):
    return sum(not new.startswith(old) for old, new in zip(prompts, prompts[1:], strict=False))


def set_clock(home, minutes):
    """Starts the service again in a zone where it is that long past noon."""
    home.run("down")
    east = (12 - time.gmtime().tm_hour) * 60 + minutes
    home.env["TZ"] = f"XXX{'-' if east > 0 else '+'}{abs(east) // 60}:{abs(east) % 60:02}"


@pytest.mark.parametrize("side", ["web", "local"])
def test_each_turn_begins_like_the_one_before(home, local_model, web_model, site, side):
    home.set("web.allow_private", site.address)
    model = web_model if side == "web" else local_model
    look = call("fetch_page", url=site.url) if side == "web" else call("list_files")
    set_clock(home, 0)
    talk, plain = take_turn(home, model, [f"--{side}"], "Hello")
    _, with_tools = take_turn(home, model, talk, "Look it up", look, say("Found."))
    (home.folder / "new.txt").write_text("A new file")
    _, with_new_files = take_turn(home, model, talk, "And again", look, say("Found more."))
    set_clock(home, 61)
    _, later = take_turn(home, model, talk, "Thanks")
    assert breaks([plain, with_tools, with_new_files, later]) == 0
    assert all(text in later for text in ("Hello", "Done.", "Found.", "Found more."))


def test_a_full_context_is_cut_in_big_steps_that_leave_room_for_tools(home, local_model):
    home.set("model.context", 8192)
    (home.folder / "book.txt").write_text("A line of the long book.\n" * 2000)
    said = [{"role": role, "content": "word " * 20} for role in ["user", "assistant"] * 100]
    (export := home.root / "export.json").write_text(json.dumps(said))
    talk = ("--in", home.json("import", export)["conversations"][0])
    steps = call("read_file", path="book.txt"), say("word " * 40)
    prompts = [take_turn(home, local_model, talk, "word " * 40, *steps)[1] for _ in range(14)]
    # What the last turn read comes with the next question, so only the history can be the same.
    histories = [each.partition("From the household's files")[0] for each in prompts[1:]]
    assert 1 <= breaks(histories) <= 3 and all("were left out" in each for each in prompts)


def test_another_agent_s_prompt_begins_like_the_one_before(home, web_model):
    use_bare_agent(home)
    passing_on = "say(complete(prompt)['choices'][0]['message']['content'])"
    talk, first = take_turn(home, web_model, ["--web"], passing_on)
    _, second = take_turn(home, web_model, talk, passing_on)
    assert breaks([first, second]) == 0 and "Done." in second


def test_a_conversation_too_long_to_replay_whole_keeps_its_start(home, local_model):
    home.set("model.context", 1_000_000)
    said = [{"role": ("user", "assistant")[n % 2], "content": f"Line {n}"} for n in range(2100)]
    (export := home.root / "export.json").write_text(json.dumps(said))
    talk = ("--in", home.json("import", export)["conversations"][0])
    prompts = [take_turn(home, local_model, talk, "More")[1] for _ in range(3)]
    assert breaks(prompts) == 0 and "Line 1000" in prompts[0] and 'Line 0"' not in prompts[0]
