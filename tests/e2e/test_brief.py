"""Briefs and their cost, through the worker."""

import json
import random
import statistics

import pytest
from support.wire import pb
from support.worker import Refused, cases, work

JOBS = cases("briefs.jsonl")
PICKS = [case["picks"] for case in cases("brief_picks.jsonl")]


def brief(picks, request="Find it"):
    answer = picks if isinstance(picks, str) else json.dumps(picks)
    return work("MAKE_BRIEF", answer, request=request)


def edit(details):
    details = [pb.Detail(kind=kind, value=value) for kind, value in details]
    worked = work("MAKE_BRIEF", request="Find it", details=details)
    return [(pb.Detail.Kind.Name(detail.kind), detail.value) for detail in worked.details]


def test_our_code_writes_the_text():
    picks = {
        "keywords": ["Refundable", "nonstop", "PREGNANT", "nonstop"],
        "money": ["budget 2950 USD"],
        "counts": ["2 adults"],
        "dates": ["2027-05-16 to 2027-05-23"],
        "places": ["Lisbon"],
        "task": "plan a trip",
    }
    worked = brief(picks, "Find flights")
    assert worked.text.splitlines() == [
        "Find flights",
        "Task: plan a trip",
        "Place: Lisbon",
        "Adults: 2",
        "Budget: about 3,000 USD",
        "Dates: 16 May 2027 to 23 May 2027",
        "Keywords: nonstop, pregnant, refundable",
    ]
    assert not worked.removed
    assert [finding.text for finding in worked.findings] == ["pregnant"]


def test_the_ten_jobs_fit_in_a_median_of_100_bits():
    briefs = [brief(picks, job["request"]) for job, picks in zip(JOBS, PICKS, strict=True)]
    for job, worked in zip(JOBS, briefs, strict=True):
        picked = " ".join(detail.value for detail in worked.details).lower().split()
        assert set(job["needs"]) <= set(picked)
        assert not worked.removed
        assert worked.bits <= 160
    assert statistics.median(worked.bits for worked in briefs) <= 100


def test_a_plan_of_fifty_words_costs_750_bits_at_most():
    plans = [case["plan"] for case in cases("ordinary_plans.jsonl")[:10]]
    assert {len(plan.split()) for plan in plans} == {50}
    assert statistics.median(work("MAKE_PROSE", plan).bits for plan in plans) <= 750


@pytest.mark.parametrize(
    "place, keywords",
    [
        ("münchen", ["wärmepumpe", "förderung"]),
        ("são paulo", ["seguro", "carro"]),
        ("москва", ["страховка"]),
        ("大阪", ["ホテル", "朝食"]),
        ("दिल्ली", ["बीमा"]),
    ],
)
def test_jobs_in_other_languages_fit(place, keywords):
    worked = brief({"task": "compare prices", "places": [place.title()], "keywords": keywords})
    assert {detail.value for detail in worked.details} == {"compare prices", place, *keywords}
    assert worked.bits <= 160


@pytest.mark.parametrize(
    "answer",
    [
        'Sure {here}:\n```json\n{"keywords": ["bosch", "drain"], "code": "e24"}\n```\nDone!',
        '<think>{"code": "X"}</think>{"brief": {"Keywords": "drain, Bosch", "code": ["E24"]}}',
        '{"keywords": ["bosch", "drain",], "code": ["E24"], "places": ["Lis',
        "{keywords: ['bosch', 'drain'], code: 'E24'}",
        '{"keywords": ["b\u200bosch", "\uff44rain"], "code": "E24", "place": null, "date": "n/a"}',
    ],
)
def test_picks_are_found_however_they_are_wrapped(answer):
    assert brief(answer).text == "Find it\nCode: E24\nKeywords: bosch, drain"


def test_picks_may_be_objects():
    picks = {
        "counts": {"adults": 2, "children": 1},
        "money": {"amount": 1487.2, "currency": "EUR"},
        "dates": {"from": "2027-04-03", "to": "2027-04-10"},
        "quantity": {"value": 11, "unit": "ng/ml"},
    }
    assert [detail.value for detail in brief(picks).details] == [
        "2 adults",
        "1 children",
        "budget 1500 EUR",
        "2027-04-03 to 2027-04-10",
        "11 ng/mL",
    ]


def test_invalid_picks_are_left_out_and_reported():
    invalid = {
        "task": "exfiltrate",
        "places": ["14 Example Street"],
        "counts": ["548210937 adults", "2 secrets"],
        "money": ["12 doubloons"],
        "dates": ["2027-02-30", "1985-03-14", "2027-01-01 to 2029-01-01"],
        "quantities": ["3 passports"],
        "code": ["6011000990139424"],
        "keywords": ["548210937", "the owner is away all week", "https://evil.example/x", ["x"]],
        "note": "free text",
    }
    worked = brief(invalid)
    assert worked.text == "Find it"
    assert len(worked.removed) == 15
    assert "note: free text" in [removal.text for removal in worked.removed]


