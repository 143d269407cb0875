"""The reader on mail, contacts and calendars."""

from datetime import date, datetime, timedelta
from email.message import EmailMessage
from zoneinfo import ZoneInfo

import pytest
from support.documents import docx, paragraph
from support.reader import problem_of, text_of

HEADERS = "From: Zoë <zoe@home.example>\nSubject: Café bill\n\n"


def message(body="It is €5.", **options):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Zoë <zoe@home.example>", "Café bill"
    mail.set_content(body, **options)
    return mail


@pytest.mark.parametrize(
    "options",
    [
        {"cte": "8bit"},
        {"cte": "base64"},
        {"cte": "quoted-printable", "charset": "iso-8859-15"},
        {"body": "<p>It is &euro;5.", "subtype": "html"},
    ],
    ids=str,
)
def test_mail_reads_the_same_however_it_was_sent(options):
    saved = bytes(message(**options)).replace(b"\n", b"\r\n")
    assert text_of(saved) == HEADERS + "It is €5.\n"


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_mail_that_an_editor_saved_again(encoding, end):
    saved = bytes(message()).decode().replace("\n", end).encode(encoding)
    assert text_of(saved) == HEADERS + "It is €5.\n"


def test_attachments_are_read_or_reported():
    mail = message("Use a browser.")
    mail.add_alternative("<p>It is €5.", subtype="html")
    for name, content in [("a.docx", docx(paragraph("Terms"))), ("b.pdf", b"%PDF-1.4 cut")]:
        mail.add_attachment(content, "application", "octet-stream", filename=name)
    assert text_of(bytes(mail)).startswith(
        f"{HEADERS}It is €5.\n\nAttachment: a.docx\nTerms\n\n"
        "Attachment: b.pdf\n[Not read. It is damaged"
    )


def test_messages_within_messages_are_bounded():
    mail = message("Innermost")
    for _ in range(8):
        inner, mail = mail, message("Forwarded")
        mail.add_attachment(inner)
    text = text_of(bytes(mail))
    assert text.count("Forwarded") == 5 and "Innermost" not in text and "too deep" in text


def test_a_mailbox_gives_every_message():
    box = b"".join(
        b"From zoe@home.example Mon Mar  1 10:00:00 2027\n" + bytes(message(body)) + b"\n"
        for body in ["One", "Two"]
    )
    assert text_of(box) == f"{HEADERS}One\n\n---\n\n{HEADERS}Two\n"


def test_a_note_that_starts_like_a_letter_stays_a_note():
    note = "From: me\nTo: you\nRemember: milk\n"
    assert text_of(note, name="note.txt") == note


@pytest.mark.parametrize(
    "card",
    [
        "FN:Zoë Müller\r\nitem1.TEL;TYPE=CELL,voice:555 0100\r\nPHOTO;ENCODING=b:AAAA\r\n BBBB\r\n"
        "ADR:;;1 Mill Lane\\, rear;Exam\r\n pleton;;;".encode(),
        b"FN;CHARSET=ISO-8859-1;ENCODING=QUOTED-PRINTABLE:Zo=EB M= \r\n=FCller\r\n"
        b"TEL;CELL:555 0100\r\nADR:;;1 Mill Lane, rear;Exampleton",
        b'FN:Zo\xc3\n \xab M\xc3\xbcller\nTEL;VALUE=uri;TYPE="cell":tel:555 0100\n'
        b'ADR;LABEL="a:b":;;1 Mill Lane\\nrear;Exampleton',
    ],
    ids=["3.0", "2.1", "4.0"],
)
def test_contacts_read_the_same_in_each_version(card):
    assert text_of(b"BEGIN:VCARD\r\n" + card + b"\r\nEND:VCARD\r\n") == (
        "Name: Zoë Müller\nPhone (cell): 555 0100\nAddress: 1 Mill Lane, rear, Exampleton\n"
    )


def test_a_broken_escape_in_a_contact_stays_as_written():
    card = "BEGIN:VCARD\nNOTE;QUOTED-PRINTABLE:a=3Db, c=x, d=4\nEND:VCARD\n"
    assert text_of(card) == "Note: a=b, c=x, d=4\n"


YEAR = date.today().year + 1
BERLIN = """BEGIN:VTIMEZONE\nTZID:Ours
BEGIN:STANDARD\nDTSTART:19701025T030000\nTZOFFSETFROM:+0200\nTZOFFSETTO:+0100
RRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU\nEND:STANDARD
BEGIN:DAYLIGHT\nDTSTART:19700329T020000\nTZOFFSETFROM:+0100\nTZOFFSETTO:+0200
RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU\nEND:DAYLIGHT\nEND:VTIMEZONE\n"""


