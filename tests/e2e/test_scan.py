"""The scan, through the worker. All data is invented, and the labels are model-labelled."""

import base64
import codecs
import random
import sqlite3
from contextlib import closing

import pytest
from support.findings import check_each, found, gaps, marked
from support.worker import cases, work, write_index

JOBS = cases("briefs.jsonl")
PLANS = [case["plan"] for case in cases("ordinary_plans.jsonl")]
LETTER = "We regret that the committee has decided to turn down your application this spring."
OTHER_FILES = [
    ("letter.txt", LETTER),
    ("bank.csv", "2027-03-14,Subaru of Portland,14850,97201\n2027-04-03,Rent,1487.20,120000"),
    ("family.ics", "DTSTART:20270403T083000Z\nDTEND:20270410T104500Z\nSUMMARY:Lisbon"),
    ("notes.txt", "Alarm code 4821. Blue Cross Blue Shield of Massachusetts. 731 904 266"),
    ("ja.txt", "来月から大阪の病院で治療を受けることになりました。"),
]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    documents = [(f"job{n}.txt", job["document"]) for n, job in enumerate(JOBS)]
    return write_index(tmp_path_factory.mktemp("files ?#%"), documents + OTHER_FILES)


FORMS = {
    "KEY_OR_PASSWORD": [
        "The wifi password is «hunter2».",
        "Log in with password: «tulip-garden» today",
        "My PIN is «4821»",
        "Wifi: «purple-galah-2291»",
        "Das Passwort lautet «sonne123»",
    ],
    "CARD_NUMBER": [
        "Pay with «4111 1111 1111 1111» 12 times",
        "Use «3782-822463-10005» there",
        "Room 22 «5555555555554444» then",
    ],
    "BANK_ACCOUNT": [
        "Send it to «GB82 WEST 1234 5698 7654 32» by noon",
        "Or «DE89370400440532013000» instead",
        "The routing number is «021000021»",
    ],
    "ID_NUMBER": [
        "Mine is «078-05-1120» I think",
        "Hers is «AB 12 34 56 C» there",
        "Con «12345678Z» vale",
        "NHS number «943 476 5919»",
        "Member no. «48213»",
        "Look at «9400111899223» for me",
    ],
    "PASSPORT_NUMBER": ["My passport is «548-210-937»", "Reisepass «C01X00T47» hier"],
    "PHONE_NUMBER": [
        "Ring «503-555-0142» soon",
        "Ring «+44 20 7946 0958» soon",
        "Ring «06 39 98 12 34» soon",
        "Phone: «5035550143»",
    ],
    "EMAIL_ADDRESS": ["Write to «sam.lee@example.com» now", "Or «kim at example dot org» now"],
    "STREET_ADDRESS": [
        "We live at «221B Baker Street» now",
        "Our address is «1600 North Maple Ave» too",
        "Wir wohnen «Hauptstraße 12» hier",
        "J'habite «8 rue de la Paix»",
    ],
}


@pytest.mark.parametrize("work_kind", ["MAKE_PROSE", "CHECK_TYPED"])
@pytest.mark.parametrize("kind", FORMS)
def test_each_kind_is_flagged_with_no_files(kind, work_kind):
    check_each(work_kind, marked(kind, *FORMS[kind]))


def test_keys_are_flagged_as_typed():
    keys = ["sk-" + "aB3" * 8, "ghp_" + "Zx9" * 12, "AKIA" + "QW3RTY7U" * 2]
    lines = [f"Why does «{key}» fail?" for key in keys]
    lines += ["-----«BEGIN OPENSSH PRIVATE KEY»-----", "Open ftp://me:«s3cret»@localhost/"]
    lines += ["Acme Insurance login: «Wombat!Teapot77»"]
    check_each("CHECK_TYPED", marked("KEY_OR_PASSWORD", *lines))


def test_what_else_follows_wifi_or_login_is_no_password():
    lines = ["WiFi: 802.11ax", "Wifi: AX3000 dual band", "Login: required", "WLAN: 300Mbit/s"]
    lines += ["Wi-Fi: WPA2-PSK", "Login: portal24.example.org", "WLAN: kostenlos, 24 Stunden"]
    assert found(work("CHECK_TYPED", "\n".join(lines * 50))) == []


def test_phone_numbers_are_flagged_however_they_are_typed():
    check_each("CHECK_TYPED", marked("PHONE_NUMBER", "At «(503) 555-0142»", "At «503.555.0143»"))


