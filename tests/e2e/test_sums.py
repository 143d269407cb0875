"""Sums, calendars and mail by period, through the assistant in its cell with a scripted model."""

import json
from datetime import date, datetime, timedelta
from email.utils import format_datetime

import pytest
from support.documents import cell, with_parts, xlsx, zipped
from support.servers import call, page, say

STATEMENT = """Date,Description,Amount
13/02/2025,OAK VETERINARY,-100.10
14/03/2025,OAK VETERINARY,-34.40
15/03/2025,PETAL AND STEM,-25.00
16/04/2025,PETAL AND STEM,-5.50
17/04/2025,BRIGHT ELECTRICITY,-80.00
28/04/2025,ACME SALARY,2000.00
"""
TODAY = date.today()


def calendar(*events):
    blocks = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{blocks}END:VCALENDAR\n"


def mail(sender, subject, day):
    sent = format_datetime(datetime(day.year, day.month, day.day, 12).astimezone())
    headers = f"From: {sender}\nSubject: {subject}\nDate: {sent}"
    return f"From a Mon Mar  1 10:00:00 2027\n{headers}\n\nHi\n\n"


@pytest.fixture
def share(new_home):
    def write(files):
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            (new_home.folder / name).write_bytes(data)
        new_home.set("local.folders", new_home.folder)
        new_home.run("files")

    return write


def computed(turn):
    return [source["text"] for source in turn["sources"] if source["kind"] == "computed"]


@pytest.fixture
def use(home, local_model):
    """Gives what the model was told after each call."""

    def turn(*calls):
        local_model.script = list(calls)
        answer = home.json("ask", "--local", "Go on.")
        asked = local_model.completions[-len(calls) :]
        return [each["messages"][-1]["content"] for each in asked], answer

    return turn


def test_a_banks_page_and_a_zipped_statement_are_summed(share, use):
    rows = "".join("<tr><td>" + line.replace(",", "<td>") for line in STATEMENT.splitlines())
    earlier = "Date,Description,Amount\n13/01/2025,OAK VETERINARY,-1.00\n"
    share(
        {"bank.xls": f"<h1>Bank</h1><table>{rows}</table>", "old.zip": zipped({"a.csv": earlier})}
    )
    [told], _ = use(call("sum_rows", words="vet"))
    assert "135.50" in told


def test_the_table_tool_adds_up_files_of_every_kind(share, use):
    rows = [
        cell("When") + cell("Shop") + cell("Cost"),
        cell(45731, 1) + cell("Oak Vets") + cell(0.1),
        cell(45732, 1) + cell("Oak Vets") + cell(0.2),
        cell("Total") + cell("vets") + cell(0.30000000000000004),
    ]
    german = "Buchungstag;Empfänger;Betrag\n20.03.2025;Tierarzt Groß;-1.000,00\n"
    share(
        {
            "bank.csv": STATEMENT,
            "bank (1).csv": STATEMENT,
            "giro.csv": german.encode("cp1252"),
            "cash.xlsx": xlsx({"March": "".join(f"<row>{row}</row>" for row in rows)}, [14]),
            "broken.xlsx": b"PK\3\4" + bytes(100),
        }
    )
    (march, nothing, bad_date, bad_want), turn = use(
        call("sum_rows", words="vet", **{"from": "2025-03", "to": "2025-03"}),
        call("sum_rows", words="skiing"),
        call("sum_rows", to="some day"),
        call("sum_rows", want="median"),
    )
    assert "in March 2025: 1,034.70 (4 rows" in march
    assert "broken.xlsx was not read" in march
    assert "by_payee" in nothing and "YYYY-MM-DD" in bad_date and "must be one of" in bad_want
    assert computed(turn) == [march]
    assert "counted" in [step["kind"] for step in turn["activity"]]


def test_cells_are_added_up_as_the_sheet_shows_them(share, use):
    accounts = '_("€"* 0.00_);_("€"* (0.00);_("€"* "-"_)'
    codes = ["ddd d mmm yy", "#,##0.00\\ [$€-407]", '"€"0.00;[Red]"€"0.00', accounts]
    payments = [cell(-1200.004, 2), cell(-30, 3), cell(-4.7, 4), cell(0, 4)]
    rows = [cell("Date") + cell("Shop") + cell("Amount")]
    rows += [cell(45731, 1) + cell("Vet") + paid for paid in payments]
    book = xlsx({"March": "".join(f"<row>{row}</row>" for row in rows)}, codes)
    note = '<comment ref="C2"><text><t>Was 99.00 | ask</t></text></comment>'
    share({"cash.xlsx": with_parts(book, "xl/s1.xml", a=("comments", "notes.xml", note))})
    [told], _ = use(call("sum_rows", words="vet", **{"from": "2025-03", "to": "2025-03"}))
    assert "in March 2025: €1,234.70 (4 rows" in told and "read" not in told


