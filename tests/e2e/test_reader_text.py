"""The reader on text, CSV, JSON and HTML, and on what is none of these."""

import csv
import io
import json
import random

import pytest
from support.reader import problem_of, reading, text_of

NOTE = "Café “Zoë” costs €5 – año, größe.\n\n  Second line\n"
RUSSIAN = "Страховой полис на квартиру действует до конца следующего года, оплата в марте.\n"
JAPANESE = "保険の契約は来年の三月まで有効です。支払いは毎月の終わりにお願いします。\n"
CHINESE = "我们的房屋保险合同在明年三月到期，请在这个月的最后一天以前付款。\n"
POLISH = "Proszę zapłacić za ubezpieczenie mieszkania, które kończy się w przyszłym miesiącu.\n"
SHORT = ["año\n", "£5\n", "Bär\n", "800 €\n", "It’s due.\n", "01/02/2026,Pizza,£12.50\n" * 20]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((NOTE, e) for e in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
        (NOTE, "cp1252"),
        *((short, e) for short in SHORT for e in ["cp1252", "utf-8"]),
        *((RUSSIAN, e) for e in ["cp1251", "koi8-r", "utf-16"]),
        *((JAPANESE, e) for e in ["shift_jis", "euc-jp", "utf-16"]),
        (CHINESE, "gbk"),
        (POLISH, "iso-8859-2"),
    ],
    ids=lambda value: value[:9],
)
def test_text_reads_the_same_in_any_encoding(text, encoding):
    read, _, note = text_of(text.replace("\n", "\r\n").encode(encoding)).partition("\n[Read as ")
    assert read == text and bool(note) != encoding.startswith("utf")


