"""What Word and Writer draw besides letters: boxes, symbols, lines, clause numbers and pictures."""

import base64
import struct

import pytest
from support.documents import (
    RELATIONS,
    docx,
    edited,
    flat_odf,
    odf,
    paragraph,
    pdf,
    png,
    pptx,
    run,
    scan,
    typeset,
    unzipped,
    with_parts,
    zipped,
)
from support.old_office import compound
from support.reader import needs_tesseract, reading, text_of

MAIN = "word/document.xml"
RAISED, LOWERED = '<vertAlign w:val="superscript"/>', '<vertAlign w:val="subscript"/>'


def field(instruction, data="", result=None):
    start = f'<r><fldChar w:fldCharType="begin"><ffData>{data}</ffData></fldChar></r>'
    shown = "" if result is None else f'<r><fldChar w:fldCharType="separate"/></r>{run(result)}'
    return f'{start}{instruction}{shown}<r><fldChar w:fldCharType="end"/></r>'


def instruction(words):
    return f"<r><instrText>{words}</instrText></r>"


def box(state):
    return field(instruction("FORMCHECKBOX"), f"<checkBox>{state}</checkBox>")


def new_box(checked, drawn):
    state = f'<sdtPr><checkbox><checked w:val="{checked}"/></checkbox></sdtPr>'
    return f"<sdt>{state}<sdtContent>{run(drawn)}</sdtContent></sdt>"


def symbol(font, code):
    return f'<r><sym w:font="{font}" w:char="{code}"/></r>'


def in_font(font, words):
    return run(words, f'<rFonts w:ascii="{font}"/>')


CHOICES = '<result w:val="1"/><listEntry w:val="Meat"/><listEntry w:val="Vegan"/>'
LINES = {
    "[x] Yes [ ] No": box("<checked/>") + run("Yes") + box("") + run(" No"),
    "[x] a [ ] b": box('<default w:val="1"/>')
    + run("a")
    + box('<default w:val="1"/><checked w:val="0"/>')
    + run("b"),
    "[x] Dog [ ] Cat": new_box(1, "♥") + run("Dog") + new_box(0, "☐") + run("Cat"),
    "Meal: Vegan": run("Meal: ")
    + field(instruction("FORMDROPDOWN"), f"<ddList>{CHOICES}</ddList>"),
    "50 µg": run("50 ") + symbol("Symbol", "F06D") + run("g"),
    "≤ 5 µg ± 1°": in_font("Symbol", "£ 5 \uf06d") + run("g ") + in_font("Symbol", "± 1°"),
    "4 Ω": run("4 ") + field(instruction(r'SYMBOL 87 \f "Symbol" \s 12')),
    "[x] a [ ] b ✓": symbol("Wingdings", "F0FE") + run("a") + in_font("Wingdings", "o")
    + run("b ") + symbol("Wingdings 2", "F050"),
    "[symbol] x": symbol("Some Dingbats", "F041") + run(" x"),
    "[struck out: 1,100 a month] 1,250": run("1,1", "<strike/>")
    + run("00", "<dstrike/>")
    + run(" ", "<strike/>")
    + run("a month ", '<rStyle w:val="gone"/>')
    + run("1,250", '<rStyle w:val="gone"/><strike w:val="0"/>'),
    "10^12 5, 4th, H2O, 101_2": run("10") + run("1", RAISED) + run("2", RAISED) + run("5, 4")
    + run("th", RAISED) + run(", H") + run("2", LOWERED) + run("O, 101") + run("2", LOWERED),
    "Dear Sir": run("Dear ") + field(instruction("IF ") + field("", result="m"), result="Sir"),
    "(1)/(2)": f"<oMath><f><num>{run('1')}</num><den>{run('2')}</den></f></oMath>",
    "One sentence.\n\nBoxed": run("One ")
    + f"<r><drawing><txbxContent>{paragraph('Boxed')}</txbxContent></drawing></r>"
    + run("sentence."),
    "a [Not read: a chart] b": run("a") + "<r><drawing><chart/></drawing></r>" + run("b"),
    "a [Not read: an embedded object] b": run("a") + "<r><object/></r>" + run("b"),
}  # fmt: skip


