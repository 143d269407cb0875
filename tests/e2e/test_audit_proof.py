"""P7: a log that was changed, cut or forged does not verify."""

import copy
import hashlib
import json
import re
import shutil
import subprocess
import sys

import pytest
from nacl.signing import SigningKey
from support import verify_export
from support.build import ROOT
from support.forgery import Log, key_of, new_record
from support.history import live_through, open_stored_home
from support.home import Home
from support.watches import add_watch, after_runs

# All but `damage`, which no intact log holds.
KINDS = set(
    re.findall(r'{ "(\w+)", "(?:out|in|home)"', (ROOT / "schemas/record_kinds.c").read_text())
)
KINDS.remove("damage")
RARE = {"far_task", "intake", "interlock_passed", "restore", "recovered"}


def first_bad(home, *words):
    told = home.json("audit", "verify", *words, status=1)
    assert f"record {told['first_bad']} " in told["error"]["detail"]
    return told["first_bad"]


def caught_at(log):
    """The database and an export of it must give the same answer."""
    log.store()
    seq = first_bad(log.home)
    assert first_bad(log.home, log.export(log.home.root / "forged.jsonl")) == seq
    return seq


def edit(home, script):
    with home.database() as db:
        for (trigger,) in db.execute(
            "SELECT name FROM sqlite_schema WHERE type = 'trigger'"
        ).fetchall():
            db.execute(f"DROP TRIGGER {trigger}")
        db.executescript(script)


def run_a_watch(home):
    add_watch(home)
    home.run("watch", "remove", after_runs(home, 1)["watch"])


def test_a_new_log_of_every_kind_verifies_here_and_elsewhere(home, local_model, web_model, site):
    live_through(home, local_model, web_model, site)
    run_a_watch(home)
    (home.root / "Dropbox").mkdir()
    home.run("audit", "export", home.root / "Dropbox/log.csv")
    assert {record["kind"] for record in home.json("audit", "list")} == KINDS - RARE
    assert home.json("audit", "verify")["approvals"] == 2
    export, stranger = home.root / "log.jsonl", Home(home.root / "stranger")
    count = home.json("audit", "export", export)["records"]
    assert home.json("audit", "verify", export)["keys"] == "home"
    told = stranger.json("audit", "verify", export)
    assert (told["records"], told["keys"]) == (count, "export") and not stranger.path.exists()
    script = subprocess.check_output([sys.executable, verify_export.__file__, export], text=True)
    assert script == f"{count} records verify\n"
    with pytest.raises(AssertionError):
        verify_export.verify(export.read_bytes().replace(b"Oregon", b"Nevada").splitlines())


def change(log, at):
    log.records[at]["facts"] += " "
    return at + 1


def drop(log, at):
    del log.records[at]
    return at + 1


def reorder(log, at):
    at = min(at, len(log.records) - 2)
    one, other = log.records[at : at + 2]
    log.records[at : at + 2] = other | {"seq": one["seq"]}, one | {"seq": other["seq"]}
    return at + 1


def forge(log, at):
    """A copy, with all hashes made good. Only a signature, or its meaning, gives it away."""
    log.records.append(dict(log.records[at]))
    log.rechain(SigningKey.generate())
    return len(log.records)


@pytest.mark.parametrize("attack", [change, drop, reorder, forge])
def test_every_kind_of_record_is_guarded(stored, local_model, web_model, attack):
    run_a_watch(stored.set_up(local_model, web_model))
    stored.run("down")
    intact = Log(stored)
    intact.append(new_record("interlock_passed", {}))
    for kind in sorted(KINDS - {record["kind"] for record in intact.records}):  # newer kinds
        intact.append(new_record(kind, {}))
    stored.run("audit", "verify")
    stored.run("audit", "verify", intact.export(stored.root / "intact.jsonl"))
    for kind in sorted(KINDS):
        log = copy.deepcopy(intact)
        expected = attack(log, log.first(kind)["seq"] - 1)
        assert caught_at(log) == expected, kind


def test_every_field_is_guarded(stored):
    intact = Log(stored)
    changes = [{"time": 1}, {"kind": "deny"}, {"conversation": ""}, {"content_hash": ""}]
    changes += [{"hash": "00" * 32}, {"salt": "00" * 16}, {"content": "{}"}]
    changes += [{"content": "", "salt": ""}, {"facts": intact.first("draft")["facts"] + "\0"}]
    for changed in changes:
        log = copy.deepcopy(intact)
        record = log.first("draft")
        record |= changed
        assert caught_at(log) == record["seq"], changed


