"""The web side on a second machine, over a real sshd."""

import json
import os
import subprocess

import pytest
from support.far import FarMachine, new_key
from support.history import approve
from support.home import Home, wait_for
from support.servers import ModelServer, call, say
from support.stored_bytes import contents_below
from support.terminal import Terminal

pytestmark = pytest.mark.skipif(
    os.getuid() != 0, reason="making two networks and an sshd takes root"
)
SECRET = "OR-55120-88"


@pytest.fixture
def far(tmp_path):
    with FarMachine(tmp_path / "far") as machine:
        yield machine


@pytest.fixture
def house(far, tmp_path):
    home = Home(tmp_path / "house")
    home.local_model, home.web_model = ModelServer(), ModelServer()
    home.set_up(home.local_model, home.web_model, home.folder)
    far.introduce(home)
    yield home
    home.close()


def logins(far):
    return (far.root / "sshd.log").read_text().count("Accepted publickey")


def test_the_round_trip_a_follow_up_and_pages_over_ssh(house, far):
    (house.folder / "policy.txt").write_text(f"Our policy {SECRET} costs $1,200 a year.\n")
    before = far.authorized.read_text()
    assert "own words" in house.run("remote", "add", far.target).stdout
    assert far.authorized.read_text().splitlines()[1].startswith('restrict,command="')
    assert house.json("remote", "status")["reachable"]

    opened = logins(far)
    fetch = call("fetch_page", url=f"{far.site.url}/rates")
    far.model.script = [call("web_search", query="car insurance"), fetch, say("Try Acme.")]
    talk = house.json("ask", "--web", "What does car insurance cost?")["conversation"]
    house.run("ask", "--in", talk, "My card is 4111 1111 1111 1111", status=3)
    house.run("move", talk)
    house.run("ask", "--in", talk, "What does Acme ask, beside our policy?")
    assert all(text in house.local_model.received() for text in ("$900 a year", SECRET))
    house.local_model.fallback = say(json.dumps({"keywords": ["acme"]}))
    draft = house.json("draft", "--from", talk, "--follow-up", "Is it any good?")
    far.model.script = [say("It is.")]
    assert approve(house, draft)["reply"] == "It is." and draft["bound_void"] == []
    assert "Try Acme." in json.dumps(far.model.completions[-1])
    assert logins(far) == opened + 1, "the link stays open between turns"
    assert "ssh" in house.programs()

    assert SECRET not in far.model.received() and "4111" not in far.model.received()
    assert house.web_model.completions == [] and len(house.records("far_task")) == 2
    assert {facts["said_by"] for _, _, facts in house.records("search")} == {far.target}
    house.run("audit", "verify")
    assert "other machine's word" in house.run("audit", "list", "--kind", "search").stdout
    (signed,) = house.json("audit", "list", "--kind", "approve")
    assert "nothing proves" in " ".join(house.json("audit", "show", signed["seq"])["notes"])
    kept = contents_below(far.home.path).values()
    assert kept and not any(b"Acme" in held for held in kept)
    told = house.run("doctor").stdout
    assert "home network" in " ".join(told.split()) and "shares no kernel" in " ".join(told.split())

    assert house.json("remote", "remove")["key_removed"]
    wait_for(lambda: "ssh" not in house.programs(), "the open link to close")
    assert far.authorized.read_text().strip() == before
    assert house.json("ask", "--web", "Hello")["reply"] == "Done." and house.web_model.completions


def test_the_links_key_runs_only_the_web_side_and_forwards_nothing(house, far):
    house.run("remote", "add", f"{far.target}:22")

    def ssh(key, *words):
        known = f"-oUserKnownHostsFile={far.root}/person/known_hosts"
        command = ["ssh", "-Fnone", "-oBatchMode=yes", known, "-i", key, far.target, *words]
        return subprocess.run(command, input=b"", capture_output=True).stdout

    for words, proof in [(["echo", "ran"], b"ran"), (["-W", "10.77.0.2:22"], b"SSH-2.0")]:
        assert proof in ssh(far.root / "person/key", *words)
        assert proof not in ssh(house.path / "config/remote/key", *words)
    far.authorized.write_text(far.authorized.read_text().splitlines()[0])
    assert "denied" in house.run("remote", "status", status=1).stderr, "it has no other key"


def test_each_trouble_is_named_and_the_text_is_kept(house, far):
    far.program.rename(far.program.with_name("gone"))
    assert "./run package" in house.run("remote", "add", far.target, status=1).stderr
    far.program.with_name("gone").rename(far.program)
    house.run("remote", "add", "--", "-oProxyCommand=x", status=2)
    assert not house.json("remote", "status")["remote"]
    house.run("remote", "add", far.target)

    far.model.seen.clear()  # its doctor had tried it
    far.stop_sshd()
    failed = house.json("ask", "--web", "Find a roofer", status=1)
    assert "is down" in failed["error"]["message"]
    honest = (far.root / "host_key").read_bytes(), (far.root / "host_key.pub").read_bytes()
    new_key(far.root / "host_key")
    far.start_sshd()
    assert "changed its key" in house.run("retry", failed["conversation"], status=1).stderr
    assert far.model.completions == house.web_model.completions == house.records("far_task") == []

    far.stop_sshd()
    (far.root / "host_key").write_bytes(honest[0])
    (far.root / "host_key.pub").write_bytes(honest[1])
    far.start_sshd()
    assert house.json("retry", failed["conversation"])["reply"] == "Done."
    assert "Find a roofer" in far.model.received()


def test_the_screens_offer_it_and_say_where_web_runs(house, far):
    with Terminal(house) as terminal:
        terminal.wait_for("New chat")
        terminal.enter("/settings")
        terminal.wait_for("Change what?")
        terminal.go_to("Web search")
        terminal.press("Enter")
        terminal.wait_for("Wikipedia")
        terminal.go_to("Run Web on a second machine")
        terminal.press("Enter")
        terminal.wait_for("pi@pi.local")
        terminal.enter(far.target)
        terminal.wait_for("The web side now runs there")
        terminal.press("Enter")
        terminal.wait_for("Change what?")
        terminal.press("Escape")
        terminal.wait_for("To LOCAL")
        terminal.press("Tab")
        terminal.wait_for("To WEB", f"Runs on {far.target}")
