"""The reader on DOC, XLS and RTF files."""

import struct

import pytest
from support.documents import cell, odf, xlsx
from support.old_office import (
    DELETED,
    HIDDEN,
    IN_TABLE,
    SPECIAL,
    STRUCK,
    compound,
    doc,
    row_end,
    setting,
    xls,
)
from support.reader import problem_of, text_of

# A tick box that is ticked, as the data stream holds it.
TICKED = struct.pack("<IH62xIH", 90, 68, 0xFFFFFFFF, 1 | 1 << 2).ljust(90, b"\0")
BOX = [
    ("\x13", SPECIAL),
    "FORMCHECKBOX",
    ("\x01", SPECIAL + setting(0x806, "B", 1) + setting(0x6A03, "I", 0)),
    ("\x15", SPECIAL),
]
CLAUSE = "Art. \0"
LISTS = (
    struct.pack("<HI22xBx", 1, 7, 1)
    + struct.pack("<IB23xH", 4, 1, len(CLAUSE))
    + CLAUSE.encode("utf-16-le"),
    struct.pack("<II12x", 1, 7),
)
WHITE, TINY = setting(0x2A42, "B", 8), setting(0x4A43, "H", 2)
BLACK_MARKER = setting(0x2A0C, "B", 1)
DOC = doc(
    [b"", "Привет 電気代 😀 ", ("1,100", STRUCK), ("Deleted", DELETED), " 1,250\r"],
    [setting(0x460B, "H", 1), *BOX, "Nuts\r"],
    *[[IN_TABLE, words] for words in ["Tea\a", "\a", "5\a"]],
    [row_end(0, 1000, 2000, 3000), "\a"],
    *[[IN_TABLE, words] for words in ["Sum\a", "6\a"]],
    [row_end(0, 2000, 3000), "\a"],
    [b"", "End", ("SECRET", HIDDEN), ("SECRET", WHITE), ("SECRET", TINY)]
    + [("SECRET", BLACK_MARKER), "\r"],
    data=TICKED,
    lists=LISTS,
)
RTF = r"""{\rtf1\ansi\ansicpg1251\deff0{\fonttbl{\f0\fcharset204 Arial;}{\f1\fcharset128 Mincho;}}
{\colortbl;\red255\green255\blue255;\red0\green0\blue0;}
\pard \'cf\'f0\'e8\'e2\'e5\'f2 {\f1 \'93\'64\'8b\'43\'91\'e3} \u-10179?\u-8704? {\strike 1,100}
{\deleted Deleted} 1,250\par
{\listtext Art. IV }\ls1{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres1}}}{\fldrslt}}
Nuts\par
\trowd\cellx1000\cellx2000\cellx3000\pard\intbl Tea\cell\cell 5\cell\row
\trowd\clmgf\cellx1000\clmrg\cellx2000\cellx3000\pard\intbl Sum\cell\cell 6\cell\row
\pard End{\v SECRET}{\cf1 SECRET}{\fs2 SECRET}{\chcbpat2 SECRET}\par}"""


@pytest.mark.parametrize("letter", [DOC, RTF], ids=["doc", "rtf"])
def test_a_letter_reads_as_it_is_drawn(letter):
    assert [line for line in text_of(letter).splitlines() if line] == [
        "Привет 電気代 😀 [struck out: 1,100] 1,250",
        "Art. IV [x] Nuts",
        "Tea | | 5",
        "Sum | | 6",
        "End" + "SECRET" * 4,
    ]
    draft = text_of(letter, "--visible")
    assert draft.endswith("\n1. Sum | empty | 6\n\nEnd\n") and "Deleted" not in draft


def test_rtf_keeps_what_its_converter_would_drop():
    letter = (
        r"{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}}\f0 50 {\f1 m}g on "
        r"{\field{\*\fldinst DATE}{\fldrslt 1 May 2001}}{\object{\*\objdata 00}}"
        r"{\field{\*\fldinst{\*\formfield{\fftype2\ffres1{\*\ffl Meat}{\*\ffl Vegan}}}}{\fldrslt}}"
        r"{\*\annotation SECRET}\par}"
    )
    line = "50 µg on 1 May 2001 [Not read: an embedded object] Vegan"
    assert text_of(letter) == line + "[1]\n\n[Note 1: Comment: SECRET]\n"
    assert text_of(letter, "--visible") == line + "\n"


def test_a_bullet_in_a_japanese_font_loses_no_text():
    fonts = r"{\fonttbl{\f0 Arial;}{\f1\fcharset128 OpenSymbol;}}"
    assert text_of(r"{\rtf1\ansi" + fonts + r"{\listtext\f1 \'96\tab}first\par}") == "- first\n"