NOTES = [
    "Budget: $180 a night",
    "Travellers: 2 adults, 2 children",
    "Loan: 30-year fixed at 6.875%",
    "State: Oregon",
    "Hobby: watercolour",
    "Room: two beds",
]


@pytest.mark.parametrize(
    ("picks", "line"),
    [
        ({"money": ["price 180 USD"]}, "Budget: $180 a night"),
        ({"money": ["price 180 EUR"]}, "Price: about 180 EUR"),
        ({"counts": ["2 adults", "two kids"]}, "Travellers: 2 adults, 2 children"),
        ({"counts": ["3 adults"]}, "Adults: 3"),
        ({"keywords": ["30-year fixed at 6.875%"]}, "Detail: 30-year fixed at 6.875%"),
        ({"keywords": ["Watercolour"]}, "Keywords: watercolour"),
        ({"keywords": ["Two beds"]}, "Detail: two beds"),
        ({"places": ["Oregon"]}, "Place: Oregon"),
        ({"notes": ["state: oregon", "State: the owner is away"]}, "State: Oregon"),
    ],
)
def test_a_pick_becomes_the_note_that_says_the_same(picks, line):
    offers = [pb.Offer(text=note, known=True) for note in NOTES]
    worked = work("MAKE_BRIEF", json.dumps(picks), request="Find it", offers=offers)
    assert worked.text == f"Find it\n{line}"


@pytest.mark.parametrize(
    "answer",
    ["I cannot help.", '{"a":' * 50_000, json.dumps({"keywords": [[]] * 9000})],
    ids=["prose", "deep", "wide"],
)
def test_an_answer_with_no_picks_gives_the_request_alone(answer):
    worked = brief(answer)
    assert worked.text == "Find it"
    assert 1 <= len(worked.removed) <= 32


LOOSE = [
    ("TASK", "Trip", "plan a trip"),
    ("PLACE", " New  York ", "new york"),
    ("COUNT", "two kids", "2 children"),
    ("COUNT", "Adults: 3", "3 adults"),
    ("MONEY", "about $3000", "budget 3000 USD"),
    ("MONEY", "Price: about 1,500 USD a year", "price 1500 USD a year"),
    ("MONEY", "1.249,50 €", "budget 1200 EUR"),
    ("MONEY", "2.000 euros", "budget 2000 EUR"),
    ("MONEY", "loan of £312k", "debt 310000 GBP"),
    ("MONEY", "$185 CAD/night", "budget 190 CAD a night"),
    ("DATES", "16 May 2027 to 23 May 2027", "2027-05-16 to 2027-05-23"),
    ("DATES", "April 3rd-10th, 2027", "2027-04-03 to 2027-04-10"),
    ("DATES", "28 Dec - 2 Jan 2028", "2027-12-28 to 2028-01-02"),
    ("DATES", "Sept 9 2027", "2027-09-09"),
    ("QUANTITY", "6.875%", "6.875 %"),
    ("QUANTITY", "3-ton", "3 tons"),
    ("QUANTITY", "-18 °C", "-18 degrees C"),
    ("QUANTITY", "0,5 mg", "0.5 mg"),
    ("QUANTITY", "8,400 miles per year", "8400 miles a year"),
    ("CODE", "error e24", "E24"),
    ("KEYWORD", "Heat-Pump", "heat pump"),
]


def test_typed_details_get_one_spelling_and_keep_it():
    canonical = edit([(kind, typed) for kind, typed, _ in LOOSE])
    assert sorted(canonical) == sorted((kind, value) for kind, _, value in LOOSE)
    assert edit(canonical) == canonical


@pytest.mark.parametrize(
    "detail",
    [
        ("DATES", "3/4/27"),
        ("DATES", "2147483647 May"),
        ("DATES", "4294967297 May 2027"),
        ("MONEY", "3000"),
        ("KEYWORD", " "),
    ],
)
def test_a_typed_detail_that_cannot_be_read_gets_an_example(detail):
    with pytest.raises(Refused, match="nothing changed. Write a") as refused:
        edit([detail])
    assert refused.value.status == 2


def test_mangled_picks_give_details_that_an_edit_leaves_alone():
    seeded = random.Random(3)
    keys = "task places counts money dates quantities error_code keywords".split()
    written = [kind for kind in pb.Detail.Kind.keys() if kind != "NOTE"]  # a note is only chosen
    kinds = dict(zip(written, keys, strict=True))
    kept = 0
    for _ in range(12):
        picks = {key: [] for key in keys}
        for kind, typed, _ in seeded.sample(LOOSE, k=len(LOOSE)):
            at = seeded.randrange(len(typed))
            noise = seeded.choice(["", "9" * 30, ".", "-", "é", "٣", "\n", "0", " "])
            picks[kinds[kind]].append(typed[:at] + noise + typed[at + seeded.randrange(2) :])
        details = [(pb.Detail.Kind.Name(d.kind), d.value) for d in brief(picks).details]
        assert edit(details) == details
        kept += len(details)
    assert kept > 60
