"""A photo with no writing is spared OCR, and one with any is not."""

import os

import numpy as np
import pytest
from support.photos import as_jpeg, as_png, lying_on, paper, scenery
from support.reader import needs_tesseract, reading, text_of

RECEIPT = [("Bread", "2.10"), ("Milk", "1.35"), ("TOTAL", "24.37")]


def in_shadow(sheet):
    return sheet * np.linspace(1, 0.25, sheet.shape[1])


WITH_WRITING = {
    "receipt on a table": lambda: as_jpeg(lying_on(scenery(1), paper(RECEIPT))),
    "small print in a large photo": lambda: as_jpeg(
        lying_on(np.full((3000, 4000), 90.0), paper(RECEIPT, dpi=130))
    ),
    "sign": lambda: as_jpeg(paper(["STOP"], dpi=2000, size=(70, 45), ink=240, ground=70)),
    "dark scan": lambda: as_jpeg(paper(RECEIPT, ink=12, ground=45)),
    "faded": lambda: as_jpeg(paper(RECEIPT, ink=185, ground=225)),
    "grainy": lambda: as_jpeg(paper(RECEIPT), grain=25),
    "shadow": lambda: as_jpeg(in_shadow(paper(RECEIPT))),
    "sideways": lambda: as_jpeg(np.rot90(paper(RECEIPT))),
    "screenshot": lambda: as_png(lying_on(np.full((2160, 2400), 220.0), paper(RECEIPT, dpi=72))),
    "one code": lambda: as_png(paper(["4821"])),
    "damaged": lambda: as_jpeg(scenery(2))[:300],
}


@pytest.fixture
def ocr_is_run(tmp_path):
    tesseract, started = tmp_path / "tesseract", tmp_path / "started"
    lines = ["#!/bin/sh", f'[ "$1" = --list-langs ] || touch {started}', "echo List; echo eng"]
    tesseract.write_text("\n".join(lines))
    tesseract.chmod(0o700)

    def on(picture):
        found = reading(picture, PATH=f"{tmp_path}:{os.environ['PATH']}")
        assert found.problem == found.HOLDS_NO_TEXT
        return started.exists()

    return on


def test_scenery_is_spared(ocr_is_run):
    pictures = [as_jpeg(scenery(1)), as_png(scenery(2)), as_jpeg(np.full((900, 1200), 20.0))]
    assert not any(map(ocr_is_run, pictures))


@pytest.mark.parametrize("kind", WITH_WRITING)
def test_what_may_be_writing_goes_to_ocr(ocr_is_run, kind):
    assert ocr_is_run(WITH_WRITING[kind]())


@needs_tesseract
def test_a_dark_scan_is_read():
    assert "24.37" in text_of(WITH_WRITING["dark scan"]())