@pytest.mark.parametrize("text", [RUSSIAN, JAPANESE], ids=["russian", "japanese"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_unmarked_utf16_in_another_script_is_refused_with_the_cure(text, encoding):
    assert "save it as UTF-8" in reading((text * 10).encode(encoding)).detail


@pytest.mark.parametrize(
    ("saved", "decoded"),
    [
        (b"", ""),
        (b"<html>a \r\n\x1b\r\n\r\n", "<html>a \r\n\x1b\r\n\r\n"),
        (b"+/v8 a+b", "+/v8 a+b"),
        (b"ab\0c", "ab\ufffdc"),
        ("größe ".encode() + b"\xff", "größe \ufffd"),
        ("a\r\né".encode("utf-16"), "a\r\né"),
    ],
)
def test_text_option_only_decodes(saved, decoded):
    assert text_of(saved, "--text") == decoded


ROWS = [
    ["Item", "Cost", "Day"],
    ['Tea, "green"; loose', "1,234", "01/02/2027"],
    ["a\nb|c", "", "7"],
]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_csv_has_one_form_and_guesses_no_value(separator, quoting):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator, quoting=quoting).writerows([["Title"], [], *ROWS])
    assert text_of(saved.getvalue(), name="a.CSV") == (
        'Title\nItem | Cost | Day\nTea, "green"; loose | 1,234 | 01/02/2027\na b\\|c | | 7\n'
    )


@pytest.mark.parametrize(
    ("saved", "read"),
    [
        ("sep=;\r\na,b;c,d,e\r\n", "a,b | c,d,e\n"),
        ("Tea;1,50\nJam;2,10\n", "Tea | 1,50\nJam | 2,10\n"),
        ("Stafftype,Pay\nCook,5\n", "Stafftype | Pay\nCook | 5\n"),  # a video has "ftyp" there
        ("Cost\n1,50\n2,10\n", "Cost\n1,50\n2,10\n"),
        ('"Big" box,5" nail\n"open,2,', '"Big" box | 5" nail\n"open | 2\n'),
    ],
)
def test_untidy_csv(saved, read):
    assert text_of(saved, name="a.csv") == read


def test_rows_for_a_draft_will_stay_apart_when_lines_are_joined():
    assert text_of("a,,b\n,c\n", "--visible", name="a.csv") == "1. a | empty | b\n1. empty | c\n"


def test_json_has_one_layout_and_keeps_its_numbers():
    value = {"name": 'Zoë "Z"', "list": [1, {"a": None}]}
    wanted = json.dumps(value, indent=2, ensure_ascii=False) + "\n"
    assert text_of(json.dumps(value), name="a.json") == wanted
    assert text_of("[1.10,12345678901234567890]", name="a.json").split() == [
        "[",
        "1.10,",
        "12345678901234567890",
        "]",
    ]
    assert text_of('{"a": 1}\n{"a": 2}\n', name="a.json") == '{"a": 1}\n{"a": 2}\n'


def test_html_keeps_its_structure():
    page = """<!DOCTYPE html><title>Cover</title><script>no()</script><h2>Caf&eacute;</h2>
        <p>Up &nbsp; to<b> 10<sup>9</sup></b> on the 4<sup>th</sup><br>next
        <ol start=3><li>a<li><p>b</ol>
        <table><tr><th colspan=2>Item<th>Cost<tr><td>Tea<td><td>5</table><pre>a\n  b</pre>"""
    assert text_of(page, name="named-wrongly.pdf") == (
        "Title: Cover\n\n## Café\n\nUp to 10^9 on the 4th\nnext\n\n3. a\n4. b\n\n"
        "Item | | Cost\nTea | | 5\n\na\n  b\n"
    )


def test_a_web_page_gives_its_main_text_and_absolute_links():
    words = "Clean the filter. " * 15
    page = f"""<html><title>Fix</title><nav><a href="/help">Help</a></nav><p>Cookies!</p>
        <main>{words}<a href="../a b.pdf#p2">The <b>manual</b></a> <a href="#top">up</a>
        <a href="javascript:x()">run</a> <a href="//other.example/?q=1&amp;r=%20">more</a></main>"""
    assert text_of(page, "--url", "https://site.example/x/y/z") == (
        f"Title: Fix\n\n{words}[The manual](https://site.example/x/a%20b.pdf) up run "
        "[more](https://other.example/?q=1&r=%20)\n\n"
        "Links in the site's menus:\n[Help](https://site.example/help)\n"
    )


@pytest.mark.parametrize(
    ("head", "header", "encoding"),
    [
        ("", "text/html; charset=ISO-8859-7", "iso-8859-7"),
        ('<meta charset="iso-8859-7">', "text/html", "iso-8859-7"),
        ("<meta charset=koi8-r>", 'text/html;charset="iso-8859-7"', "iso-8859-7"),
        ("", "text/html; charset=iso-8859-1", "utf-8"),
        ("", "text/html; charset=iso-8859-1", "utf-16"),
    ],
)
def test_a_page_is_decoded_by_bom_header_or_meta(head, header, encoding):
    assert text_of(f"{head}<p>ναι".encode(encoding), "--type", header) == "ναι\n"


def test_xml_is_decoded_as_it_declares():
    xml = '<?xml version="1.0" encoding="ISO-8859-15"?>\n<rent>800 €</rent>\n'
    assert text_of(xml.encode("iso-8859-15"), name="a.xml") == xml


def test_tricks_of_layout_take_nothing_from_a_plain_reading():
    assert text_of("<html><div style='font-size:0;opacity:0'><p style='font-size:9pt'>a") == "a\n"
    assert text_of("<html><div hidden>Streamed", "--url", "http://a.example") == "Streamed\n"
    assert "scripts" in text_of("<html><title>App</title>", "--url", "http://a.example")


def test_visible_html_has_no_invisible_layer():
    page = """<html><title>SECRET</title><meta name=author content=SECRET>
        <style>/* } */ div .a, #b { DISPLAY : none } .w { color: #FFF } .menu p { opacity: 0 }
        @media print { .seen { display: none } }</style><!-- SECRET --><p class=seen>Seen</p>
        <p hidden>SECRET<p class="x a">SECRET<p id=b>SECRET<p class=w>SECRET
        <p style="font-size:0">SECRET<p style="position:absolute;left:-9999px">SECRET
        <p style="visibility: hidden !important">SECRET<p><font color=white>SECRET</font>
        <img alt=SECRET><template>SECRET</template><noscript>SECRET</noscript>
        <input type=hidden value=SECRET><a href="http://SECRET" title=SECRET>link</a>"""
    assert text_of(page, "--visible") == "Seen\n\nlink\n"
    on_black = "<body bgcolor=black><p style='color:white'>Seen"
    assert text_of(on_black, "--visible") == "Seen\n"


@pytest.mark.parametrize(
    ("content", "name", "problem"),
    [
        (b"", "a.txt", "HOLDS_NO_TEXT"),
        (b" \r\n", "a.txt", "HOLDS_NO_TEXT"),
        (b"<html><script>all()</script>", "", "HOLDS_NO_TEXT"),
        (random.Random(1).randbytes(4000), "a.txt", "UNKNOWN_KIND"),
        (b"\0\0\0\x18ftypheic" + bytes(40), "a.heic", "DAMAGED"),
        (bytes(4000), "a.docx", "DAMAGED"),
        (b"Not found", "a.pdf", "DAMAGED"),
        (b"<html>" + b"<div>" * 200_000, "", "TOO_LARGE"),
        (b"<html>" + b"<x-y>" * 200_000, "", "TOO_LARGE"),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_what_cannot_be_read_says_why(content, name, problem):
    assert problem_of(content, name=name) == problem


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"\x89PNG\r\n", "picture"),
        (b"BEGIN:VCARD\n", "contacts"),
        (b"BEGIN:VCALENDAR\n", "calendar"),
        (b"From: a@b.example\nMessage-ID: <1>\n\nHello", "e-mail"),
    ],
)
def test_a_draft_refuses_other_kinds_with_the_reason(content, reason):
    found = reading(content, "--visible")
    assert found.problem == found.UNKNOWN_KIND and reason in found.detail
