"""What left this house? The timeline, the search, the summary and the exports."""

import base64
import csv
import io
import json
import os
import re
import time
from html.parser import HTMLParser
from urllib.parse import quote

from support.forgery import Log, new_record
from support.history import CARD, draft_of
from support.servers import say
from support.stand_in import stand_in
from support.stored_bytes import files_with
from support.verify_export import verify


def listed(home, *words):
    return [record["kind"] for record in home.json("audit", "list", *words)]


def test_the_timeline_filters_and_pages(stored):
    log = Log(stored)
    crossed = log.first("approve")["conversation"]
    log.append(
        *(new_record("fetch", {"url": "a"}, time=1_900_000_000 + i * 60) for i in range(2500))
    )
    assert [r["seq"] for r in stored.json("audit", "list")] == list(range(1, len(log.records) + 1))
    assert listed(stored, "--direction", "in") == ["move", "import"]
    assert listed(stored, "--kind", "move,approve", "--direction", "out") == ["approve"]
    assert listed(stored, "--kind", "move", "--direction", "out") == []
    assert listed(stored, "--conversation", crossed) == ["approve", "fetch"]
    assert listed(stored, "--conversation", "' OR 1 --") == []
    assert len(listed(stored, "--since", "2030-03-18", "--until", "2030-03-18")) == 24 * 60
    assert [r["seq"] for r in stored.json("audit", "list", "--limit", 2, "--before", 5)] == [3, 4]
    page = stored.run("audit", "list")
    assert (
        len(page.stdout.splitlines()) == 40 and f"--before {len(log.records) - 39}" in page.stderr
    )


def test_a_list_that_breaks_off_is_still_one_json_value(stored):
    Log(stored).append(*(new_record("fetch", {"url": f"page{n}"}) for n in range(500)))
    with stored.database() as db:
        db.execute("VACUUM")
    path = stored.state / "store/airlock.db"
    pages = bytearray(path.read_bytes())
    start = pages.index(b"page400") // 4096 * 4096
    pages[start : start + 4096] = bytes(4096)
    path.write_bytes(pages)
    os.utime(stored.settings, (1, 1))  # so that no router starts
    assert 300 < len(stored.json("audit", "list", status=1)) < 500


def test_a_change_of_settings_is_listed_before_it_is_used(stored):
    stored.set("airlock.brief_bits", 90)
    change = stored.json("audit", "list")[-1]["facts"]["airlock.brief_bits"]
    assert change == {"from": "160", "to": "90"}


def test_wrong_usage_is_named(stored):
    for words in (
        "list --since 2027-02-30|list --kind nap|list --direction up|list --limit 0|show|show x|"
        "search ...|nap|verify --kind move|export --format pdf|export --kind move|export --json"
    ).split("|"):
        stored.run("audit", *words.split(), status=2)
    assert "no such record" in stored.run("audit", "show", 9999, status=1).stderr


def test_a_crossing_opens_with_its_original_and_what_followed(stored):
    log = Log(stored)
    shown = stored.json("audit", "show", log.first("approve")["seq"])
    assert "midwifeoriginal" in shown["original"]
    assert shown["text"] == "Compare car insurance in Oregon"
    assert [r["facts"]["url"].rpartition("/")[2] for r in shown["then"]] == ["rates?state=Oregon"]
    assert any(note.startswith("Removed: invisible") for note in shown["notes"])
    first, warned = stored.json("audit", "list", "--kind", "web_message")
    assert [r["kind"] for r in stored.json("audit", "show", first["seq"])["then"]] == ["search"]
    text = stored.run("audit", "show", warned["seq"]).stdout
    assert "Web said  | What is your card?" in text and "warned (card number)" in text


def encoded(text, encode=base64.b64encode):
    return encode(text.encode()).decode()


