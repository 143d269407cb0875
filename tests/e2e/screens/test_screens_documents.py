"""From a mail to a calendar file and a reply, and attaching a file, in the chat."""

import email
from datetime import datetime

import icalendar
import pytest
from support.documents import zipped
from support.servers import say
from support.terminal import Terminal

MAIL = """From: Oak School <office@oak-school.example>
To: Ann <ann@home.example>
Subject: Museum trip
Date: Mon, 4 Jan 2027 09:00:00 +0000

Year 4 visits the Science Museum on 14 January 2027, from 9:15 am to 3 pm. Please reply.
"""


def choose(terminal, words):
    while f"› {words}" not in (screen := terminal.wait_for(words)):
        terminal.press("Down")
        terminal.wait_until(lambda now, before=screen: now != before, "the next choice")
    terminal.press("Enter")


def look(terminal, *texts):
    print(terminal.wait_for(*texts))


@pytest.mark.parametrize("size", [(80, 24), (42, 20)])
def test_a_schools_mail_becomes_a_calendar_file_and_a_reply(home, local_model, size):
    (home.folder / "trip.eml").write_text(MAIL)
    local_model.script = [
        say("The trip to the **Science Museum** is on 14 January 2027, from 9:15 am to 3 pm."),
        say("Dear Oak School,\n\n" + "Mia may go.\n\n" * 12 + "Ann"),
    ]
    with Terminal(home, *size) as terminal:
        terminal.wait_for("New chat")
        terminal.enter("Put the museum trip in my calendar")
        look(terminal, "not changed", "Ask the web")
        terminal.press("C-s")
        look(terminal, "Save it as", "› A calendar entry")
        terminal.press("Enter")
        look(terminal, "Museum trip", "Thursday 14 January", "Science Museum", "whatever")
        terminal.press("c")
        look(terminal, "Change what?")
        choose(terminal, "End")
        terminal.wait_for("Like 15:00")
        terminal.press("C-u")
        terminal.enter("3:30 pm")
        terminal.wait_for("15:30", "Enter Save")
        assert not home.records("save")
        terminal.press("Enter")
        look(terminal, "Saved", "Museum-trip.ics", "Your calendar has not changed")
        terminal.press("Enter")
        terminal.wait_for("To LOCAL", without="Saved")

        terminal.enter("Write a reply about the museum trip: Mia may go")
        terminal.wait_for("Ann", "Ask the web")
        terminal.press("C-s")
        terminal.wait_for("› An email reply")
        terminal.press("Enter")
        terminal.wait_for("› I will choose", "office[@]oak-school[.]example", without="ann[@]")
        terminal.press("Up")
        terminal.wait_for("› Oak School")
        terminal.press("Enter")
        look(terminal, "Re: Museum trip", "Enter Read on")
        terminal.press("End")
        look(terminal, "Enter Save", "without brackets")
        terminal.press("Enter")
        terminal.wait_for("Nothing was sent")
        assert b"office@" not in terminal.output()
    calendar = icalendar.Calendar.from_ical((home.path / "outbox/Museum-trip.ics").read_bytes())
    (event,) = calendar.walk("VEVENT")
    assert (event.start, event.end) == (datetime(2027, 1, 14, 9, 15), datetime(2027, 1, 14, 15, 30))
    reply = email.message_from_bytes((home.path / "outbox/Re-Museum-trip.eml").read_bytes())
    assert reply["To"] == "office@oak-school.example"


def test_the_picker_has_documents_first_and_finds_mail_by_subject_and_sender(home):
    (home.folder / "1.eml").write_text(MAIL)
    (home.folder / "2.eml").write_text(
        "From: a@b.example\nSubject: Newer\nDate: 5 Jan 2027 09:00 +0000\n\nHi"
    )
    (home.folder / "taxes.zip").write_bytes(zipped({"a.txt": "Text"}))
    (home.folder / "torn.pdf").write_text("%PDF-1.4")
    (home.folder / "www.shop.example").write_text("Text")
    home.run("files")
    with Terminal(home) as terminal:
        terminal.wait_for("To LOCAL")
        terminal.press("@")
        rows = [
            "taxes.zip",
            "torn.pdf  cannot be read",
            "www[.]shop",
            "Newer  a[@]b",
            "Museum trip  Oak",
        ]
        screen = terminal.wait_for(*rows)
        assert sorted(rows, key=screen.index) == rows
        terminal.enter("museum office@oak")
        terminal.wait_for('> "Documents/1.eml"')


def test_a_path_is_attached_only_after_a_yes_on_admins_screen(home, local_model):
    (home.root / "lease.txt").write_text("Clause 1. The deposit is £950.\n\nThe last clause.")
    (home.root / "Downloads").mkdir()
    (home.root / "Downloads/.hidden").touch()
    (home.root / "Downloads/my notes.txt").write_text("The key is with Quill.")
    local_model.script = [say("It is £950.")]
    with Terminal(home) as terminal:
        terminal.wait_for("New chat")
        terminal.press("@")
        look(terminal, "Attach a file from somewhere else")
        terminal.enter("~/lease.txt")
        look(terminal, "Attach this file?", "lease.txt")
        assert terminal.program("admin")
        terminal.press("Enter")
        terminal.wait_for("New chat", "Not attached", without="> @")
        assert not (home.state / "attached").exists()

        terminal.paste("@~/lease.txt: what is the deposit?")
        terminal.wait_for("deposit?")
        terminal.press("Enter")
        terminal.wait_for("Attach this file?")
        terminal.press("Up")
        terminal.wait_for("› Attach it")
        terminal.press("Enter")
        look(terminal, "It is £950.", "Attached: lease.txt", '"lease.txt": what is', "Ask the web")
        terminal.press("C-g")
        terminal.wait_for("The last clause.", without="as it was")
        terminal.press("Escape")
        terminal.wait_for("To LOCAL")

        terminal.press("@")
        terminal.wait_for("Your files")
        terminal.type("~/down")
        terminal.press("Tab")
        look(terminal, "Type its path", "Downloads/")
        terminal.press("Tab")
        terminal.wait_for("> ~/Downloads/", "my notes.txt", without=".hidden")
        terminal.press("Down", "Enter")
        terminal.wait_for("Attach this file?", "› Attach it")
        terminal.press("Enter")
        terminal.wait_for("Attached: lease.txt, my notes.txt")
    assert len(home.json("list")) == 1
