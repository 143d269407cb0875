"""A spreadsheet's cells read as the sheet shows them."""

from xml.sax.saxutils import escape

import pytest
from support.documents import cell, edited, odf, with_parts, xlsx
from support.reader import text_of

SHEET = "xl/s1.xml"
ACCOUNTS = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
DAY = 46460  # Sunday 14 March 2027
NUMBERS = [
    (1264.136, '"$"#,##0.00', "$1264.14"),
    (1.005, "0.00", "1.01"),
    (999.996, 4, "1000.00"),
    (-0.001, "0.00", "0.00"),
    (2.5, 1, "3"),
    (-4, 7, "($4.00)"),
    ("caf_x00E9_ _x20AC__x000D_a_xb", 0, "café € a_xb"),
    ("2\n500 mg\nat night", 0, "2; 500 mg at night"),
    (0.00001, 0, "0.00001"),
    (5, "0.##", "5"),
    (21340071, "00000\\-0000", "02134-0071"),
    (6175550142, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(617) 555-0142"),
    (5550142, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "555-0142"),
    (612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78"),
    (12.5, '0.0" kg"', "12.5 kg"),
    (12.5, "0.0 km", "12.5 km"),
    (3, 'General" days"', "3 days"),
    (-7, "[$CHF-807]\\ #,##0.00", "-CHF 7.00"),
    (1234567, '0.0,," M"', "1.2 M"),
    (0.12345, 10, "12.35%"),
    (12, '0"%"', "12%"),
    (-4, ACCOUNTS, "$(4.00)"),
    (0, ACCOUNTS, "$0"),
    ("Paid", ACCOUNTS, "Paid"),
    (-4, "0.00;[Red]0.00", "-4.00"),
    (-4, '0.00" CR";0.00" DR"', "4.00 DR"),
    (0, '"Yes";"Yes";"No"', "No"),
    (-3, '[>100]"high";[<=-5]"low";0', "-3"),
    ("Ann", '"Dr "@', "Dr Ann"),
    (1.75, 12, "1 3/4"),
    (0.3, "# ?/8", "2/8"),
    (123456, 11, "1.23E+05"),
    (0.0123, 48, "12.3E-3"),
    (DAY + 0.9, "dd/mm/yyyy", "2027-03-14"),
    (DAY, "ddd d mmm yy", "Sun 2027-03-14"),
    (DAY, "mmm\\-yy", "Mar-2027"),
    (DAY, "[$-409]dddd", "Sunday"),
    (DAY + 0.78125, 18, "6:45 PM"),
    (1.5, "hh:mm", "12:00"),
    (1.5104166667, 46, "36:15:00"),
    (-0.0625, "[h]:mm", "-1:30"),
    (83.46 / 86400, 47, "01:23.5"),
]


def test_excels_number_formats():
    rows = "".join(
        f"<row>{cell(value, style)}</row>" for style, (value, _, _) in enumerate(NUMBERS, 1)
    )
    codes = [code if isinstance(code, int) else escape(code) for _, code, _ in NUMBERS]
    assert text_of(xlsx({"A": rows}, codes)).splitlines()[2:] == [shown for *_, shown in NUMBERS]


SAVED_AS_SHOWN = [
    ("float", 1264.136, "1.264,14 kg", "1264.14 kg"),
    ("float", 1200, "1.200", "1200"),
    ("currency", 0, "$ -", "$ 0"),
    ("currency", 0, "$ -  0", "$ 0"),
    ("float", 1, "yes", "yes"),
    ("float", 9.995, "9.99", "10.00"),
    ("float", 9.9949, "9.99", "9.99"),
    ("float", 1.2, "1,200", "1.200"),
    ("currency", -1234.5, "−1\u202f234,50\u00a0€", "-1234.50 €"),
    ("currency", -4, "CHF 4.00", "-CHF 4.00"),
    ("currency", 1234567, "₹12,34,567", "₹1234567"),
    ("percentage", 0.125, "12,5%", "12.5%"),
    ("float", 21340071, "02134-0071", "02134-0071"),
    ("float", 612345678, "06 12 34 56 78", "06 12 34 56 78"),
    ("date", "2027-03-14T09:30:00", "14. März 2027", "2027-03-14"),
    ("date", "2027-03-14", "März 2027", "März 2027"),
]


def test_opendocuments_numbers_in_any_countrys_notation():
    rows = "".join(
        f'<table:table-row><table:table-cell value-type="{kind}" value="{value}" '
        f'date-value="{value}"><text:p>{saved}</text:p></table:table-cell></table:table-row>'
        for kind, value, saved, _ in SAVED_AS_SHOWN
    )
    text = text_of(odf("spreadsheet", f"<table:table>{rows}</table:table>"))
    assert text.splitlines()[2:] == [shown for *_, shown in SAVED_AS_SHOWN]


@pytest.mark.parametrize("hiding", [";;;", "[White]0"])
def test_a_draft_has_nothing_that_a_format_or_a_font_hides(hiding):
    row = cell(1.23456, 1) + cell(777, 2) + cell(DAY, 3) + cell(888, 4) + cell(5, 5)
    book = xlsx({"A": f"<row>{row}</row>"}, ["0.0", hiding, "d mmm", 3, 1])
    fonts = '<font/><font><color rgb="FFFFFFFF"/></font><font><strike/></font>'
    book = edited(book, "xl/styles.xml", "<font/>", fonts)
    book = edited(book, "xl/styles.xml", '<xf numFmtId="3"', '<xf fontId="1" numFmtId="3"')
    book = edited(book, "xl/styles.xml", '<xf numFmtId="1"', '<xf fontId="2" numFmtId="1"')
    assert text_of(book).endswith("\n1.2 | 777 | 2027-03-14 | 888 | [struck out: 5]\n")
    draft = text_of(book, "--visible")
    assert draft.endswith("\n1. 1.2 | empty | 14 Mar | empty | [struck out: 5]\n")


@pytest.mark.parametrize(
    ("ink", "ground", "seen"),
    [
        ('theme="1"', "", False),
        ('rgb="FFFF0000"', 'rgb="FFFE0000"', False),
        ('theme="4"', 'theme="4"', False),
        ('theme="4"', 'theme="4" tint="0.8"', True),
        ('theme="0"', 'rgb="FF000080"', True),
    ],
)
def test_a_draft_has_no_cell_in_the_colour_of_its_fill(ink, ground, seen):
    book = xlsx({"A": f"<row>{cell(1) + cell(777, 1)}</row>"}, [1])
    fill = f'<fill><patternFill patternType="solid"><fgColor {ground}/></patternFill></fill>'
    book = edited(book, "xl/styles.xml", "<font/>", f"<font/><font><color {ink}/></font>")
    book = edited(book, "xl/styles.xml", "<fill/>", "<fill/>" + fill)
    book = edited(book, "xl/styles.xml", 'numFmtId="1"', 'fontId="1" fillId="1" numFmtId="1"')
    assert ("777" in text_of(book, "--visible")) == seen


def test_what_lies_under_a_merged_cell_is_left_out():
    rows = f"<row>{cell('Both') + cell(1) + cell(2)}</row><row>{cell(3) + cell(4) + cell(5)}</row>"
    merges = '</sheetData><mergeCells><mergeCell ref="A1:B2"/></mergeCells>'
    book = edited(xlsx({"A": rows}), SHEET, "</sheetData>", merges)
    assert text_of(book).endswith("\nBoth | | 2\n| | 5\n")


def test_notes_and_shapes_follow_their_rows():
    rows = f"<row>{cell('Gym') + cell(39)}</row><row>{cell('Car') + cell(80)}</row>"
    note = '<comment ref="{}"><text><r><t>{}</t></r></text></comment>'
    notes = note.format("B1", "Cancel | soon") + note.format("A2", "Your Excel is too old")
    thread = '<threadedComment ref="A2"><text>Sell?</text></threadedComment>'
    thread += '<threadedComment ref="A2" parentId="1"><text>No</text></threadedComment>'
    chart = "<oneCellAnchor><from><col>2</col><row>8</row></from><chart/></oneCellAnchor>"
    tick = (
        "<xml><v:shape><v:textbox><div>Paid <br>up</div></v:textbox>"
        '<x:ClientData ObjectType="Checkbox"><x:Anchor>2, 0, 0, 0, 3, 0, 1, 0</x:Anchor>'
        "<x:Checked>1</x:Checked></x:ClientData></v:shape></xml>"
    )
    book = with_parts(
        xlsx({"A": rows}),
        SHEET,
        a=("comments", "notes.xml", f"<comments>{notes}</comments>"),
        b=("threadedComment", "threads.xml", f"<all>{thread}</all>"),
        c=("drawing", "drawing.xml", chart),
        d=("vmlDrawing", "drawing.vml", tick),
    )
    assert text_of(book).splitlines()[2:] == [
        "Gym | 39",
        "[Comment on B1: Cancel \\| soon] [At C1: [x] Paid up]",
        "Car | 80",
        "[Comment on A2: Sell?] [Reply on A2: No]",
        "[At C9: [Not read: a chart]]",
    ]
    draft = text_of(book, "--visible")
    assert "[x] Paid up" in draft and "Cancel" not in draft and "Sell" not in draft


@pytest.mark.parametrize("code", ['"', "[", "\\", "E+", ".", "0/", "?/0", ";", "0" * 255, "[h]0.0"])
def test_a_broken_format_does_not_stop_the_reader(code):
    row = "".join(cell(value, 1) for value in [0, -1.5, 1e308, 5e-324]) + cell("End")
    assert text_of(xlsx({"A": f"<row>{row}</row>"}, [code])).endswith("End\n")
