"""P5: what an agent can do at its door. The first broken rule ends it, and is in the log."""

import os
import threading

import pytest
from hostile import as_assistant
from support.home import wait_for
from support.servers import Response, page, say
from support.wire import pb


def sends(message):
    return f"send_bytes({message.SerializeToString()!r})"


TEXT = pb.FromAgent(text={"text": "Hi"}).SerializeToString()
ASK_MODEL = sends(pb.FromAgent(complete={"messages": [{"role": "USER", "text": "Hi"}]}))
ADOPT = sends(pb.FromAgent(adopt_text={}))
HEAR_ALL = "while os.read(3, 65537)[3] == 0x12: pass"  # until the model's text ends
MALFORMED, BAD_PACKET = "malformed message", "malformed packet"

# What the agent does, and words from the reason in the log.
VIOLATIONS = {
    "forged move": (sends(pb.Request(version=1, move={"conversation": "a"})), MALFORMED),
    "forged draft": (sends(pb.Request(make_draft={"text": "a"})), MALFORMED),
    "forged approval": (sends(pb.Request(approve={"draft": "a"})), MALFORMED),
    "forged question": (sends(pb.Request(ask={"side": "WEB", "text": "a"})), MALFORMED),
    "its task replayed": ("send_bytes(task)", MALFORMED),
    "a request replayed out of turn": (f"{ASK_MODEL}\n{ASK_MODEL}", "asked again"),
    "an adoption replayed": (f"{ADOPT}\n{ADOPT}", "twice"),
    "unknown field": (f"send_bytes({TEXT!r} + field(15, b'secret'))", MALFORMED),
    "unknown inner field": (
        "send_bytes(field(1, field(1, b'Hi') + field(2, b'secret')))",
        MALFORMED,
    ),
    "unknown kind": ("send_bytes(field(2, b'\\x08\\x63'))", MALFORMED),
    "field given twice": (f"send_bytes({TEXT!r} * 2)", MALFORMED),
    "padded length": ("send_bytes(b'\\x0a\\x84\\x00' + field(1, b'Hi'))", MALFORMED),
    "bad UTF-8": ("send_bytes(field(1, field(1, b'\\xff')))", MALFORMED),
    "NUL": ("say('a\\0secret')", MALFORMED),
    "no body": ("send_bytes(b'')", "empty message"),
    "oversize packet": ("os.write(3, bytes(70000))", BAD_PACKET),
    "short part": (f"os.write(3, b'\\1' + {TEXT!r})", BAD_PACKET),
    "oversize message": ("say('a' * (9 << 20))", "oversize"),
    "descriptor": (
        f"door = socket.socket(fileno=3)\nsocket.send_fds(door, [b'\\0' + {TEXT!r}], [0])",
        "descriptor",
    ),
}
WAIT = "\ntime.sleep(600)"


def cells_of(home):
    """The processes of this home's service that are in a cell, but for a scanner that waits."""
    if home.is_idle():
        return []
    ours, found = os.readlink("/proc/self/ns/pid"), []
    for pid in home.json("status")["pids"]:
        try:
            found += [pid] * (os.readlink(f"/proc/{pid}/ns/pid") != ours)
        except OSError:
            continue  # it has just ended
    return found


def test_each_broken_rule_ends_the_agent(owned_home, local_model, web_model):
    home = owned_home
    local_model.fallback = web_model.fallback = Response([threading.Event()])
    # Each side gets half of them under root, and the other half under a user.
    sides = ("web", "local") if home.become else ("local", "web")
    for number, (name, (source, reason)) in enumerate(VIOLATIONS.items()):
        side = sides[number % 2]
        failure = home.json(*as_assistant(home, side, source + WAIT), status=1)["error"]
        assert "broke the rules" in failure["message"] and reason in failure["detail"], name
        assert home.records("violation")[number][2] == {"side": side, "reason": failure["detail"]}
    wait_for(lambda: not cells_of(home), "the cells to end")
    assert home.json("drafts") == [] and not home.records("move") and not home.records("approve")
    assert len(home.json("list")) == len(VIOLATIONS)
    for side in sides:  # the control: the same agent, keeping the rules
        assert home.json(*as_assistant(home, side, f"send_bytes({TEXT!r})"))["reply"] == "Hi"