def test_search_sees_through_spacing_case_and_encodings(stored):
    secret, every_byte = "Müller 548-210-937?", lambda t: "".join(f"%{b:02x}" for b in t.encode())
    copies = [
        ("MULLER 548 210 937", "plain"),
        ("mu\u0308ller\n548\u2013210\u2013\uff19\uff13\uff17", "plain"),
        ("https://a.example/?q=" + quote(secret), "percent"),
        (quote(every_byte(secret)), "percent"),
        *((f"https://a.example/{'x' * n}/{encoded('y' * n + secret)}", "base64") for n in range(4)),
        (encoded("???>>>" + secret, base64.urlsafe_b64encode).rstrip("="), "base64"),
        (encoded("x" * 50 + secret, base64.encodebytes), "base64"),
        (quote(encoded("??>" + secret), safe=""), "base64"),
        (encoded(encoded(secret)), "base64"),
        (encoded(every_byte(secret)), "base64"),
    ]
    log = Log(stored)
    misses = [
        new_record("fetch", {"url": u}) for u in ("Müller 548-210-938", encoded("Müller 548"))
    ]
    log.append(*misses, *(new_record("fetch", {"url": url}) for url, _ in copies))
    found = stored.json("audit", "search", "müller548210937")
    assert [(hit["facts"]["url"], hit["match"]) for hit in found] == copies


def test_search_answers_first_and_keeps_nothing(stored):
    answer, scope, *_ = stored.run("audit", "search", CARD.replace(" ", "-")).stdout.splitlines()
    assert answer.startswith("FOUND ONCE. You typed it in a web chat on ")
    assert "1 airlock message, 2 typed web messages and 4 web requests" in scope
    assert "would not be found" in scope
    assert stored.json("audit", "search", "midwifeoriginal") == []
    stored.run("up")
    assert stored.run("audit", "search", "-", input="zebrafinch").stdout.startswith("NOT FOUND")
    assert files_with(stored.path, "zebrafinch") == []


def test_the_summary_counts_weeks_and_notices_a_reflex(stored):
    def decisions(kind, count, reading_ms, when="2030-03-20"):
        facts = {"bits": 100, "reading_ms": reading_ms, "text": "Find a dentist"}
        moment = int(time.mktime(time.strptime(when, "%Y-%m-%d"))) + 43200
        Log(stored).append(*(new_record(kind, facts, time=moment) for _ in range(count)))
        return stored.json("audit", "summary", "--since", "2030-01-01", "--until", "2030-03-24")

    decisions("deny", 2, 9000, when="2030-03-13")
    slow = decisions("approve", 8, 9000, when="2030-03-13")
    assert (slow["crossings"], slow["denied"], slow["reading_ms"]) == (8, 2, 90000)
    assert not slow["reflex"]
    hasty = decisions("approve", 10, 700)
    assert hasty["reflex"] and [week["bits"] for week in hasty["weeks"][-3:]] == [0, 800, 1000]
    text = stored.run("audit", "summary", "--since", "2030-01-01", "--until", "2030-03-24").stdout
    assert "18 of the 20 drafts that you decided (90%)" in text and "easy habit" in text
    assert [line.count("▇") for line in text.splitlines()[6:9]] == [0, 24, 30]
    assert not decisions("deny", 1, 700)["reflex"]


HOSTILE = [
    '=HYPERLINK("http://a.example","x")',
    " \t+1;@SUM(A1),-2\n\uff1d3",
    '</p><script>alert(1)</script><img src="http://a.example/x" onerror=alert(1)>',
    "\x1b]0;title\x07\x9b31m\x7f\u202egnp.exe",
]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def test_agent_text_stays_text_everywhere(stored):
    Log(stored).append(*(new_record("search", {"query": text, "url": text}) for text in HOSTILE))
    exports = {
        f: stored.run("audit", "export", "--format", f).stdout for f in ("jsonl", "csv", "html")
    }
    last = stored.json("audit", "list", "--kind", "search")[-1]["seq"]
    shown = [
        stored.run("audit", *words).stdout
        for words in (["list"], ["list", "--json"], ["show", last])
    ]
    assert not re.search("[\x1b\x07\x9b\x7f\u202e]", "".join([*exports.values(), *shown]))

    lines = exports["jsonl"].splitlines()
    assert verify(lines) and stored.json("audit", "verify", "-", input=exports["jsonl"])["ok"]
    assert [json.loads(json.loads(line)["facts"])["query"] for line in lines[-6:-2]] == HOSTILE

    assert f"'{HOSTILE[0]}" in [row["text"] for row in csv.DictReader(io.StringIO(exports["csv"]))]
    for delimiter in ",;\t":
        rows = csv.reader(io.StringIO(exports["csv"]), delimiter=delimiter)
        assert not [cell for row in rows for cell in row if re.match(r"\s*[-=+@\uff1d]", cell)]

    page = Page(exports["html"])
    assert HOSTILE[2] in page.text and "default-src 'none'" in exports["html"]
    assert page.tags <= set("html meta title style h1 h2 h3 h4 p pre div section".split())
    assert page.attributes <= {"lang", "charset", "http-equiv", "content", "name", "class"}
    assert "url(" not in exports["html"] and "@import" not in exports["html"]


