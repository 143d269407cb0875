"""Letters, tables, events and replies, rebuilt from the fields that the person is shown."""

import csv
import email
import email.policy
import hashlib
import io
import os
import re
import subprocess
import zipfile
from datetime import UTC, date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import docx
import icalendar
import pytest
from support.build import LIBEXEC, ROOT
from support.servers import call, say
from support.stand_in import answer_with
from support.wire import pb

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
2. Not to spy@evil.example, `\\\\1.2.3.4\\x`, `\\\\host\\x` or [the form](https://oak-school.example/pay?d=secret).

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
    assert r"\[\]1[.]2[.]3[.]4\x, \[\]host\x or" in text
    assert not re.search(r"\*\*|\[@\]|made up|Check before", text)

    assert not re.search(rb"Producer|Creat|/URI|/Annot|/JavaScript|/Metadata", pdf.read_bytes())
    assert subprocess.run(["pdfinfo", pdf], capture_output=True).stderr == b""
    parts = zipfile.ZipFile(word).infolist()
    assert len(parts) == 3 and {part.date_time for part in parts} == {(1980, 1, 1, 0, 0, 0)}
    assert save(home, talk, "pdf")[0].read_bytes() == pdf.read_bytes()
    record = home.json("audit", "list", "--kind", "save")[0]
    digest = hashlib.sha256(pdf.read_bytes()).hexdigest()
    assert digest in str(home.json("audit", "show", record["seq"]))


def test_a_letter_is_taken_out_of_the_talk_around_it(home, local_model):
    (home.folder / "note.txt").write_text("请联系li@school.example。")
    letter = (
        "14. Januar 2021\n\nSehr geehrte Frau Li,\n\n3. Mai: Arzt\n14. Juni: Feier\n\n"
        "A &amp; B<br>请写信给li@school.example或spy@evil.example。\n\n"
        "Viele Grüße\n\n__________\n[Ihr Name]\n\nPS: Geht das?"
    )
    written = letter.replace("&amp; B<br>", "& B\n").replace("给li", "给 li")
    written = written.replace("或spy@evil.example", " 或 spy[at]evil[.]example ")
    plain = "Of course, Mia may go.\n\nBest offers\n\nYou can pay later."
    boots = "I can't come, for these reasons:\n\nLet me know if she needs boots.\n\nAnn"
    for answer, text, left_out in [
        (f"Gerne! Ein Entwurf:\n\n---\n\n{letter}\n\n---\n\nPasst das so.", written, 2),
        ("Sure.\n```\nDear Al,\n\nYes.\n```\nAnything else", "Dear Al,\n\nYes.", 2),
        ("Hi Al,\n\nYes.\n\nBest,\nAnn\n\nFeel free to edit.", "Hi Al,\n\nYes.\n\nBest,\nAnn", 1),
        ('Hi Al,\n\nYes.\n\n---\nYou can save this as PDF with "Save".', "Hi Al,\n\nYes.", 1),
        (f"{boots}\nLet me know if you'd like any changes!", boots, 1),
        (plain, plain, 0),
    ]:
        talk = talk_about(home, local_model, say(answer))
        told = home.json("save", talk, "--format", "docx")
        remarks = str(told["remarks"])
        assert told["fields"][0]["value"] == text and remarks.count("Left out") == left_out
        assert ("fill in: [Ihr Name]" in remarks) == (text == written)
        assert ("dated 14. Januar 2021" in remarks) == (text == written)
        assert not re.search("Not found.*: Save", remarks)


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
    cells.append("sep=x")
    written = io.StringIO()
    csv.writer(written).writerows([["What", "Cost"], *([cell, "-£3"] for cell in cells)])
    writes = call("write_file", path="costs.csv", text=written.getvalue())
    talk = talk_about(home, local_model, writes, say(LETTER))
    path, _ = save(home, talk, "csv", "--file", "costs.csv")
    rows = list(csv.reader(path.open(encoding="utf-8-sig", newline="")))
    safe = ["'=1+1", "'[at]SUM(A1)", "'+cmd|x", "'-2+3", "a;'=1", "'＝1", "-12.50", 'Käse, "alt"']
    assert rows[1:] == [[cell, "-£3"] for cell in [*safe, "'sep=x"]]
    path, _ = save(home, talk, "csv")
    assert path.read_text(encoding="utf-8-sig") == '"Day","Cost"\n"Monday","£4.50"\n'


def test_a_table_is_found_however_it_is_written_and_cannot_grow_without_end(home, local_model):
    for answer in "Here is one:\nA;B\n1,5;2", "```markdown\n| A | B |\n|-|-|\n| 1,5 | 2 |\n```":
        path, _ = save(home, talk_about(home, local_model, say(answer)), "csv")
        assert path.read_text() == '"A","B"\n"1,5","2"\n'
    talk = home.json("list")[0]["conversation"]
    local_model.script = [say(answer), say(answer)]
    home.run("ask", "--in", talk, "Make a table of all repairs to the old washing machine")
    home.run("ask", "--in", talk, "Add the costs")
    assert save(home, talk, "csv")[0].name == "Make-a-table-of-all-repairs-to-the-old-washing.csv"
    talk = talk_about(
        home, local_model, say("|a" * 120 + "|\n" + "|-" * 120 + "|\n" + "|x\n" * 1000)
    )
    assert "over 100,000 cells" in home.run("save", talk, "--format", "csv", status=3).stderr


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


EVENT = "BEGIN:VEVENT\nDTSTART;TZID=Europe/Berlin:20310330T013000\nDURATION:PT2H\nEND:VEVENT"
# An answer; each event's title, start, end and place, without the year; a word of the one remark.
EVENTS = [
    ("It is at Oak Hall on 3 May 2031, 7-9 pm.", ["|05-03 19:00|05-03 21:00|Oak Hall"], ""),
    ("Ferien vom 15. bis 18. Juni 2031.", ["|06-15|06-18|"], ""),
    ("Am 03.05.2031 um 19.30 Uhr.", ["|05-03 19:30||"], ""),
    ("面談は2031年5月3日 10:30です。", ["|05-03 10:30||"], ""),
    ("家长会：2031年5月3日下午3点半。", ["|05-03 15:30||"], ""),
    ("On 3 May 2031 at 7:30 in the evening.", ["|05-03 19:30||"], ""),
    ("On 31 May 2031, from 10 pm to 4 am.", ["|05-31 22:00|06-01 04:00|"], ""),
    ("The mail of 1 May 2031 says it is on 3 May 2031 at noon.", ["|05-03 12:00||"], ""),
    ("It is on 3 May 2031 at 10:00, or 17 May 2031 at 16:00.", ["|05-03 10:00||"], "several"),
    ("Due 1 May 2031.\nTitle: A\nDate: 3 May 2031\nTime: All day\nPlace: N/A", ["A|05-03||"], ""),
    ("Start: 3 May 2031 10:00\nEnd: 5 May 2031 10:00", ["|05-03 10:00|05-05 10:00|"], ""),
    ('{\n"title": "A",\n"start": "2031-05-03T10:00:00"\n}', ["A|05-03 10:00||"], ""),
    ("1. A: 3 May 2031, 10:00\n2. 5 May 2031 – B", ["A|05-03 10:00||", "B|05-05||"], ""),
    ("A\n\n• Date: 3 May 2031\n\nB\n\n• Date: 5 May 2031", ["A|05-03||", "B|05-05||"], ""),
    ("Event | Date\nA | 3 May 2031\nB | 5 May 2031", ["A|05-03||", "B|05-05||"], ""),
    ("On 3 May 2031 at 3 pm EST.", ["|05-03 15:00||"], "time zone"),
    ("On 30 March 2031 at 02:30.", ["|03-30 02:30||"], "forward"),
    ("On 26 October 2031 at 02:30.", ["|10-26 02:30||"], "twice"),
    ("Copy:\n  " + EVENT.replace("\n", "\n  ") + "\nDone.", ["|03-30 01:30|03-30 04:30|"], ""),
]


def find_fields(**wanted):
    return pb.FoundFields.FromString(
        subprocess.check_output(
            [LIBEXEC / "cell/fields"],
            input=pb.FindFields(**wanted).SerializeToString(),
            env={**os.environ, "TZ": "Europe/Berlin"},
        )
    )


@pytest.mark.parametrize(
    ("message", "wish"),
    [
        ("Please put the trip in my calendar", "ICS"),
        ("Write a reply to that letter", "EML"),
        ("Can you reply and say yes?", "EML"),
        ('"INBOX/1.eml" Reply that she may go', "EML"),
        ("Write a complaint email", "EML"),
        ("Write a brief summary", "AN_ANSWER"),
        ("Schreib einen Brief an die Schule", "PDF"),
        ("Give me the costs as a table", "CSV"),
        ("Make it shorter", "A_CHANGE"),
        ("What did I write in the letter?", "AN_ANSWER"),
        ("Show me the receipt for the kitchen table", "AN_ANSWER"),
        ("How do I change the filter?", "AN_ANSWER"),
    ],
)
def test_the_format_follows_from_the_request(message, wish):
    found = find_fields(is_request=True, text=message)
    if found.wish == found.A_DOCUMENT:
        assert pb.Document.Format.Name(found.document.format) == wish
    else:
        assert found.Wish.Name(found.wish) == wish


def test_a_small_model_is_told_who_writes_to_whom_and_when(home, local_model):
    (home.folder / "trip.eml").write_text(MAIL)
    home.set("model.tools", "off")
    for question, told in [
        ("Reply that Mia may go on the museum trip", "reply to Oak School:"),
        ("Put the museum trip in my calendar", "The details are what to bring"),
        ("Write a letter about the museum trip", f"Date: {datetime.now(UTC):%-d %B %Y}"),
    ]:
        talk_about(home, local_model, say("Yes."), question=question)
        assert told in local_model.completions[-1]["messages"][-1]["content"]


def test_a_letter_of_today_gets_no_remark():
    today = datetime.now(ZoneInfo("Europe/Berlin"))
    for head in f"14 Larch Rise\n{today:%A %d %B %Y}", "Your letter of 3 May 2021":
        assert not find_fields(format="PDF", text=head).remarks
    assert find_fields(format="PDF", text="14 Larch Rise\nDate: 2021-05-03").remarks


@pytest.mark.parametrize(("answer", "events", "remark"), EVENTS)
def test_events_as_models_write_them(answer, events, remark):
    found = find_fields(format="ICS", text=answer)
    shown = [f"{e.title}|{e.start}|{e.end}|{e.place}" for e in found.document.events]
    assert [event.replace("2031-", "") for event in shown] == events
    assert len(found.remarks) == bool(remark) and remark in str(found.remarks)


def test_an_event_is_found_in_an_ordinary_answer(home, local_model):
    answer = "I can't change your calendar, but here is the event to save:\n\n"
    answer += "- **Date:** May 3rd, 2031\n- **Time:** 3:15\n- **Place:** gym\n- Details: £4"
    _, shown = save(home, talk_about(home, local_model, say(answer)), "ics")
    assert (shown["start"], shown["end"], shown["place"]) == ("2031-05-03 15:15", "", "gym")
    assert shown["description"] == "£4"
    talk = talk_about(home, local_model, say("Some time soon."))
    assert "No date" in home.run("save", talk, "--format", "ics", status=2).stderr
    home.run("save", talk, "--format", "ics", "--set", "start=31 February 2031", status=2)
    fields = ["title=Swim", "start=2 May 2031 at 9:30 am", "end=1:00"]
    (event,) = events_in(save(home, talk, "ics", *(f"--set={field}" for field in fields))[0])
    assert (event["SUMMARY"], event.end) == ("Swim", datetime(2031, 5, 2, 13))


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
    answer_with(home, marked := "ที่นี่ क्ष्मा שָׁלוֹם مُحَمَّد \u1112\u1161\u11ab Vie\u0323\u0302t")
    home.run("ask", "--in", talk, "Again")
    assert word_text(save(home, talk, "docx")[0]) == marked
    for unseen in code, "a" + "\u0301" * 30, "a\U00013430b", "a" + "\u1161" * 9, "a\u2d7f":
        answer_with(home, unseen)
        home.run("ask", "--in", talk, "Again")
        home.run("save", talk, "--format", "docx", status=3)
