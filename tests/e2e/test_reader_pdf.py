"""The reader on PDF, scans and photos."""

import os
from email.message import EmailMessage

import pytest
from support.documents import pdf, png, render, scan, text_at, typeset
from support.household import SCHEDULE
from support.reader import needs_tesseract, problem_of, reading, text_of

SLIP = (400, 110)
RESULTS = [("Test", "Result"), ("Ferritin", "11"), ("Glucose", "5.1"), ("Platelets", "262")]


@pytest.fixture(scope="module")
def slip():
    return pdf(typeset(RESULTS, top=85), size=SLIP)


def test_pages_are_parted_by_form_feeds_and_rows_stay_whole():
    document = pdf(typeset(["Café (policy)", ("Excess", "€250")]), typeset(["Last"]))
    assert text_of(document) == "Café (policy)\nExcess  €250\n\fLast\n"


def test_columns_of_prose_are_not_read_across():
    left, right = ([f"{side} column has its line {n}" for n in "abcdef"] for side in "LR")
    document = pdf(typeset(left, step=13) + typeset(right, step=13, columns=[320]))
    assert [line for line in text_of(document).splitlines() if line] == left + right


def test_locked_and_damaged_are_told_apart():
    key = "<" + "ab" * 32 + ">"
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O{key}/U{key}>>"
    assert problem_of(pdf(typeset(["a"]), trailer=lock)) == "NEEDS_A_PASSWORD"
    assert problem_of(pdf(typeset(["a"]))[:200]) == "DAMAGED"


@pytest.mark.parametrize("rotate", [0, 90])
def test_visible_pdf_has_only_what_leaves_a_mark(rotate):
    page = (
        text_at(60, 780, "Seen - I owe 1 . 5")
        + f"q 1 g {text_at(60, 760, 'SECRET white')} Q q 3 Tr {text_at(60, 740, 'SECRET ink')} Q "
        + f"{text_at(60, 720, 'SECRET redacted')} 55 716 120 14 re f "
        + text_at(60, 700, "SECRET tiny", size=1)
        + f"55 650 120 30 re f 1 g {text_at(60, 660, 'on black')}"
    )
    document = pdf(page, trailer="/Info<</Author(SECRET)>>", rotate=rotate)
    assert text_of(document).count("SECRET") == 4
    seen = text_of(document, "--visible").split()
    assert sorted(seen) == sorted("Seen - I owe 1 . 5 on black".split())


@needs_tesseract
def test_a_scan_keeps_each_value_with_its_name(slip):
    for saved in [png(scan(slip)), render(slip, "-jpeg", "-r", "200")]:
        note, *lines = filter(None, text_of(saved).splitlines())
        assert "check figures" in note and "Ferritin | 11" in lines
        for line, (name, value) in zip(lines, RESULTS, strict=True):
            assert line.startswith(name) and line.endswith((value, "(?)"))


@needs_tesseract
def test_a_table_photographed_sideways_keeps_its_rows():
    rows = typeset(SCHEDULE[-6:], top=130)
    text = text_of(png(scan(pdf(rows, size=(420, 150), rotate=90))))
    assert "Contents | €45,000 | €250" in text.replace("(?)", "")


@needs_tesseract
def test_a_scanned_page_among_others_is_read(slip):
    pages = text_of(pdf(typeset(["Typed"], top=85), scan(slip), size=SLIP)).split("\f")
    assert pages[0] == "Typed\n" and "Platelets | 262" in pages[1].replace("(?)", "")


@needs_tesseract
def test_a_picture_without_words_says_so():
    assert problem_of(png(scan(pdf("20 20 50 50 re f", size=(99, 99))))) == "HOLDS_NO_TEXT"
    assert problem_of(b"\x89PNG\r\n\x1a\n" + bytes(99)) == "DAMAGED"


def test_without_tesseract_a_scan_is_reported(slip, tmp_path):
    picture, no_programs = scan(slip), {"PATH": str(tmp_path)}
    assert problem_of(png(picture), **no_programs) == "NEEDS_TESSERACT"
    assert problem_of(pdf(picture), **no_programs) == "NEEDS_TESSERACT"
    assert problem_of(pdf(""), **no_programs) == "HOLDS_NO_TEXT"
    assert text_of(pdf(typeset(["Typed"]), picture), **no_programs) == (
        "Typed\n\f[Page 2 is a scan, and was not read: tesseract is not installed.]\n"
    )


def test_ocr_can_be_put_off_and_the_rest_is_still_read(slip, tmp_path):
    tesseract, started = tmp_path / "tesseract", tmp_path / "started"
    tesseract.write_text(f"#!/bin/sh\ntouch {started}\n")
    tesseract.chmod(0o700)
    watched = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    picture, mail = scan(slip), EmailMessage()
    mail["From"] = "Clinic <lab@clinic.example>"
    mail.set_content("Typed")
    mail.add_attachment(png(picture), "image", "png", filename="slip.png")
    for alone in [png(picture), pdf(picture)]:
        assert problem_of(alone, "--no-ocr", **watched) == "NOT_READ_YET"
    for mixed in [pdf(typeset(["Typed"]), picture), mail.as_bytes()]:
        found = reading(mixed, "--no-ocr", **watched)
        assert found.problem == found.NOT_READ_YET and "Typed" in found.text
    assert found.sender == "Clinic <lab@clinic.example>"
    assert text_of(pdf(typeset(["Typed"])), "--no-ocr", **watched) == "Typed\n"
    assert not started.exists()
    reading(png(picture), **watched)
    assert started.exists()
