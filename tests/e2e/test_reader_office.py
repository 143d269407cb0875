"""The reader on Word, Excel, PowerPoint and OpenDocument files."""

import zipfile

import pytest
from support.documents import (
    cell,
    docx,
    flat_odf,
    odf,
    paragraph,
    pptx,
    run,
    unzipped,
    xlsx,
    zipped,
)
from support.old_office import compound
from support.reader import problem_of, text_of


def odf_style(name, properties):
    return f'<style:style style:name="{name}"><style:{properties}/></style:style>'


def odf_cell(shown, attributes=""):
    return f"<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>"


def odf_value(kind, attribute, value, shown):
    return odf_cell(shown, f'office:value-type="{kind}" office:{attribute}="{value}"')


def odf_row(cells, attributes=""):
    return f"<table:table-row {attributes}>{cells}</table:table-row>"


def ods(rows):
    return odf("spreadsheet", f'<table:table table:name="Trip">{rows}</table:table>')


LETTER = "# Café\n\nUp to 10^9\n[1]next\n\n1. Call\n2. Write\n\nTea | 5\n\n[Note 1: Small print]\n"
NUMBERED = '<numPr><ilvl w:val="0"/><numId w:val="1"/></numPr>'
WORD = docx(
    paragraph("Café", '<pStyle w:val="berschrift1"/>')
    + f"""<p>{run("Up t") + run("o 10") + run("9", '<vertAlign w:val="superscript"/>')}"""
    + f'<r><br/><footnoteReference w:id="2"/></r><ins>{run("next")}</ins><del>{run("x")}</del></p>'
    + paragraph("Call", NUMBERED)
    + paragraph("Write", NUMBERED)
    + f"<tbl><tr><tc>{paragraph('Tea')}</tc><tc>{paragraph('5')}</tc></tr></tbl>",
    styles='<style w:styleId="berschrift1"><name w:val="heading 1"/></style>',
    numbering='<abstractNum w:abstractNumId="0"><lvl w:ilvl="0"><numFmt w:val="decimal"/></lvl>'
    '</abstractNum><num w:numId="1"><abstractNumId w:val="0"/></num>',
    footnotes=f'<footnote w:id="2">{paragraph("Small print")}</footnote>',
)
WRITER = (
    "text",
    '<text:h text:outline-level="1">Café</text:h><text:p>Up<text:s/>to 10<text:span '
    'text:style-name="up">9</text:span><text:line-break/><text:note><text:note-citation>1'
    "</text:note-citation><text:note-body><text:p>Small print</text:p></text:note-body></text:note>"
    'next</text:p><text:list text:style-name="L">'
    "<text:list-item><text:p>Call</text:p></text:list-item>"
    "<text:list-item><text:p>Write</text:p></text:list-item></text:list>"
    f"<table:table>{odf_row(odf_cell('Tea') + odf_cell('5'))}</table:table>",
    odf_style("up", 'text-properties style:text-position="super 58%"')
    + '<text:list-style style:name="L"><text:list-level-style-number/></text:list-style>',
)
LETTERS = {
    "docx": WORD,
    "stored in another order": zipped(dict(reversed(unzipped(WORD).items())), zipfile.ZIP_STORED),
    "utf-16": zipped({n: part.decode().encode("utf-16") for n, part in unzipped(WORD).items()}),
    "odt": odf(*WRITER),
    "fodt": flat_odf(*WRITER),
}


@pytest.mark.parametrize("form", LETTERS)
def test_a_letter_reads_the_same_however_it_was_saved(form):
    assert text_of(LETTERS[form]) == LETTER


def excel(first_cell, day, **options):
    cells = first_cell + cell(day, 1, 'r="C1"') + cell(day + 0.78125, 2) + cell(0.1 + 0.2)
    cells += cell(1200.5, 3) + cell(0.25, 4) + cell(1.5, 5) + cell(7, 6) + '<c t="b"><v>1</v></c>'
    formats = [14, "dd/mm/yy\\ hh:mm", "#,##0.00\\ [$€-407];[Red]0", 9, "[h]:mm", '0" days"_€']
    return xlsx({"Trip": f"<row>{cells}</row>"}, formats, **options)


BUDGETS = {
    "inline strings": excel(cell("Café"), 46460),
    "shared strings": excel(
        '<c t="s"><v>1</v></c>',
        46460,
        strings="<si><t/></si><si><r><t>Ca</t></r><r><t>fé</t></r><rPh><t>x</t></rPh></si>",
    ),
    "1904": excel(cell("Café"), 46460 - 1462, settings='date1904="1"'),
    "ods": ods(
        odf_row(
            odf_cell("Café")
            + "<table:table-cell/>"
            + odf_value("date", "date-value", "2027-03-14", "14.03.27")
            + odf_value("date", "date-value", "2027-03-14T18:45:00", "3/14/27 6:45 PM")
            + odf_value("float", "value", "0.3", "0,3")
            + odf_value("currency", "value", "1200.5", "1.200,50 €")
            + odf_value("percentage", "value", "0.25", "25%")
            + odf_value("time", "time-value", "PT36H00M00S", "36:00")
            + odf_value("float", "value", "7", "7 days")
            + odf_value("boolean", "boolean-value", "true", "WAHR")
        )
        + odf_row(
            '<table:table-cell table:number-columns-repeated="16384"/>',
            'table:number-rows-repeated="1048575"',
        )
    ),
}


