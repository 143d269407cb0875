"""A request runs under the settings that the log had when it was made, whatever the file says."""

import fcntl
import os
import signal
import struct
from contextlib import contextmanager

import pytest
from support.home import wait_for
from support.servers import ModelServer, call, page, say
from support.stand_in import stand_in

LOCKED_BYTE = 0x41494C4B


@contextmanager
def local_side_held(home):
    """As when another account's web agent is running."""
    folder = os.open(home.env["AIRLOCK_INTERLOCK"], os.O_RDONLY)
    lock = struct.pack("hhqqi", fcntl.F_RDLCK, 0, LOCKED_BYTE, 1, 0)
    fcntl.fcntl(folder, fcntl.F_OFD_SETLK, lock)
    try:
        yield
    finally:
        os.close(folder)


@contextmanager
def next_stage_held(home):
    """Pauses the wardens that wait for the next Launch. The web side waits for nothing else."""
    wait_for(home.is_idle, "the spare wardens")
    spares = [pid for pid, program in home.processes() if program == "airlock-warden"]
    for spare in spares:
        os.kill(spare, signal.SIGSTOP)
    try:
        yield
    finally:
        for spare in spares:
            os.kill(spare, signal.SIGCONT)


def edited_while_it_waits(home, edit, *words, held=local_side_held):
    """Runs a command. The file is edited while its job waits, and put back when it has ended."""
    before = home.settings.read_bytes()
    home.run("up")
    with held(home):
        command = home.start(*words)
        wait_for(lambda: home.json("status")["jobs"] == 1, "the job")
        edit()
    out, errors = command.communicate()
    home.settings.write_bytes(before)
    assert command.returncode == 0, errors
    return out


def logged(home, key):
    return [facts[key]["to"] for _, _, facts in home.records("settings") if key in facts]


@pytest.fixture
def diary(home):
    """A folder that is not shared."""
    folder = home.root / "Diary"
    folder.mkdir()
    (folder / "boiler.txt").write_text("The boiler code is SECRET-77.")
    (home.folder / "boiler.txt").write_text("The boiler was serviced in March.")
    return folder


def test_a_folder_that_is_added_meanwhile_is_not_searched(home, local_model, diary):
    question = "ask", "--local", "What about the boiler?"
    edited_while_it_waits(home, lambda: home.set("local.folders", home.folder, diary), *question)
    assert "serviced in March" in local_model.received()
    assert "SECRET-77" not in local_model.received() and "Diary" not in local_model.received()

    home.set("local.folders", home.folder, diary)
    home.run(*question)
    assert "SECRET-77" in local_model.received()
    assert logged(home, "local.folders")[-1] == f"{home.folder}\n{diary}"


def test_nor_is_it_in_the_cell_and_neither_is_a_new_variable(home, diary):
    def edit():
        home.set("local.folders", diary)
        home.set("local.agent_variables", "ADDED=yes")

    stand_in(home, f'say(f\'{{os.path.exists("{diary}")}} {{os.getenv("ADDED")}}\')\ndone()')
    assert edited_while_it_waits(home, edit, "ask", "--local", "Hello") == "False None\n"
    edit()
    assert home.run("ask", "--local", "Hello").stdout == "True yes\n"


def test_an_edit_during_a_job_is_logged_at_once(home, diary):
    """`airlock files` could bring the folder into the index that the agent is searching."""

    def edit():
        home.settings.write_text(home.settings.read_text().replace("Documents", "Diary"))
        wait_for(lambda: logged(home, "local.folders")[-1] == str(diary), "the record")

    edited_while_it_waits(home, edit, "ask", "--local", "Hello")


def test_the_model_and_the_embedder_stay_the_same(home, local_model, diary):
    other = ModelServer()
    home.set("local.embedding_model", "near")

    def edit():
        home.settings.write_text(home.settings.read_text().replace(local_model.url, other.url))

    edited_while_it_waits(home, edit, "ask", "--local", "What about the boiler?")
    assert len(local_model.completions) == 1
    assert other.completions == [] and "What about" not in other.received()
    other.close()


def test_so_does_the_built_in_models_server(home):
    model, first, second = (home.root / name for name in ("model.gguf", "first", "second"))
    model.write_text("GGUF")
    for server in first, second:
        server.write_text(f"#!/bin/sh\necho 'the {server.name} server' >&2\nexit 1\n")
        server.chmod(0o755)
    home.set("model.server", first)
    home.set("model.file", model)
    home.set("local.model_url", "")
    home.run("up")
    with local_side_held(home):
        command = home.start("ask", "--local", "Hello")
        wait_for(lambda: home.json("status")["jobs"] == 1, "the job")
        home.set("model.server", second)
    assert "the first server" in command.communicate()[1]


def test_the_web_side_gets_no_new_exception(home, web_model, site):
    site.pages["/"] = page("<p>In the house</p>")
    home.run("ask", "--web", "Hello")
    web_model.script = [call("fetch_page", url=f"{site.url}/"), say("Done.")]
    edited_while_it_waits(
        home,
        lambda: home.set("web.allow_private", site.address),
        *("ask", "--web", "Hello"),
        held=next_stage_held,
    )
    assert site.seen == [] and len(home.records("fetch_refused")) == 1

    home.set("web.allow_private", site.address)
    web_model.script = [call("fetch_page", url=f"{site.url}/"), say("Done.")]
    home.run("ask", "--web", "Hello")
    assert len(site.seen) == 1


@pytest.mark.parametrize("job", ["local", "web", "brief", "prose"])
def test_no_program_of_any_stage_opens_the_file(home, local_model, diary, job):
    """One that did would fail on what the file now holds."""
    home.set("local.embedding_model", "near")
    home.set("airlock.rewrite", "on")
    talk = home.json("ask", "--local", "Hello")["conversation"]
    local_model.fallback = say("{}" if job == "brief" else "Done.")
    words = ["draft", "--from", talk, "Find a plumber", "--level", job]
    if job in ("local", "web"):
        words = ["ask", f"--{job}", "Hello"]
    edited_while_it_waits(
        home, lambda: home.settings.write_text("broken\n"), *words, held=next_stage_held
    )


def test_the_settings_do_not_enter_a_cell(home):
    stand_in(
        home,
        """
        open_descriptors = [fd for fd in range(64) if os.path.exists(f"/proc/self/fd/{fd}")]
        say(f"{open_descriptors} {dict(os.environ)}")
        done()
        """,
    )
    said = home.json("ask", "--web", "Hello")["reply"]
    assert said.startswith("[0, 1, 2, 3] ") and "Documents" not in said


def test_a_thousand_folders_fit(home):
    folders = [home.root / f"Ordner für Belege {number} {'x' * 200}" for number in range(1000)]
    lines = "".join(f"folders = {folder}\n" for folder in folders)
    home.settings.write_text(f"{home.settings.read_text()}\n[local]\n{lines}")
    assert home.json("ask", "--web", "Hello")["reply"] == "Done."