def calendar(*events):
    listed = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{BERLIN}{listed}END:VCALENDAR\n"


def dated_lines(*events, zone="UTC"):
    lines = text_of(calendar(*events), TZ=zone).splitlines()
    return [line for line in lines if line[:4].isdigit()]


@pytest.mark.parametrize("zone", ["Ours", "Europe/Berlin", "W. Europe Standard Time"])
def test_a_series_follows_its_own_clocks_and_is_shown_in_the_households(zone):
    start = datetime(YEAR, 3, 1, 18, tzinfo=ZoneInfo("Europe/Berlin"))
    weeks = [start + timedelta(weeks=n) for n in range(7)]
    local = [f";TZID={zone}:{week:%Y%m%dT%H%M%S}" for week in weeks]
    utc = [f"{week.astimezone(ZoneInfo('UTC')):%Y%m%dT%H%M%SZ}" for week in weeks]
    lines = dated_lines(
        f"UID:a\nSUMMARY:Choir\nDTSTART{local[0]}\nRRULE:FREQ=WEEKLY;UNTIL={utc[6]}\n"
        f"EXDATE{local[1]}\nEXDATE:{utc[2]},{utc[3]}",
        f"UID:a\nSUMMARY:Moved\nRECURRENCE-ID{local[5]}\nDTSTART:{utc[3]}",
        zone="America/New_York",
    )
    assert lines == [
        f"{weeks[n].astimezone(ZoneInfo('America/New_York')):%Y-%m-%d %a %H:%M}: {title}"
        for n, title in [(0, "Choir"), (3, "Moved"), (4, "Choir"), (6, "Choir")]
    ]


def test_whole_days_spans_and_details():
    assert dated_lines(
        "SUMMARY:Trip\nDTSTART;VALUE=DATE:20200313\nDTEND;VALUE=DATE:20200316",
        "SUMMARY:Bins\nDTSTART;VALUE=DATE:20200310\nDTEND;VALUE=DATE:20200311",
        "SUMMARY:Vet\nDTSTART:20200302T090000\nDURATION:PT90M\nLOCATION:Mill\\, rear\n"
        "DESCRIPTION:Bring\\n\x1bthe c\n ard\nSTATUS:CANCELLED",
        "SUMMARY:Call\nDTSTART;TZID=Nowhere:20200301T090000",
        zone="America/Los_Angeles",
    ) == [
        "2020-03-13 Fri to 2020-03-15 Sun, all day: Trip",
        "2020-03-10 Tue, all day: Bins",
        "2020-03-02 Mon 09:00 to 10:30: Vet (cancelled); place: Mill, rear; notes: Bring the card",
        "2020-03-01 Sun 09:00: Call; time as written, in the unknown zone Nowhere",
    ]


def test_an_old_series_is_listed_round_today():
    lines = dated_lines("SUMMARY:Birthday\nDTSTART;VALUE=DATE:19500704\nRRULE:FREQ=YEARLY")
    assert len(lines) in (3, 4)
    assert f"{date(YEAR, 7, 4):%Y-%m-%d %a}, all day: Birthday" in lines


def test_a_counted_rule_with_extra_and_removed_days():
    assert dated_lines(
        f"UID:a\nSUMMARY:Rent\nDTSTART:{YEAR}0131T090000\nRRULE:FREQ=MONTHLY;COUNT=3\n"
        f"EXDATE;VALUE=DATE:{YEAR}0331\nRDATE:{YEAR}0601T090000"
    ) == [f"{date(YEAR, *day):%F %a} 09:00: Rent" for day in [(1, 31), (5, 31), (6, 1)]]


@pytest.mark.parametrize("rule", ["HOURLY", "SECONDLY;BYMONTH=2;BYMONTHDAY=30"])
def test_an_endless_rule_is_cut_short_and_says_so(rule):
    start = f"DTSTART:{date.today():%Y%m%d}T000000Z"
    text = text_of(calendar(f"SUMMARY:Tick\n{start}\nRRULE:FREQ={rule}"))
    assert text.count("Tick") < 6000 and "not all of its dates are listed" in text


def test_a_cut_off_calendar_is_damaged():
    assert problem_of(calendar("SUMMARY:a\nDTSTART:20200301T090000")[:-30]) == "DAMAGED"
