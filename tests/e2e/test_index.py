"""What a search of the index by words finds."""

import unicodedata

import pytest
from support.documents import zipped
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


SPELLINGS = {
    "Total $1,204.50.": ["1204.50", "1.204,50", "1204,5", "1204", "$1,204.50"],
    "Summe 2.315,70 €": ["2315.70", "2,315.70"],
    "Paid 3426.8": ["3,426.80", "3 426,80"],
    "On May 3 14 537,00 or 9,87,654": ["987654"],
    "Prix 14\u202f648,00": ["14648", "14.648,00"],
    "Call (617) 555-0142 24 hours": ["6175550142", "617.555.0142", "5550142", "+1 617 555 0142"],
    "Mobile 07700900123": ["07700 900123", "07700-900-123", "+44 7700 900123"],
    "Tel. +49 30 901820": ["+4930901820", "030 901820", "030901820"],
    "TO MY IBAN GB29 NWBK 6016 1331 9268 19 BIC": ["GB29NWBK60161331926819"],
    "NL91ABNA0417164300": ["NL91 ABNA 0417 1643 00", "nl91 abna 0417 1643 00"],
    "The Wi-Fi key, by email": ["wifi", "e-mail"],
    "Mr O’Brien, SW1A 1AA, AB-77": ["OBrien", "O'Brien", "sw1a1aa", "ab77"],
    "Herr Müller, Frau Schroeder": ["Mueller", "Muller", "Schröder"],
    unicodedata.normalize("NFD", "Jäger"): ["Jaeger"],
    "Ihre Hausratversicherung": ["Versicherung", "versicherungen", "Hausrat"],
    "Privathaftpflichtschutz, Kontogebühren, Zahnarzt": ["Haftpflicht", "Gebuehren", "arzt"],
}


def test_search_finds_other_spellings(tmp_path):
    home = WholeHome(tmp_path)
    names = {text: f"{chr(ord('a') + n)}.txt" for n, text in enumerate(SPELLINGS)}
    home.write({name: text for text, name in names.items()})
    home.write({"near.txt": "120450 or 12.04, a rent of 4.20", "far.txt": "Transparent"})
    home.refresh()
    wanted = {query: [names[text]] for text, queries in SPELLINGS.items() for query in queries}
    wanted |= {"rent": ["near.txt"], "420": []}
    assert {query: home.search(query) for query in wanted} == wanted
    (home.path / names["Ihre Hausratversicherung"]).unlink()
    home.refresh()
    assert b"ICHERUNG" not in home.index_bytes()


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


def test_a_secret_in_an_archive_stays_out_of_the_index(tmp_path):
    home = WholeHome(tmp_path)
    home.write({"old.zip": zipped({"Passwords.txt": "zebrafish", "Recipes.txt": "marzipan"})})
    home.refresh()
    assert home.search("marzipan") == ["old.zip"] and b"marzipan" in home.index_bytes()
    assert b"zebrafish" not in home.index_bytes()
