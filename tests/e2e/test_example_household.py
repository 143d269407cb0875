"""Each file of the example household reads, and holds what its question needs."""

from datetime import date

import pytest
from support.household import FOLDER
from support.reader import needs_tesseract, text_of
from support.sharing import WholeHome
from support.wire import pb


@pytest.mark.parametrize(
    ("name", "fact"),
    [
        ("insurance/home-policy.pdf", "Contents | €45,000 | €250"),
        ("insurance/car-policy.pdf", "Windscreen | €1,000 | €75"),
        pytest.param("health/blood-test.png", "112 | g/L | 120 to 155", marks=needs_tesseract),
        ("calendar.ics", f"{date(date.today().year + 1, 7, 12):%F %a}, all day: Grandmother's"),
        ("money/budget.xlsx", "Lisbon trip in July | €1400 | €0 | €1400 | 2027-06-01"),
        ("receipts/dishwasher.eml", "model SMS46MI08E"),
        ("letters/sofa-notes.docx", "Order 88213"),
    ],
)
def test_the_file_reads_and_says_that_it_is_invented(name, fact):
    text = text_of((FOLDER / name).read_bytes(), name=name)
    assert fact in text and "invented" in text


@pytest.mark.parametrize("name", ["insurance/home-policy.pdf", "money/budget.xlsx"])
def test_a_cell_has_all_that_the_reader_needs(name, tmp_path):
    saved = (FOLDER / name).read_bytes()
    with WholeHome(tmp_path).cell("bare", "/airlock/reader", "--visible") as (process, _):
        output, _ = process.communicate(saved)
    assert pb.Reading.FromString(output).text == text_of(saved, "--visible")