@pytest.mark.parametrize("form", BUDGETS)
def test_a_sheet_reads_the_same_however_it_was_saved(form):
    assert text_of(BUDGETS[form]) == (
        "# Sheet: Trip\n\n"
        "Café | | 2027-03-14 | 2027-03-14 18:45 | 0.3 | 1200.50 € | 25% | 36:00 | 7 days | TRUE\n"
    )


def test_a_formula_gives_its_value_or_else_itself():
    row = "<row><c><f>1+1</f><v>2</v></c><c><f>SUM(A1)</f><v/></c></row>"
    assert text_of(xlsx({"A": row})).endswith("\n2 | =SUM(A1)\n")


UNSEEN_RUNS = ["<vanish/>", '<color w:val="FFFFFF"/>', '<sz w:val="2"/>', '<rStyle w:val="h"/>']
WITH_SECRETS = {
    "docx": docx(
        "<p>"
        + run("Seen", '<vanish w:val="0"/>')
        + "".join(run("SECRET", properties) for properties in UNSEEN_RUNS)
        + '<r><commentReference w:id="0"/></r></p>',
        styles='<style w:styleId="g"><rPr><vanish/></rPr></style>'
        '<style w:styleId="h"><basedOn w:val="g"/></style>',
        comments=f'<comment w:id="0">{paragraph("SECRET")}</comment>',
    ),
    "odt": odf(
        "text",
        "<text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes><text:p>Seen"
        '<text:span text:style-name="h">SECRET</text:span><office:annotation><text:p>SECRET'
        '</text:p></office:annotation></text:p><text:section text:display="none"><text:p>SECRET'
        "</text:p></text:section>",
        odf_style("h", 'text-properties text:display="none"'),
    ),
    "xlsx": xlsx(
        {
            "Trip": '<cols><col min="1" max="1" hidden="1"/></cols>'
            f"<row>{cell('SECRET') + cell('Seen')}</row>"
            f'<row hidden="true">{cell("") + cell("SECRET")}</row>',
            "SECRET": f"<row>{cell('SECRET')}</row>",
        },
        hidden=["SECRET"],
    ),
    "ods": odf(
        "spreadsheet",
        '<table:table table:name="Trip"><table:table-column table:visibility="collapse"/>'
        + odf_row(odf_cell("SECRET") + odf_cell("Seen"))
        + odf_row(odf_cell("") + odf_cell("SECRET"), 'table:visibility="filter"')
        + '</table:table><table:table table:name="SECRET" table:style-name="h">'
        + f"{odf_row(odf_cell('SECRET'))}</table:table>",
        odf_style("h", 'table-properties table:display="false"'),
    ),
    "pptx": pptx(("", "Seen"), ('show="0"', "SECRET")),
    "odp": odf(
        "presentation",
        '<draw:page><text:p>Seen</text:p></draw:page><draw:page draw:style-name="h">'
        "<text:p>SECRET</text:p></draw:page>",
        odf_style("h", 'drawing-page-properties draw:visibility="hidden"'),
    ),
}


@pytest.mark.parametrize(
    ("form", "secrets", "heading"),
    [
        ("docx", 5, ""),
        ("odt", 3, ""),
        ("xlsx", 4, "# Sheet: Trip\n\n1. "),
        ("ods", 4, "# Sheet: Trip\n\n1. "),
        ("pptx", 1, "# Slide\n\n"),
        ("odp", 1, "# Slide\n\n"),
    ],
)
def test_visible_leaves_out_invisible_layers(form, secrets, heading):
    assert text_of(WITH_SECRETS[form]).count("SECRET") == secrets
    assert text_of(WITH_SECRETS[form], "--visible") == f"{heading}Seen\n"


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
UNREADABLE = {
    "locked docx": (compound(EncryptedPackage=b""), "NEEDS_A_PASSWORD"),
    "locked odt": (odf("text", "", manifest="<m:encryption-data/>"), "NEEDS_A_PASSWORD"),
    "ppt": (compound(Slides=b""), "UNKNOWN_KIND"),
    "cut off": (WORD[: len(WORD) // 2], "DAMAGED"),
    "bad xml": (docx(paragraph("a") + "<p>"), "DAMAGED"),
    "deep": (docx("<p>" * 9999 + "</p>" * 9999), "DAMAGED"),
    "entities": (
        zipped({"content.xml": f'<!DOCTYPE a [<!ENTITY e0 "x">{ENTITIES}]><a>&e9;</a>'}),
        "DAMAGED",
    ),
    "repeats": (
        ods(
            odf_row(
                odf_cell("x", 'table:number-columns-repeated="999999999"'),
                'table:number-rows-repeated="999999999"',
            )
        ),
        "TOO_LARGE",
    ),
    "blank": (docx("<p/>"), "HOLDS_NO_TEXT"),
}


@pytest.mark.parametrize("form", UNREADABLE)
def test_what_cannot_be_read_says_why(form):
    content, problem = UNREADABLE[form]
    assert problem_of(content) == problem


def test_a_zip_bomb_is_too_large():
    assert problem_of(zipped({"content.xml": bytes(257 << 20)})) == "TOO_LARGE"
