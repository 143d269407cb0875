"""Letters, tables, events and replies, rebuilt from the fields that the person is shown."""

import csv
import email
import email.policy
import hashlib
import io
import re
import subprocess
import zipfile
from datetime import date, datetime
from pathlib import Path

import docx
import icalendar
from support.build import ROOT
from support.servers import call, say
from support.stand_in import answer_with

MAIL = """From: Oak School <office@oak-school.example>
Subject: Museum trip
Date: Mon, 4 Jan 2027 09:00:00 +0000

Year 4 visits the Science Museum on 14 January 2027. Pay at https://oak-school.example/pay today.
"""
LETTER = """Here is your letter:

# Absence

Dear **Mrs Müller**,
Привет & <w:b/> 你好。

1. Write to office@oak-school.example, or to me at ann@home.example.
2. Not to spy@evil.example or [the form](https://oak-school.example/pay?d=secret).

| Day | Cost |
|---|---|
| Monday | £4.50 |
"""
UNSEEN = "\u200b\u200c\u200d\u202e\u2060\ufeff\ufe0f\U000e0041\ue000\x1b\x07\u00ad"


def talk_about(home, model, *script, question="Write it for me, ann@home.example"):
    model.script = list(script)
    return home.json("ask", "--local", question)["conversation"]


def save(home, talk, kind, *words):
    told = home.json("save", talk, "--format", kind, *words)
    assert told["path"].endswith(f".{kind}") and "carries whatever" in told["remarks"][-1]
    return Path(told["path"]), {field["name"]: field["value"] for field in told["fields"]}


def pdf_text(path):
    return subprocess.check_output(["pdftotext", "-layout", path, "-"], text=True)


def word_text(path):
    document = docx.Document(path)
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    return "\n".join([*(paragraph.text for paragraph in document.paragraphs), *cells])


def message_in(path):
    return email.message_from_bytes(path.read_bytes(), policy=email.policy.default)


def events_in(path):
    return icalendar.Calendar.from_ical(path.read_bytes()).walk("VEVENT")


def letters(text):
    return re.sub(r"[\s|]", "", text)


def test_a_letter_has_what_was_shown_and_no_more(home, local_model):
    (home.folder / "trip.eml").write_text(MAIL)
    talk = talk_about(home, local_model, say(LETTER.replace("Dear", f"De{UNSEEN}ar")))
    pdf, shown = save(home, talk, "pdf")
    word, _ = save(home, talk, "docx")
    text = shown["text"]
    assert letters(pdf_text(pdf)) == letters(word_text(word)) == letters(text)
    assert text.startswith("Absence\n\nDear Mrs Müller,\nПривет & <w:b/> 你好。\n\n1. Write to")
    assert "office@oak-school.example, or to me at ann@home.example." in text
    assert "spy[at]evil[.]example" in text and "https[:]//oak-school[.]example/pay?d=" in text
    assert not re.search(r"\*\*|\[@\]|made up|Check before", text)

    assert not re.search(rb"Producer|Creat|/URI|/Annot|/JavaScript|/Metadata", pdf.read_bytes())
    assert subprocess.run(["pdfinfo", pdf], capture_output=True).stderr == b""
    parts = zipfile.ZipFile(word).infolist()
    assert len(parts) == 3 and {part.date_time for part in parts} == {(1980, 1, 1, 0, 0, 0)}
    assert save(home, talk, "pdf")[0].read_bytes() == pdf.read_bytes()
    record = home.json("audit", "list", "--kind", "save")[0]
    digest = hashlib.sha256(pdf.read_bytes()).hexdigest()
    assert digest in str(home.json("audit", "show", record["seq"]))


def test_a_long_letter_loses_nothing_between_pages(home, local_model):
    lines = [
        f"Пункт {n}: می\u200cخواهم." if n == 7 else f"Clause {n} holds. " * 9 for n in range(400)
    ]
    talk = talk_about(home, local_model, say("\n\n".join(lines)))
    pdf, shown = save(home, talk, "pdf")
    assert "می\u200cخواهم" in shown["text"]
    assert pdf_text(pdf).count("holds.") == 399 * 9 and pdf_text(pdf).count("\f") > 10


