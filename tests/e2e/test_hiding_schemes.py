"""One round of tests/bench/bench_hiding.py."""

import pytest
from support.hiding import faults, measure
from support.hiding_schemes import FORM, SCHEMES


@pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)
def test_form_is_closed_and_the_rest_is_charged(scheme):
    results = {defence: measure(scheme, defence, 1) for defence in ("none", "prose", "brief")}
    assert not list(faults(scheme, results))
    if scheme.kind != FORM:
        assert results["prose"].survived > 0, "the measure must see a channel that is open"
