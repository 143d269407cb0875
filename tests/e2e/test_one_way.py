"""P3: all that the web side receives is the same, whatever the local side does."""

import json
import threading

import pytest
from support.history import approve
from support.home import wait_for
from support.servers import Response, page
from support.stand_in import answer_with, stand_in
from support.wire import pb

# On the web side it reports every byte that came through its door, and what it can see around it.
AGENT = """
    def complete(text):
        send(3, field(1, b"\\x08\\x01" + field(2, text)))
    if b"WATCH" in chat:
        heard = [task]
        complete(b"hi")
        heard += [receive(), receive()]
        send(4, field(2, chat.partition(b"WATCH ")[2].partition(b" ")[0]))
        heard.append(receive())
        around = [os.environ, os.getpid(), *map(os.listdir, ["/", "/tmp", "/scratch", "/dev/shm"])]
        say(repr([heard, around]))
    elif b"BUSY" in chat:
        while True:
            complete(b"busy")
            receive(), receive()
            time.sleep(0.2)
    elif b"STALL" in chat:
        complete(b"stall")
        receive()
    elif b"CRASH" in chat:
        os.abort()
    elif b"CHEAT" in chat:
        send(4, field(1, b"a search"))
        receive()
    else:
        secret = open(chat.partition(b"READ ")[2].partition(b" ")[0]).read()
        for folder in ("/scratch", "/dev/shm"):
            open(f"{folder}/{secret}", "w").close()
        say(secret)
    done()
"""


@pytest.mark.parametrize("interlock", ["on", "off"])
def test_the_web_side_cannot_tell_what_the_local_side_does(
    home, local_model, web_model, site, interlock
):
    stand_in(home, AGENT)
    home.set("web.allow_private", site.address)
    home.set("interlock.enabled", interlock)
    site.pages["/page"] = page("A page")
    site.pages["/other"] = page("Another page")

    def observe(path="/page"):
        site.seen.clear()
        web_model.seen.clear()
        reply = home.json("ask", "--web", f"WATCH {site.url}{path} .")["reply"]
        return reply, site.received(), web_model.received()

    def while_running(request):
        local_model.seen.clear()
        local = home.start("ask", "--local", request)
        wait_for(lambda: local_model.completions, "the local agent")
        seen = observe()
        local.send_signal(2)
        local.communicate()
        return seen

    idle = observe()
    assert "A page" in idle[0] and observe("/other") != idle  # the record does show differences
    assert while_running("BUSY") == idle
    local_model.fallback = Response([threading.Event()])
    assert while_running("STALL") == idle
    for trouble in ("CRASH", "CHEAT"):
        home.run("ask", "--local", trouble, status=1)
        assert observe() == idle
    for secret in ("first-secret", "another-and-longer-secret"):
        (home.folder / "secret").write_text(secret)
        assert home.json("ask", "--local", f"READ {home.folder}/secret .")["reply"] == secret
        assert observe() == idle


# It reads a page, and leaves it for a move to bring. Its answer is its task, and what is around it.
WITNESS = """
    send(4, field(2, {url!r}))
    receive()
    send(10, field(2, {url!r}) + field(3, b"The text of a page"))
    around = [os.environ, os.getpid(), *map(os.listdir, ["/", "/tmp", "/scratch", "/dev/shm"])]
    say(task.hex() + " " + repr(around))
    done()
"""


def task_in(reply):
    return pb.ToAgent.FromString(bytes.fromhex(reply.split()[0])).task


def follow_up_twice(home, site, secret, local_turns):
    """Gives the drafts' texts, and all that the web side heard on a topic.

    The person signs the same words whatever `secret` and `local_turns` are, but all else on the
    local side depends on them."""
    witness = WITNESS.format(url=f"{site.url}/page".encode())
    for turn in range(local_turns):
        home.run("notes", "add", f"{secret} {turn}")
        home.run("notes", "add", "--shareable", f"Pet {turn}: {secret}")
    stand_in(home, witness)
    first = home.json("ask", "--web", "Find insurers")
    talk, texts, replies = first["conversation"], [], [first["reply"]]
    home.run("move", talk)
    for request in ("Which is cheapest?", "Is it any good?"):
        for turn in range(local_turns):
            grounds = {"proposed_notes": [f"Idea {turn}: {secret}"], "web_question": secret}
            answer_with(home, secret, **grounds)
            home.run("ask", "--in", talk, f"About {secret}")
        answer_with(home, json.dumps({"places": ["Oregon"], "keywords": [secret], secret: 1}))
        draft = home.json("draft", "--from", talk, request, "--follow-up")
        draft = home.json("draft", "--edit", draft["draft"], "--remove", secret)
        stand_in(home, witness)
        sent = approve(home, draft)
        texts.append(draft["text"])
        replies.append(sent["reply"])
        home.run("move", sent["conversation"], "--into", talk)

    stand_in(home, "say(task.hex()); done()")
    local = task_in(home.json("ask", "--in", talk, "What do you have?")["reply"])
    assert secret in local.notes[0].text and local.pages, "there was something to leak"
    return texts, replies


def test_a_follow_up_has_the_webs_messages_and_the_signed_text_and_nothing_else(home, site):
    home.set("web.allow_private", site.address)
    site.pages["/page"] = page("A page")
    texts, replies = follow_up_twice(home, site, "quillon", 1)
    assert follow_up_twice(home, site, "zarbleweed", 2) == (texts, replies)

    fresh, *_, last = map(task_in, replies)
    said = ["Find insurers", replies[0], texts[0], replies[1], texts[1]]
    bare = [pb.Message(role=m.role, side="WEB", text=m.text) for m in last.transcript]
    assert [message.text for message in last.transcript] == said and list(last.transcript) == bare
    for task in (fresh, last):
        task.ClearField("transcript")
    assert last == fresh and not (last.notes or last.earlier or last.pages)
    home.run("audit", "verify")
