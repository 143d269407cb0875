"""What a search of the index by words finds."""

import unicodedata

import pytest
from support.sharing import WholeHome

LONG = "Harbour dues.\n" + "Nothing happens on this line.\n" * 3000 + "The lighthouse keeper.\n"
FILES = {
    "Insurance/policy.txt": "Home insurance. The deductible is $1,500. Insurance ends in May.\n",
    "Insurance/letter.txt": "Dear Anna, " + "much other news. " * 40 + "Insurance came up too.\n",
    "latin.txt": "Crème BRÛLÉE in Łódź, Ærø, Straße; the ﬁnal co\xadoperation. ΚΑΦΈΣ, Ёлка.\n",
    "mac.txt": unicodedata.normalize("NFD", "Résumé 보험료는\n"),
    "japanese.txt": "火災保険の契約はWeb上で。猫がいる。ｶﾞｽ代\n",
    "chinese.txt": "保护环境，避免危险。\n",
    "thai.txt": "ประกันภัยรถยนต์\n",
    "washer.html": "<html><p>Model <b>HX-4471</b> is NOT repaired</p></html>",
    "other.txt": "HX-9000 has 4471 parts\n",
    "Blood_Test-2024.bin": b"\0\1\2" * 50,
    "long.txt": LONG,
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    home = WholeHome(tmp_path_factory.mktemp("library"))
    home.write(FILES)
    home.refresh()
    return home


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("INSURANCE", ["Insurance/policy.txt", "Insurance/letter.txt"]),
        ("What are my deductibles?", ["Insurance/policy.txt"]),
        ("1,500", ["Insurance/policy.txt"]),
        ("Anna's news", ["Insurance/letter.txt"]),
        ("creme brulee lodz aero strasse final cooperation καφες елка", ["latin.txt"]),
        ("résumé 보험", ["mac.txt"]),
        ("保険", ["japanese.txt"]),
        ("猫\u3000web ガス", ["japanese.txt"]),
        ("保险", []),
        ("รถยนต์", ["thai.txt"]),
        ("hx-4471", ["washer.html"]),
        ("blood test 2024", ["Blood_Test-2024.bin"]),
        ("lightho", ["long.txt"]),
        ("harbour lighthouse", ["long.txt"]),
        ("harbour deductible", []),
        ("NOT repaired", ["washer.html"]),
        ('"model" (repaired* ^hx: \\', ["washer.html"]),
        ("'; DROP TABLE files; --", []),
        ("*", []),
        (b"\xff keeper", ["long.txt"]),
    ],
)
def test_search(library, text, found):
    assert library.search(text) == found


def test_an_excerpt_shows_the_place(library):
    [hit] = library.hits("keeper")
    assert hit.excerpt.endswith("The lighthouse keeper.")
    assert len(hit.excerpt) < 300
    assert 2990 < hit.line <= 3002


def test_the_scan_is_given_all_text_and_no_names(library):
    parts = [t for (t,) in library.query("SELECT text FROM stretches WHERE path LIKE '%/long.txt'")]
    assert parts[0].startswith("Harbour dues.") and parts[-1].strip().endswith("keeper.")
    assert len(LONG) < sum(map(len, parts)) < len(LONG) * 1.2  # they overlap
    assert library.query("SELECT 1 FROM unindexed") == []


def test_the_document_around_a_passage_is_given_only_while_it_holds_it(library):
    path = library.path / "long.txt"
    assert library.document(path, "The lighthouse keeper.").strip() == LONG.strip()
    assert library.document(path, "Words that it never held.") == ""
    assert library.document("/etc/passwd", "root") == ""
