"""A photo with no writing is spared OCR, and one with any is read, however it was lit."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from support.photos import as_jpeg, as_png, lying_on, paper, scenery
from support.reader import needs_tesseract, problem_of, reading, text_of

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


def test_a_damaged_photo_is_not_taken_for_one_without_writing():
    assert problem_of(as_jpeg(scenery(2))[:300]) in ("DAMAGED", "NEEDS_TESSERACT")


def tilted(levels, degrees, ground):
    height, width = levels.shape
    down, across = np.mgrid[-height * 0.7 : height * 0.7, -width * 0.6 : width * 0.6]
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    x = np.rint(across * cosine + down * sine + width / 2).astype(int)
    y = np.rint(down * cosine - across * sine + height / 2).astype(int)
    inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    return np.where(inside, levels[y.clip(0, height - 1), x.clip(0, width - 1)], ground)


def spoiled(change):
    sheet = paper(RECEIPT, dpi=300)
    sheet[change[0]] = change[1](sheet[change[0]])
    return sheet


HARD_TO_READ = {
    "hard shadow": lambda: spoiled((np.s_[:, 500:], lambda part: part * 0.3)),
    "highlighter": lambda: spoiled((np.s_[230:295, 60:800], lambda part: part * 0.55)),
    "white on a band": lambda: spoiled((np.s_[225:295, 60:800], lambda part: 250 - part)),
    "tilted on a dark table": lambda: tilted(paper(RECEIPT, dpi=300), -9, ground=40),
    "upside down": lambda: np.rot90(paper(RECEIPT), 2),
}


@needs_tesseract
@pytest.mark.parametrize("kind", HARD_TO_READ)
def test_each_price_stays_with_its_name(kind):
    lines = text_of(as_jpeg(HARD_TO_READ[kind]())).replace("(?)", "").splitlines()
    assert lines[1:] == [" | ".join(row) for row in RECEIPT]


@needs_tesseract
@pytest.mark.skipif(shutil.which("heif-enc") is None, reason="libheif-examples is not installed")
def test_a_heic_receipt_is_read_and_a_missing_package_is_named(tmp_path):
    (tmp_path / "in.jpg").write_bytes(as_jpeg(paper(RECEIPT), grain=0))
    subprocess.run(["heif-enc", "-q", "70", "-o", "out.heic", "in.jpg"], cwd=tmp_path, check=True)
    photo = (tmp_path / "out.heic").read_bytes()
    assert "TOTAL | 24.37" in text_of(photo)
    (tmp_path / "tesseract").symlink_to(shutil.which("tesseract"))
    assert problem_of(photo, PATH=str(tmp_path)) == "NEEDS_LIBHEIF"