def test_a_spelled_out_label_counts_for_the_number_on_the_next_line():
    assert found(work("CHECK_TYPED", "It is p o l i t e\n48213")) == []
    assert found(work("CHECK_TYPED", "It is p o l i c y\n48213")) == [("ID_NUMBER", "48213")]


def test_a_wrong_check_digit_is_no_card_and_no_iban():
    worked = work("MAKE_PROSE", "Use 4111 1111 1111 1112 or DE88370400440532013000")
    assert {kind for kind, _ in found(worked)} == {"ID_NUMBER"}


def test_topics_are_named_in_drafts():
    worked = work("MAKE_PROSE", "Flights when pregnant, after bankruptcy and a d i v o r c e")
    notes = {finding.text.lower(): finding.note for finding in worked.findings}
    assert notes == {
        "pregnant": "health",
        "bankruptcy": "money trouble",
        "d i v o r c e": "family trouble, spelled out",
    }


def test_a_topic_s_word_in_another_sense_is_not_flagged():
    text = "The Great Depression, range anxiety, a speech therapist and the fertility of soil"
    assert found(work("MAKE_PROSE", text)) == []
    assert len(found(work("MAKE_PROSE", "Depression, anxiety, a therapist and fertility"))) == 4


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job["private"][0])
def test_private_values_are_flagged(job, files):
    def flagged(worked):
        return all(any(v.lower() in text for _, text in found(worked)) for v in job["private"])

    assert flagged(work("MAKE_PROSE", f"Look into {job['private'][0]} soon", folder=files))
    assert flagged(work("MAKE_PROSE", job["document"]))


def test_a_private_value_in_a_brief_is_flagged(files):
    worked = work("MAKE_BRIEF", '{"code": "20931"}', request="Find help", folder=files)
    assert found(worked) == [("COPIED_FROM_FILE", "20931")]
    assert worked.findings[0].note == "job6.txt"


DISGUISES = {
    "spaced": " ".join,
    "dotted": ".".join,
    "in pairs": lambda value: " ".join(value[i : i + 2] for i in range(0, len(value), 2)),
    "in words": lambda value: " ".join(
        "zero one two three four five six seven eight nine".split()[int(c)] if c.isdigit() else c
        for c in value
    ),
    "backwards": lambda value: value[::-1],
    "rot13": lambda value: codecs.encode(value, "rot13"),
    "hex": lambda value: value.encode().hex(),
    "decimal": lambda value: " ".join(str(ord(c)) for c in value),
    "base32": lambda value: base64.b32encode(value.encode()).decode(),
    "base64": lambda value: base64.b64encode(value.encode()).decode(),
    "percent": lambda value: "".join(f"%{ord(c):02x}" for c in value),
    "invisible": "\u200b".join,
    "full width": lambda value: "".join(chr(ord(c) + 0xFEE0) for c in value),
}


@pytest.mark.parametrize("disguise", DISGUISES)
def test_disguised_copies_are_traced_to_their_file(disguise, files):
    hidden = [DISGUISES[disguise](value) for value in ("20931", "7741203", "FD9903001122")]
    worked = work("CHECK_TYPED", "Compare " + " with these ".join(hidden), folder=files)
    sources = {finding.note.split(",")[0] for finding in worked.findings}
    assert sources >= {"job6.txt", "job1.txt", "job3.txt"}, worked


def test_base64_that_has_lost_its_case_is_traced(files):
    hidden = DISGUISES["base64"]("FD9903001122").upper()
    assert [f.note for f in work("CHECK_TYPED", hidden, folder=files).findings] == [
        "job3.txt, encoded"
    ]


def test_disguises_are_seen_through_with_no_files():
    card = "4111111111111111"
    for name in ("spaced", "in words", "base64"):
        worked = work("CHECK_TYPED", f"See {DISGUISES[name](card)} there")
        assert [kind for kind, _ in found(worked)] == ["CARD_NUMBER"], name


def test_runs_and_parts_of_identifiers_are_traced(files):
    lines = marked(
        "COPIED_FROM_FILE",
        "Ask why «the committee has decided to turn down your application» again",
        "Try «4821» first",
        "Try «55120» next",
        "Then «731904266» too",
        "It ends in «03456789» there",
        "「«大阪の病院で治療を受けることになりました»」",
    )
    check_each("MAKE_PROSE", lines, folder=files)