@pytest.mark.parametrize("shown", LINES)
def test_word_reads_as_it_is_drawn(shown):
    styles = '<style w:styleId="gone"><rPr><strike/></rPr></style>'
    assert text_of(docx(f"<p>{LINES[shown]}</p>", styles=styles)) == shown + "\n"


def test_radio_buttons_say_which_is_chosen():
    document = docx(
        '<p><r><object><control r:id="a"/></object></r>'
        '<r><object><control r:id="b"/></object></r></p>'
    )
    control = f'<ocx classid="{{8BD21D50-EC42}}" xmlns:r="{RELATIONS}">%s</ocx>'
    listed = '<ocxPr name="Value" value="0"/><ocxPr name="Caption" value="Tea"/>'
    document = with_parts(
        document,
        MAIN,
        a=("control", "a.xml", control % listed),
        b=("control", "b.xml", control % ""),
    )
    mask = 1 << 6 | 1 << 8 | 1 << 22 | 1 << 23  # its kind, size, value and caption
    stored = struct.pack("<HHQB3xII8x4s", 0x200, 0, mask, 5, 0x80000001, 6, b"1")
    stored = compound(contents=stored + "Чай".encode("utf-16-le"))
    document = with_parts(document, "word/b.xml", c=("activeXControlBinary", "b.bin", stored))
    assert text_of(document) == "[ ] Tea [x] Чай\n"


def level(depth, numerals, pattern, more=""):
    return (
        f'<lvl w:ilvl="{depth}"><start w:val="1"/><numFmt w:val="{numerals}"/>'
        f'<lvlText w:val="{pattern}"/>{more}</lvl>'
    )


def item(depth, number=1):
    return paragraph("x", f'<numPr><ilvl w:val="{depth}"/><numId w:val="{number}"/></numPr>')


def labels(body, levels, styles=""):
    uses = '<abstractNumId w:val="0"/>'
    restart = '<lvlOverride w:ilvl="0"><startOverride w:val="26"/></lvlOverride>'
    numbering = f'<abstractNum w:abstractNumId="0">{levels}</abstractNum>'
    numbering += f'<num w:numId="1">{uses}</num><num w:numId="2">{uses}</num>'
    numbering += f'<num w:numId="3">{uses}{restart}</num>'
    text = text_of(docx(body, numbering=numbering, styles=styles))
    return [line.removesuffix("x").strip() for line in text.splitlines() if line]


def test_clauses_have_the_numbers_that_word_gives_them():
    levels = level(0, "upperRoman", "Article %1") + level(1, "decimal", "%1.%2", "<isLgl/>")
    levels += level(2, "lowerLetter", "(%3)") + level(
        3, "lowerRoman", "%4)", '<lvlRestart w:val="0"/>'
    )
    assert labels("".join(map(item, [0, 1, 2, 2, 3, 0, 1, 2, 3])), levels) == [
        *["Article I", "1.1", "(a)", "(b)", "i)"],
        *["Article II", "2.1", "(a)", "ii)"],
    ]


def test_a_list_goes_on_unless_it_is_restarted():
    body = item(0) + item(0, 2) + item(0, 0) + item(0, 3) + item(0, 3)
    assert labels(body, level(0, "upperLetter", "%1.")) == ["A.", "B.", "", "Z.", "AA."]


def test_a_hidden_label_is_not_shown():
    assert labels(item(0), level(0, "decimal", "SECRET", "<rPr><vanish/></rPr>")) == [""]


