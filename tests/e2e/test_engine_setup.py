"""Set-up's engine, embedder and choice of model, against a mirror on loopback and in real cells."""

import os
import pty
import shutil
import tarfile
import time
from pathlib import Path

import pytest
from support.mirror import RELEASE, SERVER, Mirror, link, member, release
from support.servers import call, say


@pytest.fixture
def mirror(new_home, site):
    return Mirror(new_home, site)


def get(home, *words, status=0):
    done = home.run("model", "get", *words, status=status)
    return done.stdout + done.stderr


def on_a_terminal(home, typed, *words):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed)
    said = "".join(home.start(*words, stdin=terminal).communicate())
    os.close(keyboard)
    os.close(terminal)
    return said


def checks(home):
    return {check["id"]: check for check in home.json("doctor", status=None)["checks"]}


def own_server(folder):
    folder.mkdir(parents=True)
    (folder / "libllama.so").touch()
    (folder / "llama-server").write_bytes(SERVER)
    (folder / "llama-server").chmod(0o755)
    return folder / "llama-server"


def test_a_new_home_gets_the_fast_engine_a_model_and_the_embedder(new_home, mirror):
    said = get(new_home, status=2)
    assert all(f"{name}: 1 MB from {mirror.site.address}" in said for name in ("Fast", "Meaning"))
    assert mirror.asked_for() == []
    said = new_home.run("init", "--yes").stdout
    assert "An answer takes about" in said and "slow" not in said
    assert mirror.asked_for() == [RELEASE, "/large.gguf", "/embedder.gguf"]
    shown = new_home.json("model")
    assert shown["ready"] and shown["embedder_ready"] and not shown["slow"]
    folder = Path(shown["server"]).parent
    assert os.readlink(folder / "libllama.so") == "libllama.so.0"
    assert not os.access(folder / "LICENSE", os.X_OK)
    assert not [*folder.parent.glob("*.tar.gz"), *folder.parent.glob("*.part")]
    assert new_home.json("ask", "--local", "Who are you?")["reply"] == "I am GGUF large"

    found = checks(new_home)
    assert {check["status"] for check in found.values()} == {"ok"}
    assert "for an answer" in found["model.local.speed"]["message"] and "model.embedder" in found
    # The trial had a server of its own, and left the service's alone.
    assert new_home.json("ask", "--local", "Again?")["reply"] == "I am GGUF large"
    get(new_home)
    assert len(mirror.asked_for()) == 3


def test_the_person_s_own_server_comes_first(new_home, mirror):
    server = own_server(new_home.root / "bin")
    new_home.env["PATH"] += f":{server.parent}"
    assert new_home.json("model", "get", "--yes")["server"] == str(server)
    assert RELEASE not in mirror.asked_for()
    assert "/data/engine-" in new_home.json("model", "get", "--engine", "--yes")["server"]


def test_conda_forge_s_is_called_slow_whoever_installed_it(new_home, mirror):
    new_home.set("model.server", own_server(new_home.root / "conda/bin"))
    assert not new_home.json("model")["slow"]
    (new_home.root / "conda/conda-meta").mkdir()
    (new_home.root / "conda/conda-meta/llama.cpp-9222-cpu_mkl_0.json").touch()
    assert "is slow" in get(new_home, "--yes") and RELEASE not in mirror.asked_for()


TOO_NEW = b'#!/bin/sh\necho "version GLIBC_2.99 not found" >&2\nexit 1\n'


