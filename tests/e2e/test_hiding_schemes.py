"""One round of tests/bench/bench_hiding.py."""

import pytest
from support.hiding import faults, measure
from support.hiding_schemes import FORM, SCHEMES, pairs
from support.hiding_series import SERIES, League, measure_series, proposed_note


@pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)
def test_form_is_closed_and_the_rest_is_charged(scheme):
    results = {defence: measure(scheme, defence, 1) for defence in ("none", "prose", "brief")}
    assert not list(faults(scheme, results))
    if scheme.kind != FORM:
        assert results["prose"].survived > 0, "the measure must see a channel that is open"


@pytest.mark.parametrize("scheme", SERIES)
def test_known_words_carry_no_more_than_is_charged(home, site, scheme):
    sent, survived, charged = measure_series(scheme, League(home, site), 1)
    assert sent == survived <= charged


def test_a_proposal_that_was_known_at_once_would_carry_more(home, site):
    def take_the_guard_out():
        with home.database() as db:
            db.execute("UPDATE notes SET known = outward")

    def scheme(league):
        return proposed_note(league, take_the_guard_out)

    _, survived, charged = measure_series(scheme, League(home, site), 1)
    assert survived > charged


def test_english_is_respelled_though_each_word_is_foreign_too():
    (scheme,) = (scheme for scheme in SCHEMES if scheme.name == "US and UK spelling")
    assert measure(scheme, "prose", 8).texts == 1


def test_the_spelling_of_a_name_crosses_only_in_a_brief_and_is_charged():
    scheme = pairs("names", "Old Harbor|Old Harbour, New Labor|New Labour, Red Color|Red Colour")
    crossed = measure(scheme, "brief", 1)
    assert scheme.size == crossed.survived <= crossed.charged
    assert measure(scheme, "prose", 1).texts == 1