def test_headings_are_numbered_through_their_styles():
    numbered = '<pPr><numPr><numId w:val="1"/></numPr></pPr>'
    styles = f'<style w:styleId="A"><name w:val="heading 1"/>{numbered}</style>'
    styles += f'<style w:styleId="B">{numbered}</style>'
    levels = level(0, "decimal", "§ %1") + level(1, "decimalZero", "%1.%2", '<pStyle w:val="B"/>')
    body = "".join(paragraph("x", f'<pStyle w:val="{name}"/>') for name in "ABAB")
    assert labels(body, levels, styles) == ["# § 1", "1.01", "# § 2", "2.01"]


def test_merged_and_missing_cells_keep_their_columns():
    def cell(words, settings=""):
        return f"<tc><tcPr>{settings}</tcPr>{paragraph(words)}</tc>"

    rows = [
        cell("Mon", '<vMerge w:val="restart"/>')
        + cell("Both", '<gridSpan w:val="2"/>')
        + cell("1"),
        cell("", "<vMerge/>") + cell("") + cell("Night") + cell("2"),
        '<trPr><gridBefore w:val="2"/></trPr>' + cell("Sum") + cell("3"),
    ]
    table = docx("<tbl>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</tbl>")
    assert text_of(table) == "Mon | Both | | 1\n| | Night | 2\n| | Sum | 3\n"


def test_the_rows_of_a_table_within_a_cell_stay_apart():
    def row(*cells):
        return "<tr>" + "".join(f"<tc>{each}</tc>" for each in cells) + "</tr>"

    inner = row(paragraph("Tea"), paragraph("2")) + row(paragraph("Milk"), paragraph("3"))
    table = docx(f"<tbl>{row(paragraph('Mon'), f'<tbl>{inner}</tbl>')}</tbl>")
    assert text_of(table, "--visible") == "1. Mon | Tea \\| 2; Milk \\| 3\n"


def test_a_draft_has_nothing_under_a_black_marker():
    black, dark = '<color w:val="000000"/>', '<shd w:fill="000000"/>'
    line = run("SECRET", '<highlight w:val="black"/>') + run("SECRET", black + dark)
    line += run("One ", dark) + run("two", '<color w:val="FFFFFF"/>' + dark)
    assert text_of(docx(f"<p>{line}</p>"), "--visible") == "One two\n"
    style = '<style:style style:name="bar"><style:text-properties fo:background-color="#000000"/>'
    text = odf("text", f"<text:p>One{span('bar', 'SECRET')}</text:p>", style + "</style:style>")
    assert text_of(text, "--visible") == "One\n"


def test_a_slide_has_its_numbers_and_notes_but_a_draft_only_what_is_shown():
    def shape(paragraphs, about=""):
        return f"<sp>{about}<txBody>{paragraphs}</txBody></sp>"

    shapes = shape(paragraph("x", '<buAutoNum type="alphaLcParenR" startAt="2"/>') * 2)
    shapes += shape(paragraph("Beside"), '<spPr><xfrm><off x="101" y="0"/></xfrm></spPr>')
    slides = edited(pptx(("", "-")), "ppt/slide0.xml", paragraph("-"), f"<spTree>{shapes}</spTree>")
    slides = edited(slides, "ppt/presentation.xml", "<sldIdLst>", '<sldSz cx="100"/><sldIdLst>')
    notes = shape(paragraph("Smile"), '<nvSpPr><nvPr><ph type="body"/></nvPr></nvSpPr>')
    slides = with_parts(slides, "ppt/slide0.xml", n=("notesSlide", "n.xml", notes))
    assert text_of(slides) == "# Slide\n\nb) x\nc) x\n\nBeside\n\n[Note: Smile]\n"
    assert text_of(slides, "--visible").split() == "# Slide b) x c) x".split()


@pytest.mark.parametrize(("setting", "drawn"), [("", False), ("<titlePg/>", True)])
def test_a_draft_has_a_first_pages_header_only_if_it_is_turned_on(setting, drawn):
    section = f'<sectPr><headerReference w:type="first" r:id="header"/>{setting}</sectPr>'
    document = docx(paragraph("Text") + section, header=paragraph("Top"))
    assert ("Top" in text_of(document, "--visible")) == drawn