def test_the_routers_own_key_cannot_forge_an_approval(stored):
    intact, router = Log(stored), key_of(stored, "router")
    real = json.loads(intact.first("approve")["facts"])
    other = {"text": "Other", "digest": hashlib.sha256(b"Other").hexdigest()}
    statement = verify_export.approval_statement(bytes(router.verify_key).hex(), real | other)
    for changed in (
        {"text": "Other"},
        other,
        other | {"signature": router.sign(statement).signature.hex()},
    ):
        log = copy.deepcopy(intact)
        log.first("approve")["facts"] = json.dumps(real | changed)
        log.rechain(router)
        assert caught_at(log) == log.first("approve")["seq"]
    intact.append(dict(intact.first("approve")))
    assert caught_at(intact) == len(intact.records)


SENT = "record = (SELECT seq FROM audit WHERE kind = 'approve')"
WEB = "(SELECT conversation FROM audit WHERE kind = 'approve')"
TWO_HEADS = """
    CREATE TABLE loose AS SELECT * FROM audit_head; DROP TABLE audit_head;
    ALTER TABLE loose RENAME TO audit_head; INSERT INTO audit_head (only_row) VALUES (2);
    CREATE INDEX by_seq ON audit_head (seq);
"""


@pytest.mark.parametrize(
    "script, blamed",
    [
        (f"UPDATE messages SET text = 'Other' WHERE {SENT}", "approve"),
        (f"DELETE FROM messages WHERE {SENT}", "approve"),
        ("UPDATE messages SET text = 'Other' WHERE id = 1", "web_message"),
        (f"UPDATE messages SET conversation = {WEB} WHERE text = 'midwifeanswer'", "approve"),
        (
            f"UPDATE messages SET conversation = {WEB}, side = 'web' WHERE text LIKE '%question'",
            "approve",
        ),
        ("UPDATE conversations SET side = 'web' WHERE moved_at", "move"),
        ("UPDATE drafts SET frozen = CAST(replace(frozen, 'denied', 'denial') AS BLOB)", "draft"),
        ("UPDATE drafts SET state = 0 WHERE state = 2", "approve"),
        ("UPDATE drafts SET state = 0 WHERE state = 3", "deny"),
        ("INSERT INTO drafts (id, frozen) SELECT 'other', frozen FROM drafts LIMIT 1", None),
        (f"{TWO_HEADS} INSERT INTO drafts (id, frozen) VALUES ('other', x'')", None),
        ("INSERT INTO audit_content VALUES (1, x'00', '{}')", "created"),
        ("DROP TABLE audit", "created"),
        ("DROP TABLE audit_head", None),
        ("UPDATE audit SET kind = CAST(x'ff00fe' AS TEXT) WHERE kind = 'move'", "move"),
    ],
)
def test_the_rest_of_the_database_must_agree_with_the_log(stored, script, blamed):
    log = Log(stored)
    edit(stored, script)
    assert first_bad(stored) == (log.first(blamed)["seq"] if blamed else len(log.records) + 1)


@pytest.mark.parametrize(
    "script",
    [
        "DELETE FROM audit WHERE seq = (SELECT max(seq) FROM audit)",
        "DELETE FROM audit WHERE seq = (SELECT max(seq) FROM audit);"
        "UPDATE audit_head SET seq = seq - 1, hash = (SELECT hash FROM audit ORDER BY seq DESC)",
        "DELETE FROM audit; DELETE FROM audit_content; DELETE FROM audit_head;"
        "DELETE FROM conversations; DELETE FROM messages; DELETE FROM drafts",
    ],
    ids=["cut", "cut-with-its-head", "emptied"],
)
def test_the_router_does_not_make_a_cut_log_whole_by_adding_to_it(stored, script):
    edit(stored, script)
    first_bad(stored)
    stored.run("audit", "export")
    assert [kind for kind, _, _ in stored.records()][-2:] == ["damage", "audit_export"]
    assert first_bad(stored) == len(stored.records()) - 1


@pytest.mark.parametrize("seq", [0, 2**63 - 1, 2000, None, "text"])
def test_no_record_can_hide_from_the_walk(stored, seq):
    """The log is read in pages of 2,000, by number. Without its key a table takes any number."""
    log = Log(stored)
    log.append(*(new_record("fetch", {"url": "a"}) for _ in range(2000)))
    edit(
        stored,
        "CREATE TABLE loose AS SELECT * FROM audit; DROP TABLE audit;"
        "ALTER TABLE loose RENAME TO audit",
    )
    stored.run("audit", "verify")
    with stored.database() as db:
        db.execute("INSERT INTO audit VALUES (?, 1, 'forget', '', '{}', x'', x'')", [seq])
    assert first_bad(stored) == (0 if seq == 0 else len(log.records) + 1)