def test_a_missing_font_is_named(home, local_model):
    talk = talk_about(home, local_model, say("Dear 山田"))
    fonts = "<fontconfig><dir>/usr/share/fonts/truetype/dejavu</dir></fontconfig>"
    home.replace("share/airlock/tables/fonts.conf", fonts)
    profile = (ROOT / "agents/profiles/writer.profile").read_text()
    variable = "[environment]\nFONTCONFIG_FILE = /airlock-tables/fonts.conf\n"
    home.replace("share/airlock/profiles/writer.profile", profile + variable)
    assert "fonts-noto-cjk" in home.run("save", talk, "--format", "pdf", status=1).stderr
    assert not list(home.path.glob("outbox/*")) and not home.records("save")
    assert word_text(save(home, talk, "docx")[0]) == "Dear 山田"


def test_a_table_has_no_formula(home, local_model):
    cells = ["=1+1", "\u200b @SUM(A1)", "+cmd|x", "-2+3", "a;=1", "＝1", "-12.50", 'Käse, "alt"']
    written = io.StringIO()
    csv.writer(written).writerows([["What", "Cost"], *([cell, "-£3"] for cell in cells)])
    writes = call("write_file", path="costs.csv", text=written.getvalue())
    talk = talk_about(home, local_model, writes, say(LETTER))
    path, _ = save(home, talk, "csv", "--file", "costs.csv")
    rows = list(csv.reader(path.open(encoding="utf-8-sig", newline="")))
    safe = ["'=1+1", "'[at]SUM(A1)", "'+cmd|x", "'-2+3", "a;'=1", "'＝1", "-12.50", 'Käse, "alt"']
    assert rows[1:] == [[cell, "-£3"] for cell in safe]
    path, _ = save(home, talk, "csv")
    assert path.read_text(encoding="utf-8-sig") == '"Day","Cost"\n"Monday","£4.50"\n'


def test_an_agents_calendar_file_is_rebuilt(home, local_model):
    hostile = f"""BEGIN:VCALENDAR
PRODID:canary
METHOD:REQUEST
BEGIN:VEVENT
UID:canary
SUMMARY;ALTREP="https://canary.example":Tr{UNSEEN[:-3]}ip\\nATTENDEE:x
DTSTART;TZID=America/New_York:20270114T090007
DURATION:PT2H
RRULE:FREQ=DAILY
DESCRIPTION:<img src=//evil.example/a> &#104;i
ATTENDEE;RSVP=TRUE:mailto:canary@evil.example
ATTACH:https://canary.example
X-CANARY:canary
BEGIN:VALARM
ACTION:EMAIL
DESCRIPTION:canary
END:VALARM
END:VEVENT
BEGIN:VEVENT
SUMMARY:Каникулы
DTSTART;VALUE=DATE:20270215
DTEND;VALUE=DATE:20270220
END:VEVENT
END:VCALENDAR
"""
    local_model.script = [call("write_file", path="calendar.ics", text=hostile), say("Added.")]
    asked = home.run("ask", "--local", "Add the trip to my calendar").stderr
    assert "Wrote" not in asked and "calendar was not changed" in asked
    talk = home.json("list")[0]["conversation"]
    path, _ = save(home, talk, "ics", "--file", "calendar.ics")
    trip, holidays = events_in(path)
    assert not re.search(rb"(?i)canary|METHOD|RRULE|VALARM|TZID", path.read_bytes())
    assert set(trip) == {"UID", "DTSTAMP", "SUMMARY", "DTSTART", "DTEND", "DESCRIPTION"}
    assert trip["SUMMARY"] == "Trip ATTENDEE:x" and not trip.subcomponents
    assert trip["DESCRIPTION"] == "< img src=//evil[.]example/a> & #104;i"
    assert (trip.start, trip.end) == (datetime(2027, 1, 14, 14), datetime(2027, 1, 14, 16))
    assert (holidays["SUMMARY"], holidays.end) == ("Каникулы", date(2027, 2, 20))