def test_the_period_tool_follows_repeats_far_ahead(share, use):
    swim = "UID:s\nDTSTART:20200106T170000\nRRULE:FREQ=DAILY\nEXDATE:20400103T170000\nSUMMARY:Swim"
    off = "UID:s\nRECURRENCE-ID:20400104T170000\nDTSTART:20400104T170000\nSTATUS:CANCELLED"
    trip = "UID:t\nDTSTART;VALUE=DATE:20391230\nDTEND;VALUE=DATE:20400103\nSUMMARY:Trip"
    over = "UID:o\nDTSTART;VALUE=DATE:20400101\nDTEND;VALUE=DATE:20400102\nSUMMARY:Over"
    share({"a.ics": calendar(swim, off, trip, over), "b.ics": calendar(trip)})
    [told], _ = use(
        call("list_period", of="calendar", **{"from": "2040-01-02", "to": "2040-01-05"})
    )
    assert told.startswith("The calendar has 3 events from 2 January to 5 January 2040: Trip")
    assert "Not counted: 1 cancelled event" in told and "Over" not in told
    assert [line[:10] for line in told.splitlines() if line.endswith(": Swim")] == [
        "2040-01-02",
        "2040-01-05",
    ]


def test_nothing_on_is_said_only_if_every_calendar_was_read(share, use):
    day = {"of": "calendar", "from": "2040-01-02", "to": "2040-01-02"}
    share({"a.ics": calendar("UID:a\nDTSTART:20400103T100000\nSUMMARY:Tea")})
    [told], _ = use(call("list_period", **day))
    assert told.startswith("Nothing is on the calendar on Monday 2 January 2040.")
    share({"b.ics": calendar("UID:b\nDTSTART:soon\nSUMMARY:Lunch")})
    [told], _ = use(call("list_period", **day))
    assert told.startswith("It is not known") and "b.ics was not read in full" in told


def test_a_question_gets_its_sum_with_one_request(share, home, local_model):
    share({"bank.csv": STATEMENT})
    local_model.script = [say("You spent 134.50.")]
    turn = home.json("ask", "--local", "How much did we spend at the vet in 2025?")
    [request] = local_model.completions
    sentence = "Total paid to OAK VETERINARY in 2025: 134.50 (2 rows of bank.csv)."
    assert sentence in request["messages"][-1]["content"]
    assert "2025-03-14 | OAK VETERINARY | 34.40" in computed(turn)[0]
    assert turn["unsupported"] == []
    turn = home.json("ask", "--in", turn["conversation"], "and in March?")
    assert "OAK VETERINARY in March 2025: 34.40" in computed(turn)[0]


def test_a_question_for_one_document_gets_no_sum(share, home, local_model):
    share({"bank.csv": STATEMENT, "bill.txt": "Electricity bill for April 2025: 78.30\n"})
    turn = home.json("ask", "--local", "How much was the electricity bill for April 2025?")
    assert computed(turn) == [] and len(local_model.completions) == 1


def names(*picked):
    return say(json.dumps({"names": picked}))


@pytest.mark.parametrize(
    "replies, total",
    [
        ([names("PETAL AND STEM")] * 2, "30.50"),
        ([names("PETAL AND STEM", "OAK VETERINARY"), names("PETAL AND STEM")], "30.50"),
        ([names("OAK VETERINARY"), names("PETAL AND STEM")], None),
        ([names()], None),
        ([names("PETAL AND STEM", "MADE UP")], None),
        ([say("The florist, I think.")], None),
        ([page({"error": {"message": "no schemas here"}}, status=400)], None),
    ],
)
def test_the_model_picks_among_real_payees(share, home, local_model, replies, total):
    share({"bank.csv": STATEMENT})
    local_model.script = [*replies, say("Here it is.")]
    turn = home.json("ask", "--local", "How much did we spend on bouquets in 2025?")
    schema = local_model.completions[0]["response_format"]["json_schema"]["schema"]
    assert "PETAL AND STEM" in schema["properties"]["names"]["items"]["enum"]
    assert turn["reply"] == "Here it is."
    if total is None:
        assert computed(turn) == []
    else:
        assert f"PETAL AND STEM in 2025: {total}" in computed(turn)[0]
        assert "The model picked" in computed(turn)[0]


def test_a_small_model_is_not_asked_but_a_letter_can_tell(share, home, local_model):
    rows = "".join(f"13/{month:02}/2025,DD PAWSURE,-10.00\n" for month in (1, 2, 3))
    share({"bank.csv": STATEMENT + rows, "cover.txt": "Pawsure\nYour pet insurance is renewed.\n"})
    home.set("model.tools", "off")
    turn = home.json("ask", "--local", "How much did we spend on pet insurance in 2025?")
    assert "PAWSURE in 2025: 30.00" in computed(turn)[0] and "cover.txt" in computed(turn)[0]
    turn = home.json("ask", "--local", "How much did we spend on bouquets in 2025?")
    assert computed(turn) == [] and any("No total" in gap for gap in turn["gaps"])
    assert len(local_model.completions) == 2


def test_calendars_and_mail_by_the_words_of_a_question(share, home):
    soon, lately = TODAY + timedelta(3), TODAY - timedelta(3)
    box = (
        mail("Elm School <office@example.org>", "Trip", lately)
        + mail("Shop <shop@example.org>", "School shoes", lately)
        + mail("Elm School <office@example.org>", "Old news", TODAY - timedelta(90))
    )
    dentist = f"UID:d\nDTSTART:{soon:%Y%m%d}T091500\nSUMMARY:Dentist"
    share({"inbox.mbox": box, "family.ics": calendar(dentist)})

    def result(question):
        return computed(home.json("ask", "--local", question))[0]

    assert f"{soon.day} {soon:%B %Y} at 09:15" in result("When is the next dentist appointment?")
    assert "has 1 event" in result("What's on in the next 7 days?")
    assert "has 2 messages" in result("What mail came in the last 10 days?")
    assert "has 1 message from" in result("How many emails from the school in the past month?")
