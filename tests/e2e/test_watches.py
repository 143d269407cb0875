"""Watches: one signature, the same bytes on a clock, and no run that it does not cover."""

import copy
import json
import sqlite3
import time

import pytest
from nacl.exceptions import BadSignatureError
from support import wire
from support.far import direct_command, set_up_web_side
from support.forgery import Log, key_of
from support.home import Home, wait_for
from support.servers import call, page, say
from support.verify_export import verify
from support.watches import (
    DAY,
    QUESTION,
    add_watch,
    after_runs,
    days_later,
    new_draft,
    signed_watch,
)
from support.wire import pb
from test_router import Rig


@pytest.fixture
def rig(home):
    rig = Rig(home)
    yield rig
    rig.close()


def news(home):
    return [(watch["news"], watch["new_figures"]) for watch in home.json("today")["watches"]]


def runs(home):
    return [facts["run"] for _, _, facts in home.records("watch_run")]


def test_a_watch_sends_the_same_bytes_on_its_clock_and_tells_of_changes(home, web_model, site):
    home.set("web.allow_private", site.address)

    def web_says(price, answer):
        site.pages["/cub"] = page(f"<title>Cub</title><p>The Acme Cub costs {price}.</p>")
        web_model.script = [call("fetch_page", url=f"{site.url}/cub"), say(answer)]

    source = home.json("ask", "--local", "Our seat is an Acme Cub")["conversation"]
    draft = home.json("draft", "--from", source, "--level", "prose", "What does it cost?")
    web_says("$129", "It costs $129.")
    add_watch(home, draft)
    first = after_runs(home, 1)["conversation"]
    assert news(home) == [("first", [])] and news(home) == []
    home.run("ask", "--in", first, "Is that within our SECRET budget?")
    assert "Its watch goes on" in home.json("forget", source)["kept"]

    web_says("$129", "The price is 129 dollars, as far as I can see.")
    days_later(home, 1)
    second = after_runs(home, 2)["conversation"]
    assert news(home) == []

    web_says("$99", "It is $99.")
    days_later(home, 9)
    third = after_runs(home, 3)["conversation"]
    assert runs(home) == [0, 1, 9], "seven missed runs are made up once"
    assert home.json("today", "--peek")["watches"] and news(home) == [("changed", ["$99"])]

    openings = [asked["messages"][1:] for asked in web_model.completions[::2]]
    assert openings == [[{"role": "user", "content": draft["text"]}]] * 3
    assert "SECRET" not in web_model.received()
    assert [(c["conversation"], c["side"]) for c in home.json("list")] == [
        (third, "local"),
        (first, "local"),
    ]
    assert second in [c["conversation"] for c in home.json("search", "129 dollars")]
    assert home.json("status")["monthly_bits"] == draft["bits"] > 0
    summary = home.json("audit", "summary")
    assert (summary["crossings"], summary["watch_runs"], summary["bits"]) == (1, 3, draft["bits"])
    found = [record["kind"] for record in home.json("audit", "search", draft["text"])]
    assert sorted(found) == ["watch", "watch_run", "watch_run", "watch_run"]
    assert home.json("audit", "verify")["approvals"] == 1

    days_later(home, 92)
    assert after_runs(home, 3)["state"] == "expired"
    assert news(home) == [("ended", [])] and news(home) == []


def test_a_broken_watch_says_so_once(home, web_model):
    web_model.fallback = page("No", status=400)
    add_watch(home)
    assert after_runs(home, 1)["failure"]["code"] == "model"
    assert news(home) == [("broken", [])]
    days_later(home, 1)
    assert after_runs(home, 2)["failure"] and news(home) == []
    assert [(c["side"], c["failure"]) for c in home.json("list")] == [("local", None)]


