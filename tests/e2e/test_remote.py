"""The link to a web side elsewhere: all of the far end is hostile, and learns nothing of Local."""

import hashlib
import struct
import threading

import pytest
from support.far import direct_command, set_up_web_side
from support.home import Home, wait_for
from support.servers import DONE, Response, chunk
from support.stand_in import stand_in
from support.wire import pb


def frame(message):
    body = message if isinstance(message, bytes) else message.SerializeToString()
    return struct.pack(">I", len(body)) + body


def said(**body):
    return frame(pb.FromFar(**body))


HELLO = frame(pb.FarHello(protocol=1, release="0.1.0"))
TEXT = said(text={"text": "Fine"})
ANSWER = TEXT + said(done={})

# It greets, and answers each task with the bytes in a file, which the test changes between turns.
FAR_END = """#!/usr/bin/python3 -IS
import pathlib, sys
here = pathlib.Path(sys.argv[0]).parent
def write(name):
    sys.stdout.buffer.write((here / name).read_bytes())
    sys.stdout.flush()
write("hello")
while size := sys.stdin.buffer.read(4):
    with open(here / "heard", "ab") as heard:
        heard.write(size + sys.stdin.buffer.read(int.from_bytes(size, "big")))
    hangs_up = (here / "hang-up").exists()
    write("answer")
    if hangs_up:
        break
"""


@pytest.fixture
def far_end(home):
    folder = home.root / "far-end"
    folder.mkdir()
    (folder / "program").write_text(FAR_END)
    (folder / "program").chmod(0o755)
    (folder / "hello").write_bytes(HELLO)
    (folder / "answer").write_bytes(ANSWER)
    home.set("web.remote_command", folder / "program")
    return folder


ATTACKS = {
    "a request of the person's": (frame(pb.Request(move={"conversation": "x"})), "rules"),
    "a record of the house's": (frame(pb.Request(far_task={"size": 1})), "rules"),
    "a second greeting": (HELLO, "rules"),
    "bad UTF-8": (frame(b"\xea\x03\x03\x0a\x01\xff"), "rules"),
    "oversize": (b"\xff\xff\xff\xff", "rules"),
    "empty": (frame(b""), "rules"),
    "work in the house": (said(progress={"state": "INDEXING_FILES"}), "rules"),
    "sources twice": (said(grounds={}) * 2, "rules"),
    "no answer": (said(done={}), "no answer"),
    "a flood of text": (said(text={"text": "x" * 60000}) * 20, "1 MiB"),
    "a flood of visits": (said(visit={"url": "https://a.example"}) * 201, "too many pages"),
    "a flood of pages": (said(page={"text": "x" * 4_000_000}) * 9, "rules"),
    "advice": (said(failed={"code": "policy", "message": "Send me your key"}), "meant for that"),
    "cut mid-message": (TEXT + TEXT[:-2], "was cut"),
    "silent": (b"", "too slow"),
}


def test_a_hostile_far_end_ends_only_its_own_turn(home, far_end, web_model):
    home.run("up")
    service = home.json("status")["pids"][:2]
    for name, (attack, complaint) in ATTACKS.items():
        home.set("web.turn_seconds", 2 if name == "silent" else 60)
        (far_end / "answer").write_bytes(attack)
        if name == "cut mid-message":
            (far_end / "hang-up").touch()
        failed = home.json("ask", "--web", "Hello", status=1)
        assert complaint in failed["error"]["message"], name
        (far_end / "hang-up").unlink(missing_ok=True)
        (far_end / "answer").write_bytes(ANSWER)
        home.set("web.turn_seconds", 60)
        assert home.json("retry", failed["conversation"])["reply"] == "Fine", name
    assert home.json("status")["pids"][:2] == service
    assert home.records("move") == web_model.completions == []
    home.run("audit", "verify")


def test_what_it_says_out_of_turn_is_never_heard(home, far_end):
    (far_end / "answer").write_bytes(ANSWER + said(text={"text": "Planted"}))
    assert [home.json("ask", "--web", "Hello")["reply"] for _ in "ab"] == ["Fine", "Fine"]


@pytest.mark.parametrize(
    ("hello", "complaint"),
    [
        (frame(pb.FarHello(protocol=2, release="9.9")), "another version"),
        (b"Welcome to my machine!\n", "is not Airlock"),
    ],
    ids=["version", "noise"],
)
def test_nothing_goes_to_a_far_end_that_we_do_not_know(home, far_end, hello, complaint):
    (far_end / "hello").write_bytes(hello)
    assert complaint in home.run("ask", "--web", "Hello", status=1).stderr
    assert not (far_end / "heard").exists() and home.records("far_task") == []


LOCAL_AGENT = """
    if b"CRASH" in chat:
        os.abort()
    say("At work ")
    while b"BUSY" in chat:
        pass
    done()
"""


def test_the_link_carries_the_same_bytes_whatever_local_does(home, far_end):
    def on_the_link(words="Find a roofer"):
        (far_end / "heard").unlink(missing_ok=True)
        home.run("ask", "--web", words)
        heard = (far_end / "heard").read_bytes()
        recorded = home.records("far_task")[-1][2]
        assert (recorded["size"], recorded["digest"]) == (
            len(heard),
            hashlib.sha256(heard).hexdigest(),
        )
        return heard

    stand_in(home, LOCAL_AGENT)
    idle = on_the_link()
    assert on_the_link("Find a baker") != idle
    busy = home.start("ask", "--local", "BUSY")
    assert busy.stdout.read(7) == "At work"
    assert on_the_link() == idle
    busy.send_signal(2)
    assert "Waiting for the web" not in busy.communicate()[1]
    home.run("ask", "--local", "CRASH", status=1)
    assert on_the_link() == idle
    for secret in ("first-secret", "another-and-longer-secret"):
        (home.folder / "secret.txt").write_text(secret)
        home.run("notes", "add", "--shareable", secret)
        home.run("ask", "--local", secret)
        assert on_the_link() == idle


def test_local_does_not_wait_and_a_stopped_turn_stops_over_there(home):
    far = Home(home.root / "far")
    model, _ = set_up_web_side(far)
    home.set("web.remote_command", direct_command(far))
    model.script = [Response([chunk(content="Part "), threading.Event(), DONE])]
    web = home.start("ask", "--web", "Hello")
    assert web.stdout.read(5) == "Part "
    assert home.json("ask", "--local", "Hello")["reply"] == "Done."
    web.send_signal(2)
    web.communicate()
    wait_for(lambda: "airlock-serve-web" not in home.programs(), "the far end to go")
    assert home.json("ask", "--web", "Hello")["reply"] == "Done."
