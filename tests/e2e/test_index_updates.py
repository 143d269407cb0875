"""How the index follows the files: changes, moves, drives, mail, erasure and damage."""

import os
import random
import shutil
import signal
import subprocess

import pytest
from support import wire
from support.documents import pdf, png, scan, typeset
from support.sharing import WholeHome
from support.wire import pb

SAMPLES = 16  # the texts with which an embedder is first tried


@pytest.fixture
def home(tmp_path):
    return WholeHome(tmp_path)


def documents(home):
    """A document that is read again gets a new id."""
    return [id for (id,) in home.query("SELECT id FROM documents ORDER BY id")]


def test_only_changed_files_are_read_again_and_the_index_stays_in_place(home):
    home.write({"a.txt": "apple", "b.txt": "berry", os.fsdecode(b"caf\xe9.txt"): "coffee"})
    assert home.refresh()["progress"][0] == (0, 3)
    inode, first = (home.index / "index.db").stat().st_ino, documents(home)
    assert home.refresh()["progress"] == []

    before = (home.path / "a.txt").stat()
    home.write({"a.txt": "grape"})
    os.utime(home.path / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert home.refresh()["progress"] == [(2, 3)]
    found = [home.search(word) for word in ["apple", "grape", "berry", "coffee"]]
    assert found == [[], ["a.txt"], ["b.txt"], ["caf\ufffd.txt"]]
    assert len(set(documents(home)) & set(first)) == 2
    assert (home.index / "index.db").stat().st_ino == inode


def copy_and_remove(source, target):
    """As a move to another drive does."""
    shutil.copy2(source, target)
    source.unlink()


@pytest.mark.parametrize("move", [os.rename, copy_and_remove])
def test_a_moved_file_is_not_read_again(home, move, local_model):
    home.share(home.path, model_url=local_model.url, embedding_model="test")
    home.write({"old/zqname.txt": "apple", "old/kept.txt": "berry", "other/c.txt": "cherry"})
    home.refresh()
    first, embedded = documents(home), len(local_model.embedded)
    move(home.path / "old/zqname.txt", home.path / "other/fruit.txt")
    (home.path / "old").rename(home.path / "new")
    os.utime(home.path / "other/c.txt")
    home.refresh()
    assert documents(home) == first and len(local_model.embedded) == embedded == SAMPLES + 3
    assert home.search("apple fruit") == ["other/fruit.txt"]
    assert home.search("berry new") == ["new/kept.txt"]
    assert home.search("old") == [] and b"zqname" not in home.index_bytes()


def test_a_file_that_only_looks_moved_is_read(home):
    home.write({"a/note.txt": "zqapple", "x.txt": "one", "y.txt": "two"})
    home.refresh()
    time = (home.path / "a/note.txt").stat().st_mtime_ns
    (home.path / "a/note.txt").unlink()
    home.write({"b/note.txt": "zqgrape"})
    os.utime(home.path / "b/note.txt", ns=(time, time))
    for old, new in [("x", "z"), ("y", "x"), ("z", "y")]:
        (home.path / f"{old}.txt").rename(home.path / f"{new}.txt")
    home.refresh(seconds=30)
    found = [home.search(word) for word in ["zqapple", "zqgrape", "one", "two"]]
    assert found == [[], ["b/note.txt"], ["y.txt"], ["x.txt"]]
    assert b"zqapple" not in home.index_bytes()


@pytest.mark.parametrize("through_a_link", [False, True])
def test_an_absent_drive_keeps_its_index_out_of_use(home, through_a_link):
    home.write({"drive/a.txt": "zqapple", "kept/b.txt": "berry"})
    drive, shared = home.path / "drive", home.path / ("link" if through_a_link else "drive")
    (home.path / "link").symlink_to(drive)
    home.share(shared, home.path / "kept")
    home.refresh()
    first = documents(home)
    drive.rename(home.path / "unplugged")
    home.refresh()
    assert home.search("zqapple") == [] and home.search("txt") == ["kept/b.txt"]
    assert list(home.status().absent) == [str(drive)]
    (home.path / "unplugged").rename(drive)
    home.refresh()
    assert home.search("zqapple") == ["drive/a.txt"]
    assert documents(home) == first and list(home.status().absent) == []

    drive.rename(home.path / "unplugged")
    home.refresh()
    home.share(home.path / "kept")
    home.refresh()
    assert b"zqapple" not in home.index_bytes()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can mount a drive")
def test_an_unmounted_drive_is_told_from_an_emptied_folder(home, tmp_path):
    home.write({"emptied/a.txt": "zqapple"})
    (drive := home.path / "drive").mkdir()
    # The drive is mounted for one update only, in a mount namespace of its own.
    script = f'mount -t tmpfs drive {drive} && echo zqberry >{drive}/b.txt && exec "$@"'
    home.wrapper = ["unshare", "--mount", "sh", "-c", script, "sh"]
    assert "drive/b.txt" in home.refresh()["readable"]
    home.wrapper = []
    (home.path / "emptied/a.txt").unlink()
    home.refresh()
    assert list(home.status().absent) == [str(drive)] and home.search("zqberry") == []
    assert b"zqberry" in home.index_bytes() and b"zqapple" not in home.index_bytes()
    home.write({".airlockignore": "drive"})
    home.refresh()
    assert b"zqberry" not in home.index_bytes()


@pytest.mark.parametrize("how", ["removed", "ignored", "unshared"])
def test_a_file_that_leaves_takes_its_bytes_along(home, how, local_model):
    embedder = {"model_url": local_model.url, "embedding_model": "test"}
    home.share(home.path, **embedder)
    home.write({"kept/a.txt": "ordinary", "gone/zqname.txt": "zqfirst " * 5000})
    home.refresh()
    home.write({"gone/zqname.txt": "zqsecond " * 5000})
    home.refresh()
    [(vector,)] = home.query("SELECT bytes FROM vectors ORDER BY passage DESC LIMIT 1")
    assert b"zqsecond" in home.index_bytes() and vector in home.index_bytes()
    if how == "removed":
        (home.path / "gone/zqname.txt").unlink()
    elif how == "ignored":
        home.write({".airlockignore": "gone"})
    else:
        home.share(home.path / "kept", **embedder)
    home.refresh(seconds=1)
    traces = [b"name.txt", b"qfirst", b"qsecond", vector]
    assert not [trace for trace in traces if trace in home.index_bytes()]
    assert home.query("SELECT sum(length(entries)) FROM sketches") == [(8 + 256 // 8,)]
    assert home.search("ordinary") == ["kept/a.txt"]


def test_nothing_is_left_after_many_comings_and_goings(home):
    """Rows move between pages, and there are several shards."""
    chance, present, gone = random.Random(13), {}, []
    for _ in range(5):
        for _ in range(250):
            mark = "".join(chance.choices("bcdfghjklmnpqrtvwxz", k=14))
            line = f"{mark} is in a paragraph. " * chance.randint(4, 12) + "\n\n"
            present[mark] = f"{mark}.txt"
            home.write({present[mark]: line * chance.randint(1, 12)})
        for mark in chance.sample(sorted(present), len(present) // 3):
            (home.path / present.pop(mark)).unlink()
            gone.append(mark)
        home.refresh()
        stored = home.index_bytes()
        assert [mark for mark in gone if mark[4:].encode() in stored] == []
    assert len(home.query("SELECT id FROM shards")) > 1
    assert all(mark.encode() in stored for mark in present)
    for mark in chance.sample(sorted(present), 5):
        assert home.search(mark) == [present[mark]]


def flip_text(whole):
    return whole.replace(b"apple", b"appla")


def swap_pages(whole, size=16384):
    return whole[: -2 * size] + whole[-size:] + whole[-2 * size : -size]


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: b"not a database" * 1000,
        lambda whole: None,
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:-16384],
        lambda whole: whole[:-9000] + bytes(9000),
        lambda whole: whole[:100_000] + b"\xff" + whole[100_001:],
        flip_text,
        swap_pages,
    ],
)
def test_a_damaged_index_is_made_again(home, damage):
    home.write({"a.txt": "apple"})
    home.refresh()
    [made] = home.query("SELECT made FROM about")
    damaged = damage((home.index / "index.db").read_bytes())
    (home.index / "index.db").unlink()
    if damaged is not None:
        (home.index / "index.db").write_bytes(damaged)
    home.refresh(seconds=30)
    assert [hit.excerpt for hit in home.hits("apple")] == ["apple"]
    assert home.query("SELECT made FROM about") != [made]


@pytest.mark.parametrize(
    "name", ["index/index.db-wal", "index/generation", "index.stamp", "index.status"]
)
def test_damage_beside_the_database_costs_no_reading(home, name):
    home.write({"a.txt": "apple"})
    home.refresh()
    [made] = home.query("SELECT made FROM about")
    (home.index.parent / name).write_bytes(random.Random(1).randbytes(70000))
    home.refresh(seconds=30)
    assert home.search("apple") == ["a.txt"] and home.status().files == 1
    assert home.query("SELECT made FROM about") == [made]


def write_pages(home):
    """Each takes a run of poppler, so that an indexer can be caught at its work."""
    home.write({f"{n}.pdf": pdf(typeset([f"page{n} common"])) for n in range(30)})


def test_a_killed_indexer_leaves_the_index_whole(home):
    home.write({"a.txt": "apple"})
    home.refresh()
    [made] = home.query("SELECT made FROM about")
    write_pages(home)
    with home.start("airlock-index", "0") as (process, door):
        assert wire.receive(door, pb.IndexEvent).HasField("progress")
        process.send_signal(signal.SIGKILL)
    assert home.search("apple") == ["a.txt"]
    home.refresh()
    assert len(home.search("common")) == 30
    assert home.query("SELECT made FROM about") == [made]


def test_updates_at_the_same_time_take_turns_and_searches_go_on(home):
    home.write({"a.txt": "apple"})
    home.refresh()
    write_pages(home)
    with home.start("airlock-index", "0", "report") as (_, door):
        assert wire.receive(door, pb.IndexEvent).HasField("progress")
        for _ in range(10):
            assert home.search("apple") == ["a.txt"]
        assert len(home.refresh(seconds=1)["readable"]) == 31
        assert len(home.await_report(door)["readable"]) == 31
    assert len(home.search("common")) == 30
    assert home.query("SELECT count(DISTINCT path) FROM stretches") == [(31,)]


def test_a_search_sees_what_is_only_in_the_log(home):
    """As it is after a writer was killed between a commit and its checkpoint."""
    home.write({"a.txt": "apple"})
    home.refresh()
    change = "UPDATE passages SET text = 'apple pie'; .system kill -9 $PPID".split("; ")
    subprocess.run(["sqlite3", home.index / "index.db", *change], check=False)
    assert home.query("SELECT text FROM passages") == [("apple\n",)]
    assert [hit.excerpt for hit in home.hits("apple")] == ["apple pie"]


def test_an_answer_waits_for_text_but_never_for_ocr_or_embedding(home, local_model):
    home.share(home.path, model_url=local_model.url, embedding_model="test")
    picture = png(scan(pdf(typeset(["Receipt for a lawnmower"], top=200), size=(595, 240))))
    home.write({"a.txt": "apple", "photo.png": picture, "misnamed": picture})
    home.refresh(seconds=30)
    assert home.search("apple") == ["a.txt"] and home.search("photo") == ["photo.png"]
    assert home.search("lawnmower") == [] and local_model.embedded == []
    assert (home.status().files_waiting, home.status().passages_waiting) == (2, 1)
    assert home.refresh(seconds=30)["progress"] == []
    home.refresh()
    assert sorted(home.search("lawnmower")) == ["misnamed", "photo.png"]
    assert (home.status().files_waiting, home.status().passages_waiting) == (0, 0)


def test_another_embedder_gets_all_passages_and_a_broken_one_is_reported(home, local_model):
    home.write({"a.txt": "apple", "b.txt": "berry"})
    for name in ["first", "second"]:
        home.share(home.path, model_url=local_model.url, embedding_model=name)
        home.refresh()
    assert len(local_model.embedded) == 2 * (SAMPLES + 2)
    assert home.query("SELECT count(*) FROM vectors") == [(2,)]
    del local_model.pages["/v1/embeddings"]
    home.write({"c.txt": "cherry"})
    assert len(home.refresh()["readable"]) == 3 and home.search("cherry") == ["c.txt"]
    assert home.status().passages_waiting == 1 and home.status().embedder_failure.message


def message(number, words):
    return (
        f"From: Sender {number} <s{number}@example.org>\nSubject: Letter {number}\n"
        f"Date: {number} Mar 2026 12:00:00 +0000\n\n{words}\n"
    )


def mailbox(*messages):
    return "".join(f"From a@example.org Sun Mar  1 12:00:00 2026\n{text}\n" for text in messages)


def test_a_mailbox_is_kept_by_the_message(home):
    letters = [message(n, f"zqword{n}") for n in range(1, 5)]
    home.write({"Inbox": mailbox(*letters[:3])})
    home.refresh()
    rows = home.query("SELECT title, sender, date(date, 'unixepoch') FROM documents ORDER BY id")
    assert rows[1] == ("Letter 2", "Sender 2 <s2@example.org>", "2026-03-02") and len(rows) == 3
    around = home.document(home.path / "Inbox", "zqword2")
    assert "Letter 2" in around and "Letter 1" not in around
    first = documents(home)
    home.write({"Inbox": mailbox(letters[0], *letters[2:])})
    home.refresh(seconds=30)
    assert documents(home)[:2] == [first[0], first[2]] and home.search("zqword4") == ["Inbox"]
    assert b"qword2" not in home.index_bytes()


def test_a_maildir_costs_no_process_for_each_message(home):
    home.write({f"cur/{1770000000 + n}.host:2,S": message(n % 28 + 1, "hello") for n in range(300)})
    # In a namespace of their own, processes are numbered from 1.
    count = '"$@"; cat /proc/sys/kernel/ns_last_pid >&2'
    home.wrapper = ["unshare", "-rpfm", "--mount-proc", "bash", "-c", count, "bash"]
    with home.start("airlock-index", "0", "report", stderr=subprocess.PIPE) as (process, door):
        assert len(home.await_report(door)["readable"]) == 300
        assert int(process.stderr.readline()) < 50
    assert home.query("SELECT count(*) FROM documents WHERE sender != ''") == [(300,)]