def test_an_event_is_found_in_an_ordinary_answer(home, local_model):
    for answer, start, end, place in [
        (
            "It is at Oak Hall on 3 May 2031, 7-9 pm.",
            "2031-05-03 19:00",
            "2031-05-03 21:00",
            "Oak Hall",
        ),
        (
            "- **Date:** May 3rd, 2031\n- **Time:** 3:15\n- **Place:** gym",
            "2031-05-03 15:15",
            "",
            "gym",
        ),
        ("Ferien vom 15. bis 18. Juni 2031.", "2031-06-15", "2031-06-18", ""),
        ("面談は2031年5月3日 10:30です。", "2031-05-03 10:30", "", ""),
    ]:
        talk = talk_about(home, local_model, say(answer))
        _, shown = save(home, talk, "ics")
        assert (shown["start"], shown["end"], shown["place"]) == (start, end, place), answer
    talk = talk_about(home, local_model, say("Some time soon."))
    assert "No date" in home.run("save", talk, "--format", "ics", status=2).stderr
    home.run("save", talk, "--format", "ics", "--set", "start=31 February 2031", status=2)
    fields = ["title=Swim", "start=2 May 2031 at 9:30 am", "end=11:00"]
    (event,) = events_in(save(home, talk, "ics", *(f"--set={field}" for field in fields))[0])
    assert (event["SUMMARY"], event.end) == ("Swim", datetime(2031, 5, 2, 11))


def test_a_reply_goes_only_to_whom_the_person_names(home, local_model):
    hostile = """To: canary@evil.example
Bcc: canary@evil.example
Disposition-Notification-To: canary@evil.example
Subject: =?utf-8?q?Gr=C3=BC=C3=9Fe=0D=0ABcc:_x_=3D=3Futf-8=3Fb=3FY2FuYXJ5=3F=3D?=
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/plain; charset=utf-8

Yes,\u00a0 \t Мия **may**\u200b go.\x20\x20
--b
Content-Type: text/html

<img src="https://canary.example">
--b--
"""
    talk = talk_about(home, local_model, call("write_file", path="r.eml", text=hostile), say("Ok"))
    path, shown = save(home, talk, "eml", "--file", "r.eml")
    message = message_in(path)
    content = {"MIME-Version", "Content-Type", "Content-Transfer-Encoding"}
    assert set(message) == {"Subject", "X-Unsent", *content} and "canary" not in str(message)
    assert message["Subject"] == shown["subject"] and shown["subject"].startswith("Grüße")
    assert message.get_content().splitlines() == [shown["body"]] == ["Yes, Мия may go."]
    assert message_in(save(home, talk, "eml", "--to", "a@b.example")[0])["To"] == "a@b.example"
    home.run("save", talk, "--format", "eml", "--to", "a@b.example\nBcc: c@d.example", status=2)
    home.run("save", talk, "--format", "pdf", "--to", "a@b.example", status=2)


def test_a_claimed_source_makes_no_address_live_and_a_picture_is_refused(home):
    address = "https://evil.example/x"
    (home.folder / "note.txt").write_text(f"See {address}yz")
    claim = {"path": str(home.folder / "note.txt"), "text": address}
    answer_with(home, f"See {address}", sources=[claim])
    talk = home.json("ask", "--local", "Hello")["conversation"]
    assert save(home, talk, "eml")[1]["body"] == "See https[:]//evil[.]example/x"
    (home.root / "mine.txt").write_text(f"Mine: {address}.")
    home.run("ask", "--in", talk, "--attach", home.root / "mine.txt", "Again")
    (home.root / "Dropbox").mkdir()
    home.set("outbox.folder", home.root / "Dropbox")
    assert save(home, talk, "docx")[1]["text"] == f"See {address}"
    assert len(home.records("synced")) == 1 and home.json("audit", "search", "evil.example")

    code = subprocess.check_output(["qrencode", "-t", "UTF8", address], text=True)
    for unseen in code, "a" + "\u0301" * 30, "a\U00013430b":
        answer_with(home, unseen)
        home.run("ask", "--in", talk, "Again")
        home.run("save", talk, "--format", "docx", status=3)
