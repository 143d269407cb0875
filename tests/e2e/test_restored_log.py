"""A restore keeps the record of all that left since the backup, and used approvals stay used."""

import pytest
from support import verify_export
from support.forgery import Log, new_record
from support.history import approve, draft_of, open_stored_home
from support.home import Home
from support.servers import say


def found(home, words):
    return [record["kind"] for record in home.json("audit", "search", words)]


def test_the_log_goes_on_through_a_restore(home, web_model):
    backup, checkpoint, export = (home.root / name for name in ("backup", "kept", "log.jsonl"))
    texts = "Find a dentist", "Find a plumber", "Find a baker"
    sent, denied, waiting = (draft_of(home, text) for text in texts)
    talk = home.json("ask", "--web", "Before")["conversation"]
    home.run("backup", backup)
    approve(home, sent)
    home.run("deny", denied["draft"])
    home.run("ask", "--in", talk, "Afterwards")
    home.run("move", talk)
    draft_of(home, "Find a midwife")
    home.run("audit", "checkpoint", checkpoint)
    before = home.records()

    for _ in range(2):
        told = home.json("restore", backup)
        assert told["complete"] and told["verified"] and told["withdrawn"] == 0
        assert home.records()[: len(before)] == before
    assert found(home, "dentist") == ["approve"] and found(home, "afterwards") == ["web_message"]
    assert "may be missing" not in home.run("audit", "search", "midwife").stdout
    assert [each["side"] for each in home.json("list")] == ["local"]
    assert b"midwife" not in (home.state / "store/airlock.db").read_bytes()
    crossings = len(web_model.completions)
    for draft in sent, denied:
        approve(home, draft, status=3)
    assert len(web_model.completions) == crossings
    approve(home, waiting)
    assert home.json("audit", "verify", "--checkpoint", checkpoint)["approvals"] == 2
    home.run("audit", "export", export)
    assert verify_export.verify(export.read_bytes().splitlines())

    with home.database() as db:  # the restore excuses only what is newer than its backup
        db.execute("DELETE FROM messages WHERE text = 'Before'")
    home.run("audit", "verify", status=1)


def test_a_chat_that_was_forgotten_since_comes_back_and_can_go_again(stored):
    talk = stored.json("search", "midwifequestion")[0]["conversation"]
    stored.run("backup", stored.root / "backup")
    stored.run("forget", talk)
    assert stored.json("restore", stored.root / "backup")["complete"]
    assert stored.json("show", talk)["messages"][-1]["text"] == "midwifeanswer"
    stored.run("forget", talk)
    assert b"midwife" not in (stored.state / "store/airlock.db").read_bytes()
    stored.run("audit", "verify")


def test_what_went_to_a_cloud_since_is_found_until_it_is_forgotten(home, local_model):
    (home.root / "Dropbox").mkdir()
    home.set("outbox.folder", home.root / "Dropbox")
    home.run("backup", home.root / "backup")
    local_model.script = [say("It is HX-4471-22")]
    talk = home.json("ask", "--local", "Which policy?")["conversation"]
    home.run("save", talk)
    home.run("restore", home.root / "backup")
    assert home.json("list") == [] and found(home, "HX-4471-22") == ["synced"]
    home.run("forget", talk)
    assert b"HX-4471" not in (home.state / "store/airlock.db").read_bytes()
    home.run("audit", "verify")


def test_on_a_fresh_machine_a_draft_still_waits_and_the_gap_is_named(home, web_model):
    draft, other = draft_of(home, "Find a dentist"), Home(home.root / "other")
    home.run("backup", home.root / "backup")
    approve(home, draft)
    try:
        told = other.json("restore", home.root / "backup")
        assert (told["complete"], told["withdrawn"]) == (False, 0)
        assert [waiting["digest"] for waiting in other.json("drafts")] == [draft["digest"]]
        said = other.run("audit", "search", "dentist").stdout
        assert "a part of it may be missing" in said and "What left between" in said
        other.run("audit", "verify")
    finally:
        other.close()
    assert len(web_model.completions) == 1


def test_what_left_another_home_is_kept_once(home, stored_backup):
    approve(home, draft_of(home, "Find a dentist"))
    home.run("ask", "--web", "Find a plumber")
    home.run("restore", stored_backup)
    home.run("backup", home.root / "later")
    for backup in stored_backup, home.root / "later":
        home.run("restore", backup)
        assert found(home, "dentist") == found(home, "plumber") == ["recovered"]
        assert found(home, "compare car insurance") == ["approve"]
    assert home.json("audit", "verify")["approvals"] == 1
    home.set("airlock.monthly_bits", 1)  # what was recovered counts against the limit
    bits = sum(facts.get("bits", 0) for _, _, facts in home.records("recovered"))
    detail = approve(home, draft_of(home, "Find a baker"), status=3)["error"]["detail"]
    assert int(detail.split()[0]) >= bits > 0


@pytest.fixture
def stored_backup(tmp_path):
    other = open_stored_home(Home(tmp_path / "other"))
    other.run("backup", tmp_path / "backup")
    other.close()
    return tmp_path / "backup"


def zero_a_page(pages):
    start = pages.index(b"page200x") // 4096 * 4096
    return pages[:start] + bytes(4096) + pages[start + 4096 :]


def change_a_record(pages):
    return pages.replace(b"page200x", b"page200y")


def cut_short(pages):
    return pages[: pages.index(b"page380x")]


@pytest.mark.parametrize("damage", [zero_a_page, change_a_record, cut_short])
def test_what_a_damaged_log_still_shows_is_kept(stored, damage):
    (draft,) = stored.json("drafts")
    stored.run("backup", stored.root / "backup")
    stored.run("down")
    Log(stored).append(*(new_record("fetch", {"url": f"page{n}x"}) for n in range(400)))
    path = stored.state / "store/airlock.db"
    with stored.database() as db:
        db.execute("VACUUM")
    path.write_bytes(damage(path.read_bytes()))

    told = stored.json("restore", stored.root / "backup")
    assert told["verified"] and told["kept"] > 300
    assert found(stored, "page0x") and found(stored, "page300x")
    assert len(found(stored, "compare car insurance")) == 1
    approve(stored, draft, status=3)


def test_a_restore_signs_no_record_that_was_slipped_in(stored):
    stored.run("backup", stored.root / "backup")
    stored.run("down")
    log = Log(stored)
    log.records.append(new_record("fetch", {"url": "planted"}))
    log.rechain()
    log.store()
    assert not stored.json("restore", stored.root / "backup")["complete"]
    assert found(stored, "planted") == ["recovered"]


def test_a_restore_does_not_make_a_cut_log_whole(stored):
    stored.run("down")
    with stored.database() as db:
        db.execute("DELETE FROM audit WHERE seq = (SELECT max(seq) FROM audit)")
    stored.run("backup", stored.root / "backup")
    assert not stored.json("restore", stored.root / "backup", "--unverified")["verified"]
    stored.run("audit", "verify", status=1)