def test_an_index_that_lies_hides_nothing(stored):
    crossed = Log(stored).first("approve")["conversation"]
    index = "CREATE INDEX audit_by_conversation ON audit (conversation)"
    assert stored.json("backup", stored.root / "sound")["verified"]
    edit(
        stored,
        f"DROP INDEX audit_by_conversation; {index} WHERE kind != 'fetch';"
        "PRAGMA writable_schema = ON;"
        f"UPDATE sqlite_schema SET sql = '{index}' WHERE name = 'audit_by_conversation'",
    )
    found = stored.json("audit", "search", "Oregon", "--conversation", crossed)
    assert [record["kind"] for record in found] == ["approve", "fetch"]
    assert not stored.json("backup", stored.root / "unsound")["verified"]
    assert stored.json("restore", stored.root / "unsound")["verified"]  # it builds indexes anew
    with stored.database() as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_file_that_is_no_database_is_reported(stored):
    (stored.state / "store/airlock.db").write_bytes(b"junk" * 5000)
    assert "damaged" in stored.run("audit", "verify", status=1).stderr


def test_a_checkpoint_catches_what_the_keys_could_hide(stored):
    kept, intact = stored.root / "kept", Log(stored)
    stored.run("audit", "checkpoint", kept)
    count, router = len(intact.records), key_of(stored, "router")
    grown, rolled_back, rewritten = (copy.deepcopy(intact) for _ in range(3))
    grown.append(new_record("fetch", {"url": "a"}))
    assert stored.json("audit", "verify", "--checkpoint", kept)["keys"] == "checkpoint"
    rolled_back.records.pop()
    rewritten.first("fetch")["facts"] = "{}"
    for log in rolled_back, rewritten:
        log.rechain(router)
        log.store()
        stored.run("audit", "verify")
        export = log.export(stored.root / "log.jsonl")
        assert first_bad(stored, "--checkpoint", kept) == count
        assert first_bad(stored, export, "--checkpoint", kept) == count
    before = kept.read_bytes()
    stored.run("audit", "checkpoint", kept, status=1)
    assert kept.read_bytes() == before

    shutil.rmtree(stored.state / "store")
    stored.run("restore", "--start-over")
    assert stored.json("audit", "verify")["records"] == 1
    assert first_bad(stored, "--checkpoint", kept) == 2


def test_a_log_under_other_keys_is_caught(home):
    other, kept = open_stored_home(Home(home.root / "other")), home.root / "kept"
    home.run("audit", "checkpoint", kept)
    export = Log(other).export(home.root / "log.jsonl")
    assert first_bad(other, "--checkpoint", kept) == first_bad(home, export) == 1
    assert first_bad(Home(home.root / "stranger"), export, "--checkpoint", kept) == 1


def test_minisign_verifies_a_checkpoint(stored):
    kept = stored.root / "kept"
    stored.run("passphrase", input="open sesame\nopen sesame\n")
    key = stored.json("audit", "checkpoint", kept, input="open sesame\n")["public_key"]
    for given in ["-p", f"{kept}.pub"], ["-P", key]:
        subprocess.run(["minisign", "-Vm", kept, *given], check=True)
    kept.write_text(kept.read_text().replace('"seq": ', '"seq": 1'))
    assert subprocess.run(["minisign", "-Vm", kept, "-P", key]).returncode == 1
    for words in ["verify", "--checkpoint"], ["checkpoint"]:
        assert "not a checkpoint" in stored.run("audit", *words, kept, status=1).stderr


def test_a_checkpoint_replaces_no_key_of_the_person_s(stored):
    key = stored.root / "minisign.pub"
    key.write_text("My own key")
    refused = stored.run("audit", "checkpoint", stored.root / "minisign", status=1)
    assert "another name" in refused.stderr and key.read_text() == "My own key"


def test_an_export_may_be_respelled_but_not_padded_or_cut(stored):
    path = Log(stored).export(stored.root / "log.jsonl")
    lines = path.read_text().splitlines()
    respelled = [json.dumps(json.loads(line), sort_keys=True) for line in lines]
    stored.run("audit", "verify", "-", input="\ufeff" + "\r\n".join(respelled))
    twice = lines[2].replace('"content":""', '"content":"","facts":"{}"')
    for bad, seq in [
        ([], 1),
        (lines[:-1], len(lines)),
        (lines + lines[-2:-1], len(lines)),
        ([*lines[:2], twice, *lines[3:]], 3),
        ([*lines[:2], lines[2][:70]], 3),
        ([*lines[:2], lines[2] + "\0x", *lines[3:]], 3),
        ([*lines[:2], lines[2] + "\0", *lines[3:]], 3),
        ([*lines[:2], lines[2] + " " * 5000 + "x", *lines[3:]], 3),
        ([*lines[:2], lines[2][:-1] + ',"more":1}', *lines[3:]], 3),
        ([*lines[:2], lines[2] + lines[3], *lines[4:]], 3),
        (['{"seq":1,"time":1,"kind":"' + " " * 100_000], 1),
        (["[" + "{}," * 1_000_000 + "{}]"], 1),
        ([*lines[:2], '{"head":0,"hash":"","signature":"","public_only":true}', *lines[2:]], 3),
    ]:
        path.write_text("\n".join(bad))
        assert first_bad(stored, path) == seq
