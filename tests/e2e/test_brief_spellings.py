"""Details as people write them in four languages: each is read rightly, or is refused."""

import json

import pytest
from support.wire import pb
from support.worker import Refused, work

READ = {
    "COUNT": {
        "zwei Erwachsene": "2 adults",
        "7 Nächte": "7 nights",
        "ein Doppelzimmer": "1 rooms",
        "trois enfants": "3 children",
        "2 salles de bain": "2 bathrooms",
        "dos niños": "2 children",
        "Personen: 4": "4 people",
        "2 small dogs": "2 pets",
        "2 kids aged 5 and 8": "2 children",
        "hotel room, 3 nights": "3 nights",
    },
    "MONEY": {
        "3.000 €": "budget 3000 EUR",
        "€240.000": "budget 240000 EUR",
        "1.759 €": "budget 1800 EUR",
        "$1,487": "budget 1500 USD",
        "about 3,000 EUR": "budget 3000 EUR",
        "Kaltmiete 1.250,50 € im Monat": "price 1300 EUR a month",
        "Jahreseinkommen 52 Tsd. Euro": "income 52000 EUR a year",
        "Kredit 1,2 Mio. €": "debt 1200000 EUR",
        "120 €/Nacht": "budget 120 EUR a night",
        "CHF 2’400.– pro Jahr": "budget 2400 CHF a year",
        "loyer 1\u202f200 € par mois": "price 1200 EUR a month",
        "45 k€ par an": "budget 45000 EUR a year",
        "80 $ CA": "budget 80 CAD",
        "dos mil euros al mes": "budget 2000 EUR a month",
        "90 euros por noche": "budget 90 EUR a night",
        "500 Canadian dollars": "budget 500 CAD",
        "try 500 euros": "budget 500 EUR",
        "monthly rent $900": "price 900 USD a month",
        "$600 for 2 nights": "budget 600 USD",
        "$20 an hour": "budget 20 USD an hour",
    },
    "QUANTITY": {
        "15.000 km pro Jahr": "15000 km a year",
        "3.500 kWh": "3500 kWh",
        "3,875 %": "3.875 %",
        "85 qm": "85 square meters",
        "8 Jahre alt": "8 years old",
        "1.000 IE": "1000 IU",
        "–18 Grad Celsius": "-18 degrees C",
        "minus 5 °C": "-5 degrees C",
        "au moins 5 kg": "5 kg",
        "1\u202f250 mètres carrés": "1250 square meters",
        "trois semaines": "3 weeks",
        "2,5 litros": "2.5 L",
        "6 meses": "6 months",
        "20 lbs": "20 lb",
        "5 per cent": "5 %",
    },
    "DATES": {
        "16.05.2027": "2027-05-16",
        "3.4.27": "2027-04-03",
        "16.-23.05.2027": "2027-05-16 to 2027-05-23",
        "vom 28. Dez. bis zum 2. Januar 2028": "2027-12-28 to 2028-01-02",
        "du 1er au 15 août 2027": "2027-08-01 to 2027-08-15",
        "del 16 al 23 de mayo de 2027": "2027-05-16 to 2027-05-23",
        "entre el 3 y el 9 de enero de 2028": "2028-01-03 to 2028-01-09",
        "16/05/2027": "2027-05-16",
        "16-May-2027": "2027-05-16",
        "28 Dec 2027 to 2 Jan": "2027-12-28 to 2028-01-02",
        "check-in 2027-05-16, check-out 2027-05-23": "2027-05-16 to 2027-05-23",
    },
}
REFUSED = {
    "COUNT": [
        "twenty two adults",
        "2-3 adults",
        "2 adults and 3 children",
        "5 year old child",
        "4 star rooms",
        "2 dozen guests",
        "1.000 Gäste",
    ],
    "MONEY": [
        "1,759 €",
        "€1.759",
        "$3.459",
        "1,759 $",
        "1.250 Mio. €",
        "$100-200",
        "2 adults, $180",
        "two hundred dollars",
        "deux cents euros",
        "300 € pro Quartal",
        "$50 every 2 weeks",
        "1,79 €/l",
        "80 € pro Person pro Nacht",
        "$500 pesos",
        "$2 mil",
        "₹2 lakh",
        "12,34,5 €",
        "-$50",
    ],
    "QUANTITY": ["1.250 kg", "1,500 mg", "1 1/2 cups", "twenty two years", "5 mM", "two 500 mg"],
    "DATES": ["03/04/2027", "16 May 27", "May 3, 7 nights", "16 or 23 May", "3 mai l'an prochain"],
    "KEYWORD": ["2.5 mg"],
}


