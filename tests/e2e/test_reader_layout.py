"""Tables, columns and marks on the pages of PDFs and scans."""

import re
import subprocess

import pytest
from support.build import LIBEXEC
from support.documents import pdf, png, scan, text_at, typeset
from support.reader import needs_tesseract, text_of
from support.statements import FIRST_PAGE, SECOND_PAGE, as_rows, statement, table

POLICY = [
    ("What is covered", "What is not covered", "Limit"),
    ("Water that escapes from\npipes or tanks", "Damage from slow leaks", "2,500"),
    ("Theft of bicycles from a shed", "Bicycles that are left\nUnlocked in the street", "750"),
    ("Food spoiled in a freezer", "", "300"),
    ("Storm damage to the roof", "Fences and gates of any kind", "9,000"),
]
DOSES = [
    ("Medicine", "Morning", "Noon", "Night"),
    ("Ramipril", "one", "", ""),
    ("Zopiclone", "", "", "one"),
]


def lines_of(document, *options):
    return [line for line in text_of(document, *options).splitlines() if line]


@pytest.mark.parametrize("style", [{}, {"padding": 0}, {"ruled": True, "padding": 2}])
def test_cells_keep_their_columns(style):
    assert lines_of(pdf(table(FIRST_PAGE, **style))) == as_rows(FIRST_PAGE)
    assert lines_of(pdf(table(POLICY, (50, 250, -530), **style))) == as_rows(POLICY)
    assert lines_of(pdf(table(DOSES, (50, 200, 300, 400), **style))) == as_rows(DOSES)


def test_a_turned_page_has_the_same_rows():
    assert lines_of(pdf(table(FIRST_PAGE), rotate=270)) == as_rows(FIRST_PAGE)


def test_a_table_keeps_its_columns_on_the_next_page():
    assert lines_of(statement())[1:] == as_rows(FIRST_PAGE + SECOND_PAGE)


@pytest.mark.parametrize(
    "overleaf",
    [
        [("Melatonin", "", "", "two")],
        [("Iron", "", "one", ""), ("Senna", "", "", "two"), ("Aspirin", "one", "", "")],
    ],
)
def test_a_sparse_chart_keeps_its_columns_on_the_next_page(overleaf):
    edges = (50, 200, 300, 400)
    assert lines_of(pdf(table(DOSES, edges), table(overleaf, edges))) == as_rows(DOSES + overleaf)
    assert lines_of(pdf(table(DOSES[:1], edges), table(overleaf, edges)))[1:] == as_rows(overleaf)


def test_cells_whose_heading_is_in_doubt_get_a_note():
    moved = table([("Iron", "5 mg"), ("Senna", "7 mg")], (50, 250))
    assert "do not line up" in text_of(pdf(table(DOSES, (50, 200, 300, 400)), moved))
    astray = table([("Iron", "one", ""), ("Senna", "", "two")], (50, 200, 260))
    assert "do not line up" in text_of(pdf(table(DOSES, (50, 200, 300, 400)), astray))
    headings = table(DOSES[:1], (50, 200, 300, 400), top=719)
    between = table([("Iron", "5"), ("Senna", "7")], (50, 275))
    assert "between two headings" in text_of(pdf(headings + between))


@pytest.mark.parametrize("rule", [[], ["----------  ----------  -------  -------"]])
def test_a_report_in_courier_has_whole_headings_and_cells(rule):
    lines = [
        "                        Fixed",
        "Tariff      Paid        charge   Exit",
        "name        by          per day  fee",
        *rule,
        "Fixed       Card          53.20    75.00",
        "Night       Withdrawn from sale     5.00",
        "Variable    Cheque        60.10",
    ]
    page = "BT /C 9 Tf 11 TL 50 780 Td " + "".join(f"({line})'" for line in lines) + " ET"
    found = lines_of(pdf(page, fonts=font("C", "Courier")))
    assert found[0] == "Tariff name | Paid by | Fixed charge per day | Exit fee"
    assert found[-2:] == ["Night | Withdrawn from sale | | 5.00", "Variable | Cheque | 60.10"]


def test_a_centred_wrapped_cell_stays_in_its_row():
    rows = [("Code", "Service", "Price"), ("A1", "Check-up", "25.00")]
    rows += [("\nA2", "Scale and polish with\nthe hygienist, for\nthirty minutes", "\n45.00")]
    rows += [("B1", "Filling", "95.00")]
    assert lines_of(pdf(table(rows, (50, 115, -360), padding=0))) == as_rows(rows)


