"""The web side shares no file or folder with a local cell, or the person is told that it does."""

import ast
import os

import pytest
from support.agents import use_bare_agent
from support.history import approve, draft_of
from support.stand_in import stand_in
from support.terminal import Terminal

# It names each file and folder that it can reach outside its own temporary ones.
SURVEYOR = """
    seen, top = set(), ["/usr", "/lib", "/lib64", "/bin", "/etc/alternatives", "/airlock"]
    def note(path):
        if os.path.exists(path):
            seen.add((os.stat(path).st_dev, os.stat(path).st_ino))
    if b"ALL" in chat:
        paths = [os.path.join(at, name) for root in top + ["/airlock-tables"]
                 for at, folders, files in os.walk(root) for name in ["", *files]]
    else:
        paths = ["/usr/", "/airlock/enter", sys.executable]
    say(repr([(path, os.stat(path).st_dev, os.stat(path).st_ino)
              for path in paths if os.path.exists(path)]))
    done()
"""


def shared_with_the_host(home, request):
    def original(path):
        return path.replace("/airlock/", f"{home.own_prefix()}/libexec/airlock/cell/")

    seen = ast.literal_eval(home.json("ask", "--web", request)["reply"])
    paths = [path for path, _, _ in seen]
    same = [
        path
        for path, *identity in seen
        if os.path.exists(original(path))
        and identity == [os.stat(original(path)).st_dev, os.stat(original(path)).st_ino]
    ]
    return paths, same


def copies(home):
    return home.path / "data/web-copies/web-copier/files"


def test_a_web_agent_reaches_no_file_or_folder_of_the_hosts(home):
    stand_in(home, SURVEYOR)
    paths, same = shared_with_the_host(home, "ALL")
    assert same == [] and "/airlock/enter" in paths and len(paths) > 100
    assert all(path.lstat().st_nlink == 1 for path in copies(home).rglob("*.so*") if path.is_file())
    home.set("web.own_files", "off")
    paths, same = shared_with_the_host(home, "some")
    assert same == paths != []


def test_the_built_in_assistant_has_no_shell_and_its_copies_follow_an_upgrade(home):
    (home.path / "data/web-copies").unlink()
    home.run("ask", "--web", "Hello")
    programs = {path.name for path in (copies(home) / "usr/bin").iterdir()}
    assert programs <= {"tesseract"}
    listed = (copies(home).parent / "list").stat().st_mtime_ns
    home.run("ask", "--web", "Hello")
    assert (copies(home).parent / "list").stat().st_mtime_ns == listed, "nothing had changed"

    (copies(home) / "airlock/assistant").write_bytes(b"")  # as a power cut may leave it
    assert home.json("ask", "--web", "Hello")["reply"] == "Done."
    program = home.program
    home.replace("libexec/airlock/cell/assistant", "#!/bin/sh\nexit 1\n")
    home.run("ask", "--web", "Hello", status=1)
    assert (copies(home) / "usr/bin/sh").exists()
    home.run("down")
    home.program = program
    assert home.json("ask", "--web", "Hello")["reply"] == "Done."
    assert not (copies(home) / "usr/bin/sh").is_symlink(), "what is no longer wanted goes"


def test_a_link_among_the_copies_does_not_lead_to_the_household(home):
    (home.path / "data/web-copies").unlink()
    home.run("ask", "--web", "Hello")
    (copies(home) / "airlock-tables").symlink_to(home.folder)
    assert "damaged" in home.run("ask", "--web", "Hello", status=None).stderr


def test_another_agent_runs_from_copies(home):
    use_bare_agent(home)
    source = "import os; say(str(os.path.exists('/usr/bin/perl')))"
    assert home.json("ask", "--web", source, "--send-anyway")["reply"] == "True"
    home.set("web.own_files", "on")
    home.borrow_copies("replaced")
    assert home.json("ask", "--web", source, "--send-anyway")["reply"] == "False"
    assert draft_of(home, "Find a dentist")["bound_void"] == []


@pytest.mark.parametrize(
    ("key", "value", "reason", "cure"),
    [
        ("web.own_files", "off", "shared_files", "web.own_files on"),
        ("model.shared", "on", "shared_model", "model.shared off"),
        ("interlock.enabled", "off", "no_interlock", "interlock.enabled on"),
    ],
)
def test_a_setting_that_voids_the_bound_is_named_with_its_cure(home, key, value, reason, cure):
    def told(text):
        text = " ".join(text.split())
        return "could pass secrets to Web without asking you" in text and cure in text

    approve(home, draft_of(home, "Find a baker"))
    assert home.json("audit", "summary")["bound_void"] == []
    home.set(key, value)
    draft = draft_of(home, "Find a dentist")
    assert draft["bound_void"] == [reason]
    assert told(home.run("draft", "--file", home.root / "plan.txt").stdout)
    assert told(home.run("doctor", status=None).stdout)
    with Terminal(
        home,
    ) as terminal:
        terminal.wait_for("New chat")
        terminal.enter("/drafts")
        terminal.wait_for("dentist")
        terminal.press("Enter")
        terminal.wait_until(told, "the review's warning")
    approve(home, draft)
    assert told(home.run("audit", "summary").stdout)
    home.set(*cure.split())
    home.run("status")
    summary = home.json("audit", "summary")
    assert (summary["crossings"], summary["unbounded"], summary["bound_void"]) == (2, 1, [])


def test_exec_keeps_the_systems_programs_and_says_so(home):
    done = home.run("exec", "--web", "--", "ls", "/usr/bin/perl")
    assert done.stdout == "/usr/bin/perl\n" and "system's own programs" in done.stderr
