"""`airlock files`, and the local assistant's tools as a scripted model uses them."""

import os
import re

import pytest
from support.agents import calls_at_once
from support.servers import call

FILES = {
    "Insurance/Home Policy.txt": "Insured: 12 Mill Lane\nThe deductible is $500.\n",
    "Insurance/notes.txt": "Ring the broker.\n",
    "Trips/notes.txt": "リスボン旅行の予算は十分です。\n",
    "broken.docx": b"PK\3\4" + bytes(100),
    "book.txt": "".join(f"Line {n} of the long book.\n" for n in range(1, 1501)),
    ".env": "zqsecret\n",
    os.fsdecode(b"caf\xe9.txt"): "Espresso\n",
}


@pytest.fixture
def shared(new_home):
    for name, content in FILES.items():
        path = new_home.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    new_home.set("local.folders", new_home.folder)
    return new_home


@pytest.fixture
def use(shared, home, local_model):
    """Runs one turn. Gives what the model was told after each step, and what the person was."""

    def turn(*steps):
        local_model.script = list(steps)
        activity = home.json("ask", "--local", "Go on.")["activity"]
        asked = local_model.completions[-len(steps) :]
        told = [each["messages"][-1]["content"].replace(f"{home.folder}/", "") for each in asked]
        return told, activity

    return turn


def test_files_shows_what_is_shared_withheld_and_unreadable(shared):
    (shared.folder / "red\x1b[31m\n.txt").write_text("paint\x07 \u202e it")
    (shared.folder / "letter.pages").write_bytes(b"PK\3\4" + bytes(40))
    report = shared.json("files")
    assert report["counts"] == {"folders": 1, "readable": 6, "hidden": 1, "unreadable": 2}
    broken, letter = sorted(report["unreadable"], key=lambda file: file["path"])
    assert (broken["path"], broken["reason"]) == (f"{shared.folder}/broken.docx", "damaged")
    assert letter["reason"] == "unknown kind" and "export it as PDF" in letter["advice"]
    text = shared.run("files").stdout + shared.run("files", "search", "paint").stdout
    assert "icloud.com" in text
    assert ".env  (keys or passwords)" in text
    assert text.count("red\ufffd[31m") == 2
    assert not re.search("[\x1b\x07\u202e]", text)


def test_files_search_sees_a_change_at_once(shared):
    [hit] = shared.json("files", "search", "my", "DEDUCTIBLE")
    assert hit["path"] == f"{shared.folder}/Insurance/Home Policy.txt"
    assert "deductible is $500" in hit["excerpt"]
    assert "damaged" in shared.json("files", "search", "broken")[0]["problem"]
    (shared.folder / ".airlockignore").write_text("Insurance")
    assert shared.json("files", "search", "deductible") == []
    shared.run("files", "search", status=2)
    assert "limit is 1000" in shared.run("files", "search", "x" * 1001, status=3).stderr


def test_files_with_nothing_shared_says_what_to_do(new_home):
    assert "config set local.folders" in new_home.run("files").stdout
    assert new_home.json("files", "search", "tax") == []


def test_listing_and_searching(home, use):
    for n in range(600):
        (home.folder / f"Trips/a rather long name for photo number {n}.txt").write_text("sun")
    (everything, folder, question, japanese, nothing), activity = use(
        call("list_files"),
        call("list_files", path="~/insurance/"),
        call("search_files", query="How high is the deductible on our house insurance?"),
        call("search_files", query="旅行の予算はいくらですか"),
        call("search_files", query="zqsecret"),
    )
    assert "Trips/ (folder of 601 files)" in everything
    assert "broken.docx (cannot be read)" in everything
    assert ".env" not in everything
    assert folder.splitlines() == ["Insurance/Home Policy.txt", "Insurance/notes.txt"]
    assert question.splitlines()[1] == "Insurance/Home Policy.txt"
    assert "The deductible is $500." in question
    assert "Trips/notes.txt" in japanese
    assert "No file has those words" in nothing
    assert "name only: 1" in nothing
    assert len(activity) == 5


def test_reading_takes_a_small_models_paths(home, use):
    paths = ["home policy", "'./Insurance/Home Policy.txt'", "/home/user/home_policy.txt"]
    others = ["caf\ufffd.txt", "notes.txt", "Trips", "broken.docx", f"{home.folder}/.env"]
    told, activity = use(*(call("read_file", path=path) for path in paths + others))
    assert all("deductible is $500" in answer for answer in told[:3])
    odd_name, several, folder, broken, withheld = told[3:]
    assert "Espresso" in odd_name
    assert several.splitlines()[1:] == ["Insurance/notes.txt", "Trips/notes.txt"]
    assert "Trips/notes.txt" in folder
    assert "It is damaged" in broken
    assert "No shared file has that name" in withheld
    assert activity[0]["subject"] == f"{home.folder}/Insurance/Home Policy.txt"
    assert activity[6]["kind"] == "could_not_read" and "damaged" in activity[6]["note"]


def test_pages_leave_nothing_out_when_the_room_changes(use):
    others = [("search_files", f'{{"query":"word{n}"}}') for n in range(5)]
    (first, second, lines, past), _ = use(
        calls_at_once(*others, ("read_file", '{"path":"book.txt"}')),
        call("read_file", path="book.txt", page=2),
        call("read_file", path="book.txt", from_line="700", to_line=701),
        call("read_file", path="book.txt", from_line=2000),
    )
    numbers = [int(n) for n in re.findall(r"Line (\d+) ", first + second)]
    assert len(numbers) > 100 and numbers == list(range(1, len(numbers) + 1))
    assert re.findall(r"Line (\d+) ", lines) == ["700", "701"]
    assert "ends before line 2000" in past


def test_a_calendar_is_read_as_of_now_and_not_as_of_its_indexing(home, use):
    event = "BEGIN:VEVENT\nSUMMARY:Vet\nDTSTART:20200302T090000Z\nEND:VEVENT"
    (home.folder / "diary.ics").write_text(f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n")
    days = set()
    for zone, start in [("WEST+12", "2020-03-01 Sun 21:00"), ("EAST-12", "2020-03-02 Mon 21:00")]:
        home.run("down")
        home.env["TZ"] = zone
        (told,), _ = use(call("read_file", path="diary.ics"))
        assert f"{start}: Vet" in told
        days.add(re.search(r"as of (\S+)", told)[1])
    assert len(days) == 2


def test_commands_and_scratch_files(home, use):
    (wrote, shell, failed, flood, rest, again), activity = use(
        call("write_file", path=f"{home.folder}/letter.txt", text="Dear Sir,"),
        call("run_command", command=f"cat letter.txt; echo $((6 * 7)); cat {home.folder}/.env"),
        call("run_command", command="exit 3"),
        call("run_command", command="seq 9999999"),
        call("read_file", path="/dev/shm/output-1.txt"),
        call("read_file", path="letter.txt"),
    )
    assert "/scratch/letter.txt" in wrote
    assert not (home.folder / "letter.txt").exists()
    assert "Dear Sir,42" in shell and "zqsecret" not in shell
    assert "status 3" in failed and "status 3" in activity[2]["note"]
    assert "stopped after 4 MiB" in flood and len(flood) <= 24000
    assert int(rest.splitlines()[1]) == int(re.findall(r"^\d+$", flood, re.M)[-1]) + 1
    assert "Dear Sir," in again