def test_a_restore_neither_revives_a_watch_nor_repeats_a_run(home, tmp_path):
    ended = add_watch(home)["watch"]
    after_runs(home, 1)
    newer = new_draft(home, "What does the Acme Pup cost?")
    home.run("backup", tmp_path / "backup")
    home.run("watch", "remove", ended)
    add_watch(home, newer)
    after_runs(home, 1)
    assert home.json("restore", tmp_path / "backup")["complete"]
    assert [watch["state"] for watch in home.json("watch", "list", "--all")] == [
        "active",
        "removed",
    ]
    assert runs(home) == [0, 0] and home.json("drafts") == []
    assert home.json("audit", "verify")["ok"]

    other = Home(tmp_path / "other")
    try:
        assert other.json("restore", tmp_path / "backup")["watches_ended"] == 1
        assert [watch["state"] for watch in other.json("watch", "list")] == ["withdrawn"]
        assert other.json("audit", "verify")["ok"]
    finally:
        other.close()


def test_a_watch_runs_on_a_second_machine(home):
    far = Home(home.root / "far")
    model, _ = set_up_web_side(far)
    home.set("web.remote_command", direct_command(far))
    model.script = [say("No recall.")]
    add_watch(home, every="week")
    shown = home.json("show", after_runs(home, 1)["conversation"])
    assert [message["text"] for message in shown["messages"]] == [QUESTION, "No recall."]
    assert shown["side"] == "local" and home.records("far_task")
    far.close()


def test_bad_terms_get_a_cure_and_leave_the_draft_waiting(home):
    draft = new_draft(home)
    start = ["watch", "add", draft["draft"], "--digest", draft["digest"]]
    for words, status, cure in [
        ([], 2, "--every day or --every week"),
        (["--every", "day", "--until", "2999-01-01"], 3, "a year at most"),
        (["--every", "day", "--until", "2020-01-01"], 2, "is past"),
        (["--every", "day", "--until", "2999-02-30"], 2, "year-month-day"),
        (["--every", "day", "--digest", "0" * 64], 3, "not this draft's"),
    ]:
        assert cure in home.run(*start, *words, status=status).stderr
    assert len(home.json("drafts")) == 1 and home.json("watch", "list") == []
    assert home.json("watch", "remove", "none", status=1)["error"]["code"] == "not_found"


def test_a_follow_up_cannot_be_watched(home):
    talk = home.json("ask", "--web", "Which seats are good?")["conversation"]
    home.run("move", talk)
    draft = home.json("draft", "--from", talk, "--level", "words", "--follow-up", "Any recall?")
    words = ["add", draft["draft"], "--digest", draft["digest"], "--every", "day"]
    assert "cannot be a follow-up" in home.run("watch", *words, status=3).stderr


def test_the_web_cannot_be_asked_about_a_mail(rig):
    ask = {"side": "WEB", "text": "What is this?", "about": {"text": "Private"}}
    assert "Only Local" in rig.person.call(ask=ask).failure.message


def test_only_a_standing_signature_of_these_terms_makes_a_watch(rig):
    draft = rig.draft(QUESTION).draft
    good = signed_watch(rig.home, draft.id, QUESTION)
    once = good["decision"] | {"signature": rig.sign(draft.id, draft.digest)}
    forged = [good | {"decision": once}]
    for name, more in [("period", 6 * DAY), ("start", -1), ("until", DAY)]:
        forged.append(good | {"schedule": good["schedule"] | {name: good["schedule"][name] + more}})
    for request in forged:
        assert "not signed" in rig.person.call(add_watch=request).failure.message
    assert "not signed" in rig.person.call(approve=good["decision"]).failure.message
    hourly = signed_watch(rig.home, draft.id, QUESTION, period=3600)
    assert "every day or every week" in rig.person.call(add_watch=hourly).failure.message
    assert rig.person.call(add_watch={}).failure.code == "usage"

    assert rig.person.call(add_watch=good).watches.items[0].id == draft.id
    assert "decided once" in rig.person.call(add_watch=good).failure.message
    assert "decided once" in rig.person.call(approve=once).failure.message
    warden = rig.warden("WEB_AGENT")
    assert runs(rig.home) == [0], "the record is on the disk before the cell exists"
    warden.send(hello={})
    task = pb.ToWarden.FromString(warden.socket.recv()).task
    assert [message.text for message in task.transcript] == [QUESTION]
    assert not (task.notes or task.earlier or task.pages)