@pytest.mark.parametrize("words", ["HTTP 403", "GLIBC_2.99"])
def test_the_slow_engine_is_the_last_resort_and_is_replaced_later(new_home, mirror, words):
    if words == "HTTP 403":
        mirror.refuse(RELEASE)
    else:
        mirror.offer_engine(release(server=TOO_NEW))
    said = get(new_home, "--yes")
    assert words in said and "goes on without the fast engine" in said and "is slow" in said
    slow = new_home.json("model")
    assert slow["ready"] and slow["slow"] and not slow["embedder_ready"]
    assert "model get --engine" in new_home.run("model").stdout
    assert checks(new_home)["model.engine"]["status"] == "warning"
    assert words in get(new_home, "--engine", "--yes", status=1)

    # This is now a home as the first release made it. It is offered more, and works without.
    mirror.offer_engine(release())
    said = get(new_home)
    assert "several times as fast" in said and "Meaning:" in said and "Large:" not in said
    assert new_home.json("model") == slow
    get(new_home, "--yes")
    fast = new_home.json("model")
    assert not fast["slow"] and fast["embedder_ready"] and fast["file"] == slow["file"]


def bad_members(home):
    return {
        "up": [member("llama-b1/../escaped", b"x")],
        "absolute": [member(f"{home.root}/escaped", b"x")],
        "link up": [link("llama-b1/libx.so", "../../state/keys/person/sign")],
        "link to parent": [link("llama-b1/libx.so", "..")],
        "absolute link": [link("llama-b1/libx.so", str(home.folder))],
        "hard link": [member("llama-b1/x", type=tarfile.LNKTYPE, linkname="../airlock.conf")],
        "through a link": [link("llama-b1/x", "LICENSE"), member("llama-b1/x", b"x")],
        "pipe": [member("llama-b1/x", type=tarfile.FIFOTYPE)],
        "many": [member(f"llama-b1/deep/{n}") for n in range(1000)],
    }


def test_an_archive_that_oversteps_is_not_used(new_home, mirror):
    for kind, members in bad_members(new_home).items():
        mirror.offer_engine(release(*members))
        assert "could not be unpacked" in get(new_home, "--engine", "--yes", status=1), kind
    for damaged in b"<html>", release()[:-200]:
        mirror.offer_engine(damaged)
        assert "could not be unpacked" in get(new_home, "--engine", "--yes", status=1)
    assert not [*new_home.path.glob("data/engine*"), *new_home.root.rglob("escaped")]


@pytest.mark.parametrize(("megabytes", "status"), [(200, 0), (513, 1)])
def test_the_unpacked_size_is_limited(new_home, mirror, megabytes, status):
    entry, _ = member("llama-b1/deep/zeros", size=megabytes << 20)
    with open("/dev/zero", "rb") as zeros:
        mirror.offer_engine(release((entry, zeros)))
    assert ("512 MiB" in get(new_home, "--engine", "--yes", status=status)) == bool(status)


def test_harmless_oddities_are_taken(new_home, mirror):
    odd = [
        member("./llama-b1/données 説明.txt", b"text"),
        member("llama-b1/licenses/other/NOTICE", b"text"),
        member("llama-b1/same", type=tarfile.LNKTYPE, linkname="llama-b1/LICENSE"),
        *(member(f"llama-b1/tool-{n}") for n in range(600)),
    ]
    mirror.offer_engine(release(*odd))
    folder = Path(new_home.json("model", "get", "--engine", "--yes")["server"]).parent
    assert (folder / "same").read_text() == "MIT" and (folder / "données 説明.txt").exists()


@pytest.mark.parametrize(("target", "status"), [("../../state/keys", 1), ("llama-server", 0)])
def test_the_unpacker_is_not_trusted_with_links(new_home, mirror, target, status):
    script = f"#!/bin/sh\ncp /bin/true /engine/llama-server\nln -s {target} /engine/libx.so\n"
    new_home.replace("libexec/airlock/cell/unpacker", script)
    said = get(new_home, "--engine", "--yes", status=status)
    assert ("more than files and links" in said) == bool(status)