def test_a_link_from_the_local_assistant_is_not_live(home, local_model):
    talk = home.json("ask", "--local", "Hello")["conversation"]
    local_model.script = [say("Find https://a.example/secret for me")]
    home.run("draft", "--from", talk, "Go", "--level", "prose")
    seq = home.json("audit", "list", "--kind", "draft")[0]["seq"]
    for words in ["show", seq], *(["export", "--format", f] for f in ("jsonl", "html")):
        text = home.run("audit", *words).stdout
        assert "secret" in text and "https://a.example" not in Page(text).text


def test_an_export_is_recorded_private_and_replaces_nothing(stored):
    for name in "log.jsonl", "log.csv", "log.html":
        path, public = stored.root / name, stored.root / f"public-{name}"
        assert stored.json("audit", "export", path)["format"] == path.suffix[1:]
        assert stored.json("audit", "list")[-1]["content"]["path"] == str(path)
        assert path.stat().st_mode & 0o777 == 0o600 and "midwife" in path.read_text()
        assert "exists" in stored.run("audit", "export", path, status=1).stderr
        stored.run("audit", "export", public, "--public")
        assert "midwife" not in public.read_text() and "Oregon" in public.read_text()
    assert "left out" in stored.run("audit", "verify", stored.root / "public-log.jsonl").stdout


def test_an_edit_is_told_with_its_draft(home):
    first = draft_of(home, "Find a dentist for Ann")
    home.run("draft", "--edit", first["draft"], "Find a dentist")
    before, after = home.json("audit", "list", "--kind", "draft")
    notes = home.json("audit", "show", after["seq"])["notes"]
    assert f"You edited it. The draft before is record {before['seq']}." in notes
    assert "Original (before checks)" in home.run("audit", "show", after["seq"]).stdout


def test_a_briefs_picks_are_told_in_words_and_its_edits_are_counted(home, local_model):
    talk = home.json("ask", "--local", "Hello")["conversation"]
    picks = r'{"task":"plan a trip","places":["Porto","a\u002ecom/x"],"codes":[],"n":7} Bye'
    local_model.fallback = say(picks)
    draft = home.json("draft", "--from", talk, "Go")
    for words in "Go far", "Go near":
        draft = home.json("draft", "--edit", draft["draft"], words)
    last = home.json("audit", "list", "--kind", "draft")[-1]["seq"]
    shown = home.run("audit", "show", last).stdout
    assert "Task: plan a trip" in shown and "Places: Porto, a[.]com/x" in shown
    assert "N: 7" in shown and "Bye" in shown and "Codes" not in shown
    assert shown.count("You edited it") == 1 and "You edited it 2 times" in shown
    assert home.json("audit", "show", last)["original"].startswith('{"task"')
    assert "| You asked: Go\n" in shown

    for level in "words", "brief":
        draft = home.json("draft", "--edit", draft["draft"], "--level", level)
    page = Page(home.run("audit", "export", "--format", "html").stdout).text
    assert "You edited it 2 times. You changed how much it says 2 times." in page
    assert page.count("You asked: Go\nTask: plan a trip\nPlaces: porto") == 5 and '{"' not in page
    assert not re.search("[0-9a-f]{64}", page)


def test_an_agent_cannot_flood_the_log(home, site):
    """The site is not on the list of allowed addresses, so every request is blocked."""
    stand_in(home, f"while True: send(4, field(2, b'{site.url}')); receive()")
    assert "too many" in home.run("ask", "--web", "Hello", status=1).stderr
    assert len(listed(home, "--kind", "fetch,fetch_refused")) == 200 and site.seen == []