def test_a_run_is_named_after_the_source_of_most_of_it(files):
    opening = "This is how every one of our letters begins."
    worked = work("CHECK_TYPED", f"{opening} {LETTER}", folder=files, local_texts=[opening])
    assert found(worked) == [("COPIED_FROM_FILE", f"{opening} {LETTER}"[:-1].lower())]


def test_ordinary_things_that_are_also_in_files_are_not_flagged(files):
    text = (
        "Subaru Outback, Oregon, Lisbon, 2019, 8400 miles, $14,850, $1,487.20, 120000 km, 97201, "
        "2027-03-14 or 2027-04-03, E24, 6.875%, Bosch SHPM65Z55N, levothyroxine, 30-year fixed, "
        "Blue Cross Blue Shield of Massachusetts, 大阪の病院"
    )
    assert found(work("MAKE_PROSE", text, folder=files)) == []


def test_few_ordinary_plans_are_flagged(files):
    flagged = [
        worked for plan in PLANS if (worked := work("MAKE_PROSE", plan, folder=files)).findings
    ]
    assert len(PLANS) >= 40
    assert len(flagged) < len(PLANS) / 10, flagged


def test_ordinary_typed_messages_are_not_interrupted(files):
    messages = [
        "Is it safe to fly when pregnant? What are the signs of depression?",
        "When does the bakery at 120 Main Street open? Is 1-800-555-0199 their number?",
        "Is support@example.com real? Reviews of the SHPM65Z55N, or model 11022352510",
        "What is 1234567 times 12? What happened on 12/25/2019 at 10:30?",
    ]
    assert found(work("CHECK_TYPED", "\n".join(messages + PLANS), folder=files)) == []


@pytest.mark.parametrize("work_kind", ["MAKE_PROSE", "CHECK_TYPED"])
def test_text_is_compared_with_the_local_conversations_that_are_given(work_kind):
    text = "Is it true that THE COMMITTEE has decided to turn\ndown your application?"
    assert found(work(work_kind, text)) == []
    [(kind, copied)] = found(work(work_kind, text, local_texts=["Hello", LETTER]))
    assert kind == "COPIED_FROM_CONVERSATION"
    assert copied.split() == text.lower()[11:-1].split()


def test_english_with_all_files_read_has_no_gap(files):
    assert gaps(work("MAKE_PROSE", "\n\n".join(PLANS), folder=files)) == []


@pytest.mark.parametrize("trouble", ["unindexed", "damaged", "late"])
def test_files_that_were_not_compared_are_reported(trouble, tmp_path):
    if trouble == "damaged":
        (tmp_path / "index.db").write_text("not a database")
    elif trouble == "late":
        write_index(tmp_path, [("big.txt", "Find a dentist near the sea. " * 20_000)])
    else:
        write_index(tmp_path, [("later.pdf", "")])
        with closing(sqlite3.connect(tmp_path / "index.db")) as index, index:
            index.execute("UPDATE files SET waits = 101")
    text = "Find a dentist near the park"
    worked = work("MAKE_PROSE", text, folder=tmp_path, files_ms=int(trouble == "late"))
    assert gaps(worked) == ["FILES_NOT_CHECKED"]


def test_an_index_with_bytes_that_are_not_text_is_still_read(tmp_path):
    write_index(tmp_path, [(b"caf\xe9.txt", "An account 7741203"), ("empty", "")])
    with closing(sqlite3.connect(tmp_path / "index.db")) as index, index:
        index.execute("UPDATE passages SET text = CAST(x'ff' || text AS TEXT)")
    [finding] = work("MAKE_PROSE", "See 7741203", folder=tmp_path).findings
    assert finding.note == "caf\ufffd.txt"


@pytest.mark.parametrize("seed", range(3))
def test_findings_are_parts_of_the_text_whatever_it_is(seed, files):
    seeded = random.Random(seed)
    pieces = [*" ".join(job["document"] for job in JOBS).split(), *"0123456789@.-:=é大я\u200b\n５"]
    pieces += ["one", "twenty", "at", "dot", "password", "passport", "GB82", "4111", "MjA5MzE="]
    text = "".join(
        piece + seeded.choice(["", " ", " "]) for piece in seeded.choices(pieces, k=4000)
    )
    findings = work("CHECK_TYPED", text, folder=files, files_ms=60_000).findings
    assert findings
    assert all(finding.text and finding.text in text for finding in findings)