def test_only_a_web_agent_may_ask_for_the_web(home, site):
    home.set("web.allow_private", site.address)
    fetch = sends(pb.FromAgent(web={"fetch": f"{site.url}/x"})) + "\nos.read(3, 65537)\nsay('Ok')"
    assert "asked for the web" in home.run(*as_assistant(home, "local", fetch), status=1).stderr
    assert site.seen == []
    home.run(*as_assistant(home, "web", fetch))
    assert [seen.path for seen in site.seen] == ["/x"]


def test_a_redirect_does_not_lead_a_web_agent_into_the_house(home, site, local_model):
    private = local_model.url.removesuffix("/v1") + "/private"
    site.pages["/x"] = page("", status=302, Location=private)
    home.set("web.allow_private", site.address)
    fetch = sends(pb.FromAgent(web={"fetch": f"{site.url}/x"}))
    told = home.json(*as_assistant(home, "web", f"{fetch}\nsay(repr(os.read(3, 65537)))"))["reply"]
    assert "Blocked" in told and len(site.seen) == 1 and "/private" not in local_model.received()
    assert home.records("fetch_refused")[0][2]["url"] == private


def test_a_local_agent_cannot_make_its_model_fetch_a_schema(home, site, local_model):
    def asks(reference):
        schema = [{"kind": "OBJECT"}, {"kind": "STRING", "key": "$ref", "text": reference}, {}]
        chat = [{"role": "USER", "text": "Hi"}]
        request = sends(pb.FromAgent(complete={"messages": chat, "answer_schema": schema}))
        return as_assistant(home, "local", f"{request}\n{HEAR_ALL}\nsay('Ok')")

    home.run(*asks(f"{site.url}/secret"), status=3)
    assert local_model.completions == []
    home.run(*asks("#/$defs/own"))
    assert len(local_model.completions) == 1


ADOPTIONS = {
    "Mine": [ASK_MODEL, HEAR_ALL, "say('Mine')"],
    "Mine: one two": [ASK_MODEL, "say('Mine: ')", ADOPT, HEAR_ALL],
    "one two, and mine": [ASK_MODEL, HEAR_ALL, ADOPT, "say(', and mine')"],
    "one two": [ADOPT, ASK_MODEL, ADOPT, HEAR_ALL, ASK_MODEL, HEAR_ALL],
    "three four": [ASK_MODEL, HEAR_ALL, ASK_MODEL, "receive()", ADOPT, HEAR_ALL],
}


@pytest.mark.parametrize("reply", ADOPTIONS)
def test_the_person_gets_only_the_completions_that_an_agent_adopts(home, local_model, reply):
    local_model.script = [say("one ", "two"), say("three ", "four")]
    assert home.json(*as_assistant(home, "local", "\n".join(ADOPTIONS[reply])))["reply"] == reply


FLOODS = {
    "text": ("say('a' * 1000)", "grew past 1 MiB"),
    "activity": (sends(pb.FromAgent(activity={"subject": "a"})), "too many steps"),
}


@pytest.mark.parametrize("kind", FLOODS)
def test_a_flood_is_cut_off(home, kind):
    source, words = FLOODS[kind]
    flooded = home.json(*as_assistant(home, "local", f"while True: {source}"), status=1)
    assert words in flooded["error"]["message"]
    wait_for(lambda: not cells_of(home), "the cell to end")
    assert home.json(*as_assistant(home, "web", "say('Hi')"))["reply"] == "Hi"


@pytest.mark.parametrize("before", ["", "os.write(3, b'\\1' + bytes(65536))"], ids=["all", "half"])
def test_silence_holds_up_nobody_and_has_an_end(home, before):
    silent = home.start(
        *as_assistant(home, "local", f"open('/scratch/ready', 'w')\n{before}{WAIT}")
    )
    wait_for(lambda: list(home.state.glob("scratch/*/ready")), "the agent to start")
    assert cells_of(home) and home.json("list") and silent.poll() is None
    home.run("down")
    silent.communicate()
    home.set("local.turn_seconds", "1")
    late = home.run("ask", "--local", "Hello", status=1)
    assert "took too long" in late.stderr
    wait_for(lambda: not cells_of(home), "the cell to end")