@pytest.mark.parametrize(("bullet", "indent"), [("• ", 0), ("", 20)])
def test_two_lists_side_by_side_are_no_table(bullet, indent):
    left = ["Bring", *(bullet + item for item in ["Passport", "Two photos", "A pen"])]
    right = ["Leave at home", *(bullet + item for item in ["Knives", "Large bags"])]
    page = ""
    for x, (title, *items) in [(60, left), (320, right)]:
        page += text_at(x, 700, title) + typeset(items, top=686, step=14, columns=[x + indent])
    assert lines_of(pdf(page)) == left + right


def test_text_that_needs_poppler_data_is_named():
    """Poppler knows of Adobe-Japan2, but the package has no map for it either."""
    system = "/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan2)/Supplement 0>>"
    glyphs = f"<</Type/Font/Subtype/CIDFontType0/BaseFont/Mincho{system}>>"
    fonts = f"/J<</Type/Font/Subtype/Type0/Encoding/Identity-H/DescendantFonts[{glyphs}]>>"
    page = text_at(60, 700, "Invoice") + "BT /J 11 Tf 60 680 Td <04650466> Tj ET"
    assert lines_of(pdf(page, fonts=fonts), "--no-ocr") == [
        "Invoice",
        "[Not read: text that needs the package poppler-data]",
    ]


def test_headings_need_not_stand_over_their_figures():
    headings = table(FIRST_PAGE[:1], (50, 115, 280, 375, 450), top=719)
    assert lines_of(pdf(headings + table(FIRST_PAGE[1:]))) == as_rows(FIRST_PAGE)


def test_a_merged_cell_leaves_the_columns_apart():
    rows = [("Day", "From", "To", "Who"), ("Mon", "9:00", "12:00", "Ann")]
    rows += [("Tue", "Closed for the whole of the day", "", "Ben"), ("Wed", "9:30", "11:00", "Cy")]
    assert lines_of(pdf(table(rows, (50, 120, 200, 320)))) == as_rows(rows)


def test_figures_set_to_the_right_belong_to_the_heading_on_their_left():
    doses = [DOSES[0], ("Ramipril", "1", "", ""), ("Zopiclone", "", "", "2")]
    page = table(doses[:1], (50, 200, 300, 400), top=719) + table(doses[1:], (50, -294, -394, -494))
    assert lines_of(pdf(page)) == as_rows(doses)


def test_columns_that_almost_touch_stay_apart():
    rows = [("Pay", "Sum", "Taken off", "Sum"), ("Basic pay", "2,400.00", "Income tax", "300.60")]
    rows += [("Overtime", "101.25", "Pension", "127.56"), ("", "", "Union", "9.00")]
    page = table([row[:1] + ("",) + row[2:] for row in rows], (50, 0, 205, -400))
    page += text_at(177.4, 700, "Sum") + table([row[1:2] for row in rows[1:]], (-200,), top=681)
    assert lines_of(pdf(page)) == as_rows(rows)


def test_a_grid_shows_which_cells_are_merged():
    rows = [("Who", "From", "To"), ("", "8:00", "9:00"), ("Ann", "10:00", "11:00")]
    rows += [("", "12:00", "13:00"), ("Ben", "", "")]
    page = table(rows, (50, 120, 200)) + text_at(192, 624, "Away")
    rules = [(45, y, 260, y) for y in (713, 694, 637, 618)] + [(190, 713, 190, 637)]
    rules += [(110, y, 260, y) for y in (675, 656)] + [(x, 713, x, 618) for x in (45, 110, 260)]
    page += "".join("{} {} m {} {} l S\n".format(*rule) for rule in rules)
    spread = [("Ann", *row[1:]) for row in rows[1:4]]
    assert lines_of(pdf(page)) == as_rows([rows[0], *spread, ("Ben", "Away")])


@pytest.mark.parametrize(
    ("drawn", "shown"),
    [
        ("(10) Tj 4 Ts /F 10 Tf (9) Tj", "10^9"),
        ("(10) Tj 4 Ts /F 8 Tf (-3) Tj", "10^-3"),
        ("(1.9) Tj 0 0 Td [(1) -278 (9)] TJ", "1.9"),
        ("(2 or 7 or 5) Tj", "2 or 7 or 5"),
        ("(2 1 tablet) Tj ET 0.5 w 60 703.3 m 66.1 703.3 l S BT", "[struck out: 2] 1 tablet"),
    ],
)
def test_a_figure_is_the_one_that_is_seen(drawn, shown):
    assert lines_of(pdf(f"BT /F 11 Tf 60 700 Td {drawn} ET")) == [shown]


def test_an_amount_on_the_last_line_stays_with_its_payee():
    rows = [
        ("Date", "Details", "Paid out", "Paid in"),
        ("02 Mar", "Harbour Water\nBill 17", "\n41.20", ""),
        ("", "T Okafor\nGarage", "", "\n250.00"),
        ("04 Mar", "Corner Bakery\nLeeds", "\n4.20", ""),
    ]
    assert lines_of(pdf(table(rows, padding=0))) == as_rows(rows)