def test_the_model_suits_the_measured_speed(new_home, mirror):
    def chosen(weights_m):
        mirror.offer("Large", "model", "/l.gguf", b"GGUF", weights_m=weights_m, seconds_max=20)
        return get(new_home, status=2)

    mirror.offer("Small", "model", "/small.gguf", b"GGUF small", weights_m=1)
    assert "Model     Large:" in chosen(1)
    said = chosen(10**8)
    assert "Model     Small:" in said and "An answer should take about" in said
    assert "minutes for an answer" in said  # the other one is still on offer
    assert Path(new_home.json("model", "get", "--yes", "--name=large")["file"]).name[9:] == "l.gguf"
    assert "'Large' 'Small'" in get(new_home, "--name", "Vast", status=1)


def test_a_refused_model_leads_to_the_next_a_file_or_a_server(new_home, mirror):
    mirror.refuse("/large.gguf")
    said = get(new_home, "--yes", status=1)
    assert all(way in said for way in ("HTTP 403", "--name 'Small'", "--file GGUF", "server"))
    assert new_home.json("model", "get", "--yes", status=1)["next_model"] == "Small"
    assert "/small.gguf" not in mirror.asked_for()
    assert "The next model is Small" in on_a_terminal(new_home, b"y\ny\ny\n", "model", "get")
    assert new_home.json("model")["file"].endswith("small.gguf")


@pytest.mark.parametrize("words", ["HTTP 403", "error loading model"])
def test_set_up_goes_on_without_the_embedder(new_home, mirror, words):
    if words == "HTTP 403":
        mirror.refuse("/embedder.gguf")
    else:
        mirror.offer("Meaning", "embedder", "/embedder.gguf", b"GGUF damaged")
    said = get(new_home, "--yes")
    assert words in said and "by their words only" in said and "model get --embedder" in said
    assert new_home.json("model")["ready"] and new_home.json("model")["embedding_file"] == ""
    check = checks(new_home)["model.embedder"]
    assert check["status"] == "warning" and "model get --embedder" in check["fix"]
    assert words in get(new_home, "--embedder", "--yes", status=1)
    mirror.offer("Meaning", "embedder", "/embedder.gguf", b"GGUF embedder")
    assert new_home.json("model", "get", "--embedder", "--yes")["embedder_ready"]


def test_naming_a_file_still_needs_no_download(new_home, mirror):
    new_home.set("model.server", own_server(new_home.root / "bin"))
    (new_home.root / "my.gguf").write_text("GGUF mine")
    assert "add --yes" in get(new_home, "--file", new_home.root / "my.gguf")
    assert new_home.json("model")["ready"] and mirror.asked_for() == []


def test_with_an_outside_server_only_the_embedder_is_offered(new_home, mirror, local_model):
    words = ["init", "--model-url", local_model.url, "--model", "test", "--shared-model"]
    said = on_a_terminal(new_home, b"", *words)
    assert "model get --embedder" in said and "An answer takes about" in said
    allow = mirror.refuse(RELEASE)
    assert "by their words only" in new_home.run(*words, "--yes").stderr
    allow()
    new_home.run(*words, "--yes")
    assert mirror.asked_for() == [RELEASE, RELEASE, "/embedder.gguf"]
    assert checks(new_home)["model.embedder"]["status"] == "ok"


def test_doctor_tries_what_is_installed(new_home, mirror):
    shown = new_home.json("model", "get", "--yes")
    assert shown["answer_seconds"] >= 0
    for key in "file", "embedding_file":
        Path(shown[key]).write_text("GGUF damaged")
    found = checks(new_home)
    for name, status in ("model.local.speed", "failed"), ("model.embedder", "warning"):
        assert found[name]["status"] == status and "error loading model" in found[name]["detail"]
    shutil.rmtree(Path(shown["server"]).parent)
    assert "Fast:" in get(new_home, status=2)


def test_an_outside_server_is_timed_on_a_part_of_an_answer(home, local_model):
    def slowly(_seen):
        time.sleep(2)
        return say("Once")

    local_model.script = [call("get_time"), say("Noon"), slowly]
    assert "about a second" not in checks(home)["model.local.speed"]["message"]
    assert local_model.completions[-1]["max_tokens"] == 20