def test_rtf_with_a_table_in_a_cell_is_read():
    inner = r"\pard\intbl\itap2 %s\nestcell %s\nestcell{\*\nesttableprops\trowd\cellx9\nestrow}"
    row = (
        r"\trowd\cellx1000\cellx2000\pard\intbl Mon\cell "
        + inner % ("Tea", 2)
        + inner % ("Milk", 3)
    )
    text = text_of(r"{\rtf1\ansi" + row + r"\pard\intbl\cell\row\pard End\par}")
    assert text == "Mon | Tea \\| 2; Milk \\| 3\n\nEnd\n"


def test_a_sheet_with_no_container_is_read_and_a_lost_cell_is_noted():
    sheet = struct.pack("<6H", 0x809, 8, 0, 0x10, 0, 0)
    sheet += struct.pack("<6H", 0x204, 14, 0, 0, 0, 6) + b"Bakery"
    sheet += struct.pack("<5Hd", 0x203, 14, 0, 1, 0, 4.2) + struct.pack("<2H", 0x0A, 0)
    text = text_of(sheet, name="a.xls")  # it has no styles, without which Gnumeric drops words
    assert "| 4.2\n" in text and ("Bakery" in text or "[Cells may be missing: " in text)


@pytest.fixture(scope="module")
def workbook():
    row = cell("電気代", 0, 'r="A1"') + cell(46460, 1, 'r="C1"')
    row += cell(-1264.136, 2, 'r="D1"') + cell(2134, 3, 'r="E1"')
    return xls(xlsx({"Счёт": f"<row>{row}</row>"}, [14, '"$"#,##0.00', "00000"]), "xlsx")


def test_an_old_workbook_reads_as_it_is_shown(workbook):
    assert text_of(workbook) == "# Sheet: Счёт\n\n電気代 | | 2027-03-14 | -$1264.14 | 02134\n"


def test_a_draft_has_nothing_that_an_old_workbook_hides():
    def row(*cells, attributes=""):
        kind = 'office:value-type="string"'
        cells = "".join(f"<table:table-cell {kind}>{each}</table:table-cell>" for each in cells)
        return f"<table:table-row {attributes}>{cells}</table:table-row>"

    secret = "<text:p>SECRET</text:p>"
    sheets = '<table:table table:name="A"><table:table-column table:visibility="collapse"/>'
    sheets += row(secret, f"<office:annotation>{secret}</office:annotation><text:p>Seen</text:p>")
    sheets += row("", secret, attributes='table:visibility="collapse"')
    sheets += f'</table:table><table:table table:name="B" table:style-name="h">{row(secret)}'
    hidden = '<style:style style:name="h" style:family="table">'
    hidden += '<style:table-properties table:display="false"/></style:style>'
    book = xls(odf("spreadsheet", sheets + "</table:table>", hidden), "ods")
    assert text_of(book).count("SECRET") == 4
    assert text_of(book, "--visible") == "# Sheet: A\n\n1. Seen\n"


def test_a_missing_program_is_named(workbook):
    assert problem_of(workbook, PATH="/nowhere") == "NEEDS_GNUMERIC"
    assert problem_of(RTF, PATH="/nowhere") == "NEEDS_ABIWORD"


LOCKED_BOOK = struct.pack("<4H12x5H48s", 0x809, 16, 0x600, 5, 0x2F, 54, 1, 1, 1, b"salt")
UNREADABLE = {
    "locked doc": (doc([b"", "a\r"], locked=True), "NEEDS_A_PASSWORD"),
    "locked xls": (compound(Workbook=LOCKED_BOOK), "NEEDS_A_PASSWORD"),
    "cut doc": (DOC[:-3000], "DAMAGED"),
    "cut rtf": (RTF[:-20], "DAMAGED"),
    "deep rtf": (r"{\rtf1" + "{" * 9999 + "}" * 10000, "DAMAGED"),
    "no doc": (compound(WordDocument=b"x"), "DAMAGED"),
}


@pytest.mark.parametrize("form", UNREADABLE)
def test_what_cannot_be_read_says_why(form):
    content, problem = UNREADABLE[form]
    assert problem_of(content) == problem


def test_the_programs_run_in_the_cells(new_home, workbook):
    for name, content in {"a.doc": DOC, "b.rtf": RTF.encode(), "c.xls": workbook}.items():
        (new_home.folder / name).write_bytes(content)
    new_home.set("local.folders", new_home.folder)
    new_home.run("files")
    found = str(new_home.json("files", "search", "電気代"))
    assert all(name in found for name in ["a.doc", "b.rtf", "c.xls"])