def test_a_letter_keeps_its_address_together():
    address = ["Ms I Varga", "12 Mill Lane", "Leeds", "LS1 4AB"]
    office = ["Harbour Water", "Customer care", "4 March 2027"]
    body = ["Dear Ms Varga,", "We read your meter in February, and found that all is in order."]
    page = typeset(address, step=13) + typeset(office, step=13, columns=[400])
    assert lines_of(pdf(page + typeset(body, top=680))) == address + office + body


def test_two_columns_between_a_title_and_a_table():
    title = "A title that runs across both of the columns that are below it on this page"
    left, right = ([f"and the {side} column goes on, {n}" for n in "abcde"] for side in "LR")
    page = text_at(60, 800, title) + typeset(left) + typeset(right, columns=[320])
    page += table(DOSES, (50, 200, 320, 400), top=640)
    assert lines_of(pdf(page)) == [title, *left, *right, *as_rows(DOSES)]


def field(y, more):
    return f"/Subtype/Widget/T(f{y})/Rect[60 {y} 72 {y + 12}]{more}"


def test_fields_and_notes_are_shown_but_a_draft_has_only_what_is_seen():
    def button(y, state, flags=0):
        return field(y, f"/FT/Btn/Ff {flags}/V/{state}/AS/{state}/AP<</N<</Yes 3 0 R>>>>")

    notes = [button(778, "Yes"), button(760, "Off"), button(742, "Yes", flags=1 << 15)]
    notes += [
        "/Subtype/Widget/FT/Tx/T(n)/V(Ines Varga)/Rect[200 720 400 736]",
        "/Subtype/Widget/FT/Tx/T(h)/F 2/V(SECRET)/Rect[200 600 400 616]",
        "/Subtype/Text/Contents(Paid on 4 March)/Rect[500 500 520 520]",
    ]
    form = pdf(typeset(["Penicillin", "Smoker", "By post", "Name"], columns=[80]), notes=notes)
    ticks = ["[x] Penicillin", "[ ] Smoker", "[x] By post"]
    assert lines_of(form) == [*ticks, "Name  Ines Varga", "[Comment: Paid on 4 March]"]
    draft = text_of(form, "--visible")
    assert "[x] Penicillin" in draft and "SECRET" not in draft and "March" not in draft


def test_ticks_stay_with_their_words_on_a_turned_page():
    def button(x, state):
        look = f"/V/{state}/AS/{state}/AP<</N<</Yes 3 0 R>>>>"
        return f"/Subtype/Widget/FT/Btn/T(f{x})/Rect[{x} 778 {x + 12} 790]{look}"

    page = typeset([("Smoker?", "Yes", "No")])
    form = pdf(page, notes=[button(234, "Off"), button(324, "Yes")], rotate=90)
    assert lines_of(form) == ["Smoker?  [ ] Yes  [x] No"]


def dot(x, y, width, grey):
    return f"q 1 J {grey} G {width} w {x} {y} m {x} {y} l S Q\n"


def test_drawn_buttons_and_filled_boxes_count_only_among_their_like():
    labels = typeset(["By post", "By email"], top=80, columns=[40])
    rings = "".join(dot(26, y, 11, 0) + dot(26, y, 9, 1) for y in (84, 66))
    filled = "20 61 10 10 re B\n"
    chosen = ["[ ] By post", "[x] By email"]
    assert lines_of(pdf(labels + rings + dot(26, 66, 5, 0))) == chosen
    assert lines_of(pdf(labels + filled + "20 79 10 10 re S")) == chosen
    assert lines_of(pdf(labels + filled + "20 79 10 10 re B")) == ["By post", "By email"]


DRAWN = (
    typeset(["Nut allergy", "Vegetarian"], top=80, columns=[40])
    + "20 79 11 11 re 20 61 11 11 re S 22 81 m 29 88 l 22 88 m 29 81 l S\n"
    + text_at(20, 30, "Rent is 1,100 a year 1,250 a year")
    + "0.7 w 55 33.5 m 118 33.5 l S\n"
)
DRAWN_LINES = [
    "[x] Nut allergy",
    "[ ] Vegetarian",
    "Rent is [struck out: 1,100 a year] 1,250 a year",
]


def test_drawn_ticks_and_strokes_are_shown_and_an_underline_is_none():
    assert lines_of(pdf(DRAWN + "120 28 m 182 28 l S", size=(240, 110))) == DRAWN_LINES


@needs_tesseract
def test_they_are_shown_in_a_scan_too():
    first, second, rent = lines_of(png(scan(pdf(DRAWN, size=(240, 110)))))[1:]
    assert [first, second] == DRAWN_LINES[:2]
    assert re.fullmatch(r"Rent is +\[struck out: .*\] 1,250 a year", rent)


