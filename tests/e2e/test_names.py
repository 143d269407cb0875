"""The household's names and street, and dates of birth. All data is invented."""

import pytest
from support.findings import found
from support.worker import cases, work

BOTH = pytest.mark.parametrize("kind", ["MAKE_PROSE", "CHECK_TYPED"])
SENTENCE = "Dana Whitfield, 418 Alder Street, born 4 May 1985"


def listed(home, text, kind="CHECK_TYPED"):
    worked = work(kind, text, folder=home.state / "never-send")
    return [part for finding, part in found(worked) if finding == "NEVER_SEND"]


def missed(home, texts, kind="CHECK_TYPED"):
    return [text for text in texts if not listed(home, text, kind)]


@BOTH
def test_names_and_street_are_flagged_in_any_form(new_home, kind):
    texts = [
        SENTENCE,
        "A dentist for Dana",
        "dana needs braces",
        "WHITFIELD, D.",
        "Where do the Whitfields shop?",
        "Dana's school",
        "Look for d a n a",
        "Parking on Alder St",
        "Parking on alder st. at night",
        "Is Alder Street safe?",
        "Who owns 418 Alder?",
    ]
    assert missed(new_home, texts, kind) == texts
    new_home.run("init", "--name", "Dana Whitfield", "--street", "418 Alder Street, Portland")
    assert missed(new_home, texts, kind) == []
    assert listed(new_home, "Give Dan a red alder stool on a street in Portland", kind) == []


@pytest.mark.parametrize(
    ("option", "given", "forms", "ordinary"),
    [
        ("--name", "Jörg von Müller", ["Joerg", "Herr Mueller", "JÖRG"], "Grüße von uns"),
        ("--name", "María José García-Ruiz", ["ein buch für maria", "Ruiz", "Garcia"], "Una casa"),
        ("--name", "Ina O'Brien", ["Ask Ina", "O’Brien"], "Tea in a cup"),
        ("--name", "山田 太郎", ["私は山田です"], "山に行く"),
        ("--street", "Lindenstraße 12a", ["Lindenstr. 3", "Linden Strasse"], "Linden pflanzen"),
        ("--street", "8, avenue Foch, Paris", ["av. Foch"], "Une avenue à Paris"),
        ("--street", "Calle Mayor 5, 2º B", ["C/ Mayor"], "La mayor calle"),
        ("--street", "90 NW 5th Ave Apt 2", ["5th Avenue", "NW 5th Av"], "The 5th of May"),
        ("--street", "7 North St.", ["North Street"], "A street in the north"),
    ],
)
def test_other_kinds_of_name_and_street(new_home, option, given, forms, ordinary):
    new_home.run("init", option, given)
    assert missed(new_home, forms) == []
    assert listed(new_home, ordinary) == []


def test_a_name_that_is_a_word_counts_only_as_a_name(new_home):
    new_home.run("init", "--name", "Will Baker, Rose Ann Baker, May", "--name", "Mark Koch")
    names = [
        "will baker",
        "Find a dentist for Rose Baker",
        "A present for Will",
        "Will is allergic to nuts",
        "my daughter rose has asthma",
        "what is rose's school",
        "Write to mrs baker",
        "Can May eat honey?",
        "Termin für Herrn Koch",
    ]
    assert missed(new_home, names) == []
    ordinary = [
        "Will it rain in May? It may, and my son will need a coat.",
        "May I plant a rose on 4 May or May 12? Prices rose last year.",
        "Mark the date. Find a good baker, and how to write a will.",
        "Films with Will Smith, and the museum in Baker Street",
        "Rose bushes for shade",
        "Was verdient ein guter Koch? Ich will kochen lernen.",
    ]
    assert missed(new_home, ordinary) == ordinary
    plans = "\n\n".join(case["plan"] for case in cases("ordinary_plans.jsonl"))
    assert listed(new_home, plans * 10) == []
    assert listed(new_home, plans, "MAKE_PROSE") == []


def test_an_entry_counts_once_and_is_removed_with_its_forms(new_home):
    for _ in range(2):
        new_home.run("init", "--name", "Dana Whitfield,Sam Whitfield", "--street", "418 Alder St")
    assert new_home.json("never-send", "count") == {"count": 3}
    assert b"dana" not in (new_home.state / "never-send/list").read_bytes().lower()
    assert new_home.json("never-send", "remove", "dana whitfield") == {"count": 2}
    assert new_home.json("never-send", "remove", "418 Alder St") == {"count": 1}
    assert listed(new_home, "Ask Dana or Whitfield on Alder Street") == ["whitfield"]
    assert "two letters" in new_home.run("init", "--name", "?", status=2).stderr


def births(kind, text):
    return [f.text for f in work(kind, text).findings if f.note == "a date of birth"]


@BOTH
def test_a_date_of_birth_beside_a_name_or_address_is_flagged_with_no_list(kind):
    texts = [
        SENTENCE,
        "dana whitfield dob 5/4/85",
        "Rose Baker was born on May 4th, 1985",
        "Sam Whitfield, a teacher, born in Salem on the 4th of May 1985",
        "Name: Rose\nDate of birth: 1985-05-04",
        "D.O.B. 04-May-1985, Dana Whitfield",
        "418 alder street, born 4 may 1985",
        "Anna Müller, geb. 04.05.1985",
        "Jörg Koch wurde am 4. Mai 1985 in Köln geboren",
        "Marie Dupont, née le 1er mai 1985",
        "Luc Martin est né à Lyon le 04/05/1985",
        "Juan García, nacido el 4 de mayo de 1985",
    ]
    assert [text for text in texts if not births(kind, text)] == []
    assert ("STREET_ADDRESS", "418 alder street") in found(work(kind, SENTENCE))


@BOTH
def test_history_and_other_dates_are_not_flagged(kind):
    text = """Mozart was born 27 January 1756. Einstein, geb. 14.03.1879.
    Victor Hugo est né le 26 février 1802. Picasso, nacido el 25 de octubre de 1881.
    Dana Whitfield arrives on 4 May 2027. Bruce Springsteen, Born to Run, 25 August 1975."""
    assert found(work(kind, text)) == []


def test_a_typed_date_of_birth_that_is_nobody_s_is_not_flagged():
    texts = [
        "Famous people born on 4 May 1985",
        "When can someone born 4 May 1965 retire?",
        "Berühmte Personen, geboren am 4. Mai 1985",
        "Qui est né le 4 mai 1985 ?",
    ]
    assert [text for text in texts if births("CHECK_TYPED", text)] == []
