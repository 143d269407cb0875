"""The never-send list, from the command to the scan."""

import base64

import pytest
from support.wire import pb
from support.worker import work


def flagged(home, text, kind="MAKE_PROSE"):
    findings = work(kind, text, folder=home.state / "never-send").findings
    return [f.text.lower() for f in findings if f.kind == pb.Finding.NEVER_SEND]


def test_entries_are_flagged_however_they_are_written(new_home):
    home = new_home
    entries = "Anna Müller\nGrey Harbour\n\n14 March 1985\nМария\n山田\nAnn\n"
    assert home.json("never-send", "add", input=entries) == {"count": 6}
    draft = "Ask ANNA-MULLER of Grey Harbour, born March 14th, 1985, or мария and 私は山田です"
    assert flagged(home, draft) == ["anna-muller", "gray harbor", "1985-03-14", "мария", "山田"]
    encoded = base64.b64encode(b"anna muller").decode()
    disguised = ["a n n a m u l l e r", "rellum anna", "naan zhyyre", encoded]
    for text in disguised:
        assert flagged(home, f"Look for {text} soon", "CHECK_TYPED") == [text.lower()]
    assert flagged(home, "Planning an annual trip to a harbor") == []


def test_an_entry_is_flagged_in_its_british_spelling_too(new_home):
    new_home.run("never-send", "add", "Harbor House")
    text = "Is the grey café near Harbour House open?"
    assert flagged(new_home, text, "CHECK_TYPED") == ["harbour house"]
    picks = '{"keywords": ["Harbour House"]}'
    assert flagged(new_home, picks, "MAKE_BRIEF") == ["harbour house"]
    assert flagged(new_home, "A house by the harbour, " * 400, "CHECK_TYPED") == []


def test_the_list_holds_only_keyed_hashes(new_home):
    home, stored = new_home, []
    for _ in range(2):
        assert home.json("never-send", "clear") == {"count": 0}
        home.run("never-send", "add", "Bluebell")
        stored.append((home.state / "never-send/list").read_bytes())
    assert b"bluebell" not in stored[0].lower()
    assert stored[0][16:] != stored[1][16:]
    assert (home.state / "never-send/list").stat().st_mode & 0o077 == 0


def test_an_entry_is_added_once_and_can_be_removed(new_home):
    home = new_home
    home.run("never-send", "add", "Anna", "Meyer")
    assert home.json("never-send", "add", "anna meyer") == {"count": 1}
    assert "not on the list" in home.run("never-send", "remove", "Anna", status=1).stderr
    assert home.json("never-send", "remove", "ANNA MEYER") == {"count": 0}
    assert flagged(home, "Anna Meyer") == []
    for wrong in (["add", "?"], ["add"], ["show"]):
        home.run("never-send", *wrong, status=2)


def test_a_draft_is_checked_in_its_cell_and_a_damaged_list_stops_it(home):
    plan = home.root / "plan.txt"
    plan.write_text("Find a vet for Bluebell")
    assert home.json("draft", "--file", plan)["findings"] == []
    home.run("never-send", "add", "Bluebell")
    [finding] = home.json("draft", "--file", plan)["findings"]
    assert finding["text"].lower() == "bluebell"
    (home.state / "never-send/list").write_bytes(b"cut short")
    assert "never-send clear" in home.run("draft", "--file", plan, status=1).stderr


@pytest.mark.parametrize("end", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_list_is_taken_however_it_was_saved(new_home, encoding, end):
    saved = f"Anna Müller{end}Grey Harbour{end}".encode(encoding)
    assert new_home.json("never-send", "add", input=saved) == {"count": 2}
    assert flagged(new_home, "Ask Anna Müller") == ["anna müller"]


def test_a_full_list_is_added_and_removed_in_a_few_cells(new_home):
    home = new_home
    worker = home.own_prefix() / "libexec/airlock/cell/worker"
    worker.rename(worker.with_name("real-worker"))
    # This worker refuses to be started for a single line.
    home.replace(
        "libexec/airlock/cell/worker",
        '#!/bin/sh\ncat >/tmp/work\n[ "$(wc -l </tmp/work)" -gt 500 ] || exit 1\n'
        "exec /airlock/real-worker </tmp/work\n",
    )
    entries = "".join(f"Harbour {n}\n" for n in range(10_000))
    assert home.json("never-send", "add", input=entries) == {"count": 10_000}
    assert flagged(home, "Sail to Harbour 9876 soon") == ["harbor 9876"]
    told = home.run("never-send", "add", input="Harbour 1\n" * 600 + "One more", status=None).stderr
    assert "line 601" in told and "10,000 entries at most" in told
    assert home.json("never-send", "remove", input=entries) == {"count": 0}


@pytest.mark.parametrize("bad", ["?", "x" * 1001], ids=["short", "long"])
def test_the_lines_before_a_bad_one_are_kept(new_home, bad):
    failed = new_home.run("never-send", "add", input=f"Anna\n\nBert\n{bad}\nCleo", status=None)
    assert failed.returncode != 0 and "Stopped at line 4" in failed.stderr
    assert flagged(new_home, "Anna, Bert and Cleo") == ["anna", "bert"]