def test_a_run_begins_on_time_whatever_the_local_side_does(rig):
    draft = rig.draft(QUESTION).draft
    for _ in range(64):  # as many as may run
        rig.person.send(ask={"side": "LOCAL", "text": "Hello"})
    due = int(time.time()) + 3
    other = rig.connect((rig.keys / "person/connect").read_bytes())
    assert other.call(add_watch=signed_watch(rig.home, draft.id, QUESTION, start=due)).watches.items
    local, stopped_at = set(), 0
    while True:
        order = wire.receive(rig.channel, pb.ToSupervisor)
        if order.HasField("launch") and order.launch.kind == pb.Launch.WEB_AGENT:
            break
        if order.HasField("launch"):
            local.add(order.launch.job)
        elif order.HasField("stop"):
            local.discard(order.stop)
            stopped_at = time.time()
    assert not local and 0 < stopped_at < due <= time.time(), "Local is held before it is due"


def test_a_changed_record_ends_its_watch_and_no_forged_run_verifies(home, web_model, tmp_path):
    watch = add_watch(home)["watch"]
    after_runs(home, 1)
    home.run("down")
    honest = Log(home)
    assert verify(honest.export(tmp_path / "log").read_text().splitlines())
    signed, run = honest.first("watch"), honest.first("watch_run")

    def like(record, later=0, **facts):
        facts = json.dumps(json.loads(record["facts"]) | facts)
        return record | {"facts": facts, "time": record["time"] + later, "conversation": "new"}

    def insert(records):
        with home.database() as db:
            db.execute("BEGIN")  # and never committed
            for record in records:
                row = json.loads(record["facts"]) | {"time": record["time"]}
                if record["kind"] == "watch_end":
                    db.execute("INSERT INTO watch_ends VALUES (98, :watch, :via)", row)
                else:
                    db.execute(
                        "INSERT INTO watch_runs VALUES (99, :watch, :run, :time, 'new', :text)", row
                    )

    def exported(records):
        log = copy.copy(honest)
        log.records, log.head = [dict(record) for record in records], dict(honest.head)
        log.rechain(key_of(home, "router"))
        return log.export(tmp_path / "log")

    end = run | {"kind": "watch_end", "facts": json.dumps({"watch": watch, "via": "person"})}
    proper = like(run, DAY, run=1)
    insert([proper])
    assert home.json("audit", "verify", exported([*honest.records, proper]))["ok"]
    for more in [
        [like(run, DAY)],
        [like(run, run=1)],
        [like(run, DAY, run=1, text="Our PIN is 1234")],
        [like(run, 400 * DAY, run=400)],
        [end, proper],
    ]:
        with pytest.raises(sqlite3.IntegrityError):
            insert(more)
        path = exported([*honest.records, *more])
        assert "no watch of yours allowed" in home.run("audit", "verify", path, status=1).stderr
        with pytest.raises(AssertionError):
            verify(path.read_text().splitlines())
    longer = like(signed, until=json.loads(signed["facts"])["until"] + DAY)
    path = exported([longer if record is signed else record for record in honest.records])
    assert "did not sign" in home.run("audit", "verify", path, status=1).stderr
    with pytest.raises(BadSignatureError):
        verify(path.read_text().splitlines())

    change = "UPDATE signed_watches SET text = 'Our PIN is 1234'"
    with home.database() as db:
        with pytest.raises(sqlite3.IntegrityError):
            db.execute(change)
        db.executescript(f"DROP TRIGGER a_watch_is_frozen; {change}")
    days_later(home, 1)
    wait_for(lambda: home.json("watch", "list")[0]["state"] == "invalid")
    assert runs(home) == [0] and "PIN" not in web_model.received()