def font(name, base, to_unicode=""):
    return f"/{name}<</Type/Font/Subtype/Type1/BaseFont/{base}{to_unicode}>>"


@pytest.mark.parametrize(
    "micro", ["", "/Encoding/WinAnsiEncoding", "/Encoding<</Differences[109/uniF06D]>>"]
)
def test_a_symbol_font_gives_what_it_draws(micro):
    page = "BT /F 11 Tf 60 700 Td (Take 50 ) Tj /S 11 Tf (m) Tj /F 11 Tf (g) Tj ET"
    widths = "/FirstChar 109/LastChar 109/Widths[576]"
    assert text_of(pdf(page, fonts=font("S", "Symbol", micro + widths))) == "Take 50 µg\n"


def test_rules_that_fan_out_in_a_photo_are_made_upright():
    rules = "20 10 m 26 110 l 220 10 m 214 110 l S\n"
    picture = png(scan(pdf(rules + typeset(["Harbour Water"] * 5, top=95), size=(240, 120))))
    pgm = subprocess.check_output([LIBEXEC / "cell/flatten", "0"], input=picture)
    width, height = map(int, re.search(rb"(\d+) (\d+)\n255\n", pgm).groups())
    greys = pgm[-width * height :]

    def rules_at(y):
        inked = [x for x in range(width) if greys[y * width + x] < 128]
        return inked[0], inked[-1]

    assert rules_at(height // 4) == pytest.approx(rules_at(height * 3 // 4), abs=2)


def test_a_page_in_hebrew_is_read_to_its_last_block():
    letters = font("H", "Courier", "/Encoding<</Differences[97/afii57664/afii57665/afii57666]>>")
    places = [(50, 500), (250, 400), (50, 700), (300, 500)]
    page = "".join(f"BT /H 11 Tf {x} {y} Td (cba cba) Tj ET\n" for x, y in places)
    assert text_of(pdf(page, fonts=letters), "--no-ocr").count("אבג") == 2 * len(places)


@pytest.mark.parametrize("junk", [b"\xef\xbb\xbf", b"HTTP/1.1 200 OK\r\n\r\n", bytes(3000)])
def test_bytes_around_a_pdf_do_not_matter(junk):
    assert text_of(junk + pdf(typeset(["Total 13.80"])) + b"</html>") == "Total 13.80\n"


@needs_tesseract
def test_a_scan_under_a_typed_header_is_read(tmp_path):
    header = ["Printed from the portal of Northfield Clinic on 4 March 2027."] * 3
    picture = scan(pdf(typeset(["Come to the eye clinic on 19 April"], top=40), size=(400, 140)))
    document = pdf(picture, size=(400, 140), over=typeset(header, top=120))
    *typed, note, scanned = lines_of(document)
    assert typed == header and "picture" in note and scanned == "Come to the eye clinic on 19 April"
    assert "not read: tesseract is not installed" in text_of(document, PATH=str(tmp_path))


@needs_tesseract
def test_a_font_with_a_wrong_map_is_read_by_its_looks(tmp_path):
    """The map is the page's own stream, which is an object that the font can name."""
    shifted = "1 beginbfrange <20> <7e> <0003> endbfrange\n"
    page = "BT /G 12 Tf 20 40 Td (Closing balance 2,418.06) Tj ET\n"
    fonts = font("G", "Courier", "/ToUnicode 4 0 R")
    document = pdf(page + shifted, size=(240, 110), fonts=fonts)
    assert lines_of(document)[1:] == ["Closing balance 2,418.06"]
    mixed = pdf(page + text_at(20, 80, "Typed") + shifted, size=(240, 110), fonts=fonts)
    assert "hides its letters" in text_of(mixed, PATH=str(tmp_path))


def test_words_that_hide_behind_others_stay_out_of_a_draft(tmp_path):
    page = typeset(["Dear Ms Varga", "All is in order"]) + f"3 Tr {text_at(62, 763, 'SECRET')}"
    assert "SECRET" in text_of(pdf(page))
    draft = text_of(pdf(page), "--visible", PATH=str(tmp_path))
    assert "SECRET" not in draft and "Dear Ms Varga" in draft and "over each other" in draft


@needs_tesseract
def test_ocr_does_not_bring_faint_words_back_into_a_draft():
    picture = scan(pdf(typeset(["Seen in the scan"], top=80), size=(240, 110)))
    faint = pdf(picture, size=(240, 110), over=f"0.96 g {text_at(20, 30, 'SECRET words')}")
    assert "SECRET" in text_of(faint)
    assert lines_of(faint, "--visible") == ["Seen in the scan"]
