"""The index between turns, and the walls of the indexer."""

import os
import threading
import time

from support.documents import pdf, png, scan, typeset
from support.home import wait_for
from support.servers import DONE, Response, bag_of_words, chunk, page

# Notes each picture that it is given, and takes until the test lets it go on.
SLOW_GLANCE = """#!/bin/sh
echo >>/index/glances
while [ ! -e /index/go-on ]; do sleep 0.05; done
exec /airlock/real-glance "$@"
"""


def index_status(home):
    return home.json("status")["index"]


def test_files_are_read_and_embedded_with_nobody_asking(home, local_model):
    home.set("local.embedding_model", "test")
    home.run("up")
    (home.folder / "a.txt").write_text("apple")
    wait_for(lambda: index_status(home)["passages"] == 1, "the file to be read")
    wait_for(lambda: index_status(home)["passages_waiting"] == 0, "the file to be embedded")
    assert local_model.embedded[-1].endswith("apple") and local_model.completions == []


def test_it_runs_at_low_priority_and_not_during_a_turn(home, local_model, web_model):
    embed = local_model.pages["/v1/embeddings"]
    local_model.pages["/v1/embeddings"] = lambda seen: (time.sleep(0.1), embed(seen))[1]
    home.set("local.embedding_model", "test")
    (home.folder / "book.txt").write_text(("A paragraph of the long book. " * 5 + "\n\n") * 900)
    home.run("up")
    wait_for(lambda: len(local_model.embedded) > 16, "the work to begin")
    pids = {program: pid for pid, program in home.processes()}
    assert os.getpriority(os.PRIO_PROCESS, pids["indexer"]) == 19

    go_on = threading.Event()
    web_model.script = [Response([chunk(content="Hi"), go_on, chunk("stop"), DONE])]
    with home.start("ask", "--web", "Hello") as turn:
        wait_for(lambda: web_model.completions, "the turn")
        before = len(local_model.embedded)
        time.sleep(2.5)
        during = len(local_model.embedded)
        go_on.set()
        turn.communicate()
    assert turn.returncode == 0 and before == during < 900
    wait_for(lambda: index_status(home)["passages_waiting"] == 0, "the rest")


def test_the_photo_in_hand_is_kept_through_a_turn(home):
    cell = home.own_prefix() / "libexec/airlock/cell"
    (cell / "glance").rename(cell / "real-glance")
    home.replace("libexec/airlock/cell/glance", SLOW_GLANCE)
    picture = png(scan(pdf(typeset(["Receipt for a lawnmower"], top=200), size=(595, 240))))
    (home.folder / "photo.png").write_bytes(picture)
    glances = home.state / "index/glances"
    home.run("up")
    wait_for(glances.exists, "the photo to be in hand")
    (home.folder / "new.txt").write_text("The key is under the mat.")
    turn = home.json("ask", "--local", "Where is the key?")
    assert len(turn["sources"]) == 1 and "not been read yet" in " ".join(turn["gaps"])
    (home.state / "index/go-on").touch()
    wait_for(lambda: index_status(home)["files_waiting"] == 0, "the photo to be read")
    assert glances.read_text() == "\n" and home.json("files", "search", "lawnmower")


# Takes the reader's place, as a file that broke into it could. It has the file that it was handed.
HOSTILE_READER = """#!/usr/bin/python3
import os, socket
door = socket.socket(fileno=next(fd for fd in (0, 3) if os.path.exists(f"/proc/self/fd/{fd}")
                                 and "socket" in os.readlink(f"/proc/self/fd/{fd}")))
while not (fds := socket.recv_fds(door, 70000, 1)[1]):
    pass
def works(act):
    try:
        act()
        return "yes"
    except OSError:
        return "no"
tries = [lambda: os.pread(fds[0], 1, 0), lambda: os.write(fds[0], b"x"),
         lambda: open(f"/proc/self/fd/{fds[0]}", "a"), lambda: os.fchmod(fds[0], 0o777),
         lambda: os.utime(fds[0], (1, 1)), lambda: os.truncate(f"/proc/self/fd/{fds[0]}", 0),
         lambda: os.listdir(FOLDER)]
open("/index/tried", "w").write(" ".join(map(works, tries)))
"""


def test_a_broken_reader_can_only_read_the_file_that_it_was_handed(home):
    (home.folder / "a.html").write_text("<html>Hello")
    home.replace(
        "libexec/airlock/cell/reader", HOSTILE_READER.replace("FOLDER", repr(str(home.folder)))
    )
    home.run("files")
    assert (home.state / "index/tried").read_text() == "yes no no no no no no"
    assert (home.folder / "a.html").read_text() == "<html>Hello"

    profile = (home.own_prefix() / "share/airlock/profiles/indexer.profile").read_text()
    unguarded = profile.replace("= handed", "= cell").replace("[files]", "[files]\nfolders = yes")
    home.replace("share/airlock/profiles/indexer.profile", unguarded)
    (home.folder / "a.html").write_text("<html>Hello again")
    home.run("files")
    assert (home.state / "index/tried").read_text() == "yes no no yes yes no yes"


def test_a_reader_that_is_killed_once_costs_no_file(home):
    cell = home.own_prefix() / "libexec/airlock/cell"
    (cell / "reader").rename(cell / "real-reader")
    once = '#!/bin/sh\nmkdir /tmp/once && kill -9 $$\nexec /airlock/real-reader "$@"\n'
    home.replace("libexec/airlock/cell/reader", once)
    (home.folder / "a.html").write_text("<html>Hello")
    assert home.json("files")["unreadable"] == [] and home.json("files", "search", "hello")


def test_the_largest_vectors_do_not_block_the_files(home, local_model):
    def embed(seen):
        vectors = [bag_of_words(text, size=4096) for text in seen.json["input"]]
        return page({"data": [{"index": n, "embedding": v} for n, v in enumerate(vectors)]})

    local_model.pages["/v1/embeddings"] = embed
    home.set("local.embedding_model", "test")
    for n in range(1500):
        (home.folder / f"{n}.html").write_text(f"<html>Page {n}" if n % 30 == 0 else "<html>")
    home.run("files")
    assert index_status(home)["passages"] >= 50 and index_status(home)["passages_waiting"] == 0