def span(style, words):
    return f'<text:span text:style-name="{style}">{words}</text:span>'


def test_writer_reads_as_it_is_drawn():
    looks = {
        "gone": 'style:text-line-through-style="solid"',
        "greek": 'style:font-name="Symbol"',
        "low": 'style:text-position="sub 58%"',
    }
    styles = "".join(
        f'<style:style style:name="{name}"><style:text-properties {look}/></style:style>'
        for name, look in looks.items()
    )
    forms = (
        '<office:forms><form><checkbox id="a" current-state="checked" label="Nuts"/>'
        '<radio id="b" label="Tea"/><listbox id="c"><option label="Meat" selected="true"/>'
        '<option label="Vegan" current-selected="true"/></listbox></form></office:forms>'
    )
    line = "".join(f'<draw:control draw:control="{name}"/>' for name in "abc")
    line += (
        '<fieldmark type="x.FORMCHECKBOX"><param name="Checkbox_Checked" value="true"/></fieldmark>'
    )
    line += span("gone", "25<text:s/>mg") + f" 50 {span('greek', 'm')}g 101{span('low', '2')}"
    line += "<draw:frame><draw:object/><draw:image/></draw:frame>"
    assert text_of(odf("text", f"{forms}<text:p>{line}</text:p>", styles)) == (
        "[x] Nuts [ ] Tea Vegan [x] [struck out: 25 mg] 50 µg 101_2 "
        "[Not read: a chart or an embedded object]\n"
    )


def test_writers_clauses_are_counted():
    levels = [
        'text:level="1" style:num-format="I" style:num-suffix="." text:start-value="4"',
        'text:level="2" style:num-format="a" style:num-suffix=")" text:display-levels="2"',
    ]
    styles = "".join(f"<text:list-level-style-number {each}/>" for each in levels)
    styles = f'<text:list-style style:name="L">{styles}</text:list-style>'
    styles += '<text:outline-style><text:outline-level-style text:level="1" style:num-format="1"/>'
    styles += "</text:outline-style>"

    def listed(attributes, inner=""):
        entry = f"<text:list-item><text:p>x</text:p>{inner}</text:list-item>"
        return f"<text:list {attributes}>{entry}</text:list>"

    body = "<text:h>Rent</text:h>" + listed('text:style-name="L"', listed(""))
    body += listed('text:style-name="L" text:continue-numbering="true"')
    body += listed('text:style-name="L"')
    assert text_of(odf("text", body, styles)) == "# 1 Rent\n\nIV. x\nIV.a) x\nV. x\nIV. x\n"


def with_picture(form):
    picture = png(scan(pdf(typeset(["Policy number 448201"], top=30), size=(240, 60))))
    if form == "docx":
        body = f'<p>{run("Scan")}<r><drawing><blip r:embed="p"/></drawing></r></p>'
        return with_parts(docx(body), MAIN, p=("image", "media/a.png", picture))
    frame = "<text:p>Scan<draw:frame>{}</draw:frame></text:p>"
    if form == "fodt":
        data = f"<office:binary-data>{base64.b64encode(picture).decode()}</office:binary-data>"
        return flat_odf("text", frame.format(f"<draw:image>{data}</draw:image>"))
    parts = unzipped(odf("text", frame.format('<draw:image href="Pictures/a.png"/>')))
    return zipped({**parts, "Pictures/a.png": picture})


@needs_tesseract
@pytest.mark.parametrize("form", ["docx", "odt", "fodt"])
def test_a_pasted_picture_is_read_but_not_into_a_draft(form):
    document = with_picture(form)
    assert "Policy number 448201\n[End of the picture]" in text_of(document)
    assert text_of(document, "--visible") == "Scan [Not read: a picture]\n"
    put_off = reading(document, "--no-ocr")
    assert put_off.problem == put_off.NOT_READ_YET and put_off.text.startswith("Scan")
