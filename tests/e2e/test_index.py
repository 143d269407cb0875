"""The full-text index: what a search finds, and how the index follows the files."""

import os
import signal
import sqlite3
import unicodedata
from contextlib import closing

import pytest
from support import wire
from support.sharing import WholeHome
from support.wire import pb

LONG = "Harbour dues.\n" + "Nothing happens on this line.\n" * 3000 + "The lighthouse keeper.\n"
FILES = {
    "Insurance/policy.txt": "Home insurance. The deductible is $1,500. Insurance ends in May.\n",
    "Insurance/letter.txt": "Dear Anna, " + "much other news. " * 40 + "Insurance came up too.\n",
    "latin.txt": "Crème BRÛLÉE in Łódź, Ærø, Straße; the ﬁnal co\xadoperation. ΚΑΦΈΣ, Ёлка.\n",
    "mac.txt": unicodedata.normalize("NFD", "Résumé 보험료는\n"),
    "japanese.txt": "火災保険の契約はWeb上で。猫がいる。ｶﾞｽ代\n",
    "chinese.txt": "保护环境，避免危险。\n",
    "thai.txt": "ประกันภัยรถยนต์\n",
    "washer.html": "<html><p>Model <b>HX-4471</b> is NOT repaired</p></html>",
    "other.txt": "HX-9000 has 4471 parts\n",
    "Blood_Test-2024.bin": b"\0\1\2" * 50,
    "long.txt": LONG,
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    home = WholeHome(tmp_path_factory.mktemp("library"))
    home.write(FILES)
    home.refresh()
    return home


@pytest.fixture
def home(tmp_path):
    return WholeHome(tmp_path)


def query(home, sql):
    with closing(sqlite3.connect(f"file:{home.index}/index.db?immutable=1", uri=True)) as index:
        return index.execute(sql).fetchall()


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("INSURANCE", ["Insurance/policy.txt", "Insurance/letter.txt"]),
        ("What are my deductibles?", ["Insurance/policy.txt"]),
        ("1,500", ["Insurance/policy.txt"]),
        ("Anna's news", ["Insurance/letter.txt"]),
        ("creme brulee lodz aero strasse final cooperation καφες елка", ["latin.txt"]),
        ("résumé 보험", ["mac.txt"]),
        ("保険", ["japanese.txt"]),
        ("猫\u3000web ガス", ["japanese.txt"]),
        ("保险", []),
        ("รถยนต์", ["thai.txt"]),
        ("hx-4471", ["washer.html"]),
        ("blood test 2024", ["Blood_Test-2024.bin"]),
        ("lightho", ["long.txt"]),
        ("harbour lighthouse", ["long.txt"]),
        ("harbour deductible", []),
        ("NOT repaired", ["washer.html"]),
        ('"model" (repaired* ^hx: \\', ["washer.html"]),
        ("'; DROP TABLE files; --", []),
        ("*", []),
        (b"\xff keeper", ["long.txt"]),
    ],
)
def test_search(library, text, found):
    assert library.search(text) == found


def test_an_excerpt_shows_the_place(library):
    [hit] = library.hits("keeper")
    assert hit.excerpt.endswith("The lighthouse keeper.")
    assert len(hit.excerpt) < 300
    assert 2990 < hit.line <= 3002


def test_the_scan_is_given_all_text_and_no_names(library):
    parts = query(library, "SELECT text FROM corpus WHERE path LIKE '%/long.txt'")
    assert len(parts) > 1
    assert "".join(text for (text,) in parts).strip() == LONG.strip()
    assert query(library, "SELECT 1 FROM unindexed") == []


def test_only_changed_files_are_read_again(home):
    home.write({"a.txt": "apple", "b.txt": "berry", os.fsdecode(b"caf\xe9.txt"): "coffee"})
    assert home.refresh()["progress"][0] == (0, 3)
    published = (home.index / "index.db").stat().st_ino
    assert home.refresh()["progress"] == []
    assert (home.index / "index.db").stat().st_ino == published

    before = (home.path / "a.txt").stat()
    home.write({"a.txt": "grape"})
    os.utime(home.path / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert home.refresh()["progress"] == [(0, 1)]
    found = [home.search(word) for word in ["apple", "grape", "berry", "coffee"]]
    assert found == [[], ["a.txt"], ["b.txt"], ["caf\ufffd.txt"]]


@pytest.mark.parametrize("how", ["removed", "ignored", "unshared"])
def test_a_file_that_leaves_takes_its_bytes_along(home, how):
    home.write({"kept/a.txt": "ordinary", "gone/zqname.txt": "zqfirst " * 5000})
    home.refresh()
    home.write({"gone/zqname.txt": "zqsecond " * 5000})
    home.refresh()
    assert b"zqsecond" in home.index_bytes()
    if how == "removed":
        (home.path / "gone/zqname.txt").unlink()
    elif how == "ignored":
        home.write({".airlockignore": "gone"})
    else:
        home.share(home.path / "kept")
    home.refresh(seconds=1)
    assert not [word for word in [b"name.txt", b"first", b"second"] if word in home.index_bytes()]
    assert home.search("ordinary") == ["kept/a.txt"]


@pytest.mark.parametrize("damage", [b"", b"not a database" * 1000, None])
def test_a_damaged_index_is_made_again(home, damage):
    home.write({"a.txt": "apple"})
    home.refresh()
    (home.index / "index.db").unlink()
    if damage is not None:
        (home.index / "index.db").write_bytes(damage)
    home.refresh()
    assert home.search("apple") == ["a.txt"]


def write_pages(home):
    """Each takes a run of the reader, so that an indexer can be caught at its work."""
    home.write({f"{n}.html": f"<html><p>page{n} common" for n in range(30)})


def test_a_killed_indexer_leaves_the_old_index_whole(home):
    home.write({"a.txt": "apple"})
    home.refresh()
    write_pages(home)
    with home.start("airlock-index", "0") as (process, door):
        assert wire.receive(door, pb.IndexEvent).HasField("progress")
        process.send_signal(signal.SIGKILL)
    assert home.search("apple") == ["a.txt"]
    home.refresh()
    assert len(home.search("common")) == 30
    assert [path.name for path in home.index.iterdir()] == ["index.db"]


def test_an_indexer_that_is_told_to_stop_publishes_names_and_is_taken_up_later(home):
    home.write({"blue.txt": "apple"})
    manifest = bytes(24) + bytes(home.path / "blue.txt") + b"\0"
    with home.cell("indexer", "/airlock/indexer", "quick") as (process, door):
        door.shutdown(1)
        process.communicate(manifest)
    assert query(home, "SELECT count(*) FROM unindexed") == [(1,)]
    assert (home.search("blue"), home.search("apple")) == (["blue.txt"], [])
    home.refresh()
    assert home.search("apple") == ["blue.txt"]


def test_updates_at_the_same_time_take_turns(home):
    write_pages(home)
    with home.start("airlock-index", "0", "report") as (_, door):
        assert wire.receive(door, pb.IndexEvent).HasField("progress")
        assert len(home.refresh(seconds=1)["readable"]) == 30
        assert len(home.await_report(door)["readable"]) == 30
    assert len(home.search("common")) == 30
    assert query(home, "SELECT count(*) FROM corpus") == [(30,)]