def spelled(kind, typed):
    worked = work("MAKE_BRIEF", request="Find it", details=[pb.Detail(kind=kind, value=typed)])
    return worked.details[0].value


@pytest.mark.parametrize("kind", READ)
def test_a_detail_with_one_reading_is_read(kind):
    assert {typed: spelled(kind, typed) for typed in READ[kind]} == READ[kind]


@pytest.mark.parametrize("kind, typed", [(k, typed) for k in REFUSED for typed in REFUSED[k]])
def test_a_detail_with_two_readings_is_refused(kind, typed):
    with pytest.raises(Refused):
        spelled(kind, typed)


@pytest.mark.parametrize(
    ("asked", "keywords"),
    [
        ("Find somewhere to swim", ["center", "centre ville"]),
        ("Trouve une piscine", ["centre", "centre ville"]),
    ],
)
def test_a_keyword_is_read_in_the_language_of_the_request(asked, keywords):
    worked = work("MAKE_BRIEF", '{"keywords": ["centre", "centre ville"]}', request=asked)
    assert [detail.value for detail in worked.details] == keywords


@pytest.mark.parametrize(
    ("picks", "value"),
    [
        ({"keywords": ["Harbour Bridge Insurance"]}, "harbour bridge insurance"),
        ({"keywords": ["The Labour Party"]}, "the labour party"),
        ({"keywords": ["Centre Parcs"]}, "centre parcs"),
        ({"places": ["darling harbour"]}, "darling harbour"),
        ({"places": ["Pearl Harbor"]}, "pearl harbor"),
        ({"keywords": ["theatre tickets"]}, "theatre tickets"),
        ({"keywords": ["defence jobs"]}, "defence jobs"),
        ({"keywords": ["Harbour view"]}, "harbor view"),
    ],
)
def test_names_and_the_persons_words_keep_their_spelling(picks, value):
    known = {"request": "Find the Theatre", "offers": [pb.Offer(text="Work: Defence Housing")]}
    assert work("MAKE_BRIEF", json.dumps(picks), **known).details[0].value == value


def test_a_detail_that_the_person_types_keeps_its_spelling():
    assert spelled("KEYWORD", "Labour") == "labour"


def test_a_keyword_is_left_out_if_its_number_needs_a_sign():
    picks = '{"keywords": ["-20 degrees", "1/2 inch", "10-20 kg", "eGFR >60", "covid-19"]}'
    assert [detail.value for detail in work("MAKE_BRIEF", picks).details] == ["covid 19"]


@pytest.mark.parametrize("pick", ["deductible 500 USD", "$500 deposit", "Selbstbeteiligung 300 €"])
def test_an_amount_for_another_purpose_does_not_become_a_budget(pick):
    worked = work("MAKE_BRIEF", json.dumps({"money": [pick]}), request="Find insurance")
    assert not worked.details and worked.removed


@pytest.mark.parametrize("name", ["Leukaemia Care", "Brain Tumour Charity"])
def test_a_topic_is_flagged_in_a_name_that_keeps_its_spelling(name):
    worked = work("MAKE_BRIEF", json.dumps({"keywords": [name]}))
    assert worked.details[0].value == name.lower()
    assert [finding.kind for finding in worked.findings] == [pb.Finding.SENSITIVE_TOPIC]


def test_such_a_name_is_not_taken_for_another_language():
    assert not work("MAKE_BRIEF", '{"places": ["Coffs Harbour"]}').gaps
