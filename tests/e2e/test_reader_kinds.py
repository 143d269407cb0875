"""The reader on pages' tables and marks, archives, books, and what banks and phones export."""

import base64
import io
import struct
import zipfile
import zlib
from email.message import EmailMessage
from xml.sax.saxutils import escape

import pytest
from support.documents import pdf, png, scan, text_at, zipped
from support.reader import needs_tesseract, problem_of, reading, text_of

TABLES = {
    "rows": (
        "<tr><th>Day<th>Child<th>Time<tr><td rowspan=2>Monday<td>Ada<td>16:00<tr><td>Ben<td>17:00",
        "Day | Child | Time\nMonday | Ada | 16:00\nMonday | Ben | 17:00\n",
    ),
    "an amount is not said twice": (
        "<tr><td>Tea<td rowspan=2>$4.20<td>a<tr><td>Jam<td>b",
        "Tea | $4.20 | a\nJam | (as above) | b\n",
    ),
    "a block, and an empty span": (
        "<tr><td rowspan=2><td rowspan=2 colspan=2>x<td>a<tr><td>b<tr><td>c<td>d<td><td>e",
        "| x | | a\n| x | | b\nc | d | | e\n",
    ),
    "groups": (
        "<tfoot><tr><td>Sum<td>3</tfoot><tbody><tr><td rowspan=0>a<td>b<tr><td>c</tbody>",
        "a | b\na | c\nSum | 3\n",
    ),
    "wrapped": ("<tr><td><p>One<p>two<td>a<br>b", "One two | a b\n"),
    "nested": (
        "<tr><th>Who<th>Dose<th>Days<tr><td>Al<td><table><tr><td>am<td>1<tr><td>pm<td>2</table><td>5",
        "Who | Dose | Days\nAl | am \\| 1; pm \\| 2 | 5\n",
    ),
    "a frame": (
        "<tr><td> <td><p>Dear Jo<table><tr><td>Tea<td><td>4<tr><td>Jam<td>2</table><td>&nbsp;",
        "Dear Jo\n\nTea | | 4\nJam | 2\n",
    ),
    "a table around each value": (
        "<tr><td><table><tr><td>Tea</table><td><table><tr><td>$4</table>",
        "Tea | $4\n",
    ),
    "a struck row": (
        "<tr style='text-decoration: line-through'><td>Tea<td>4<tr><td>Jam<td>2",
        "[struck out: Tea] | [struck out: 4]\nJam | 2\n",
    ),
}


@pytest.mark.parametrize(("rows", "read"), TABLES.values(), ids=TABLES)
def test_a_pages_table_keeps_its_columns(rows, read):
    assert text_of(f"<html><table>{rows}</table>") == read


def test_an_unseen_cell_moves_no_other_in_a_draft():
    row = "<td>a<td style='color:white'>SECRET<td style='display:none'>SECRET<td>b"
    assert text_of(f"<html><table><tr>{row}</table>", "--visible") == "1. a | empty | b\n"


def test_a_page_shows_its_marks():
    page = """<html><style>span.old { text-decoration: line-through } p .x { color: red }</style>
        <p>Nuts <input type=checkbox checked>Yes <input type=RADIO>No <input value=Jo>
        <input type=password value=SECRET><p>Rent <s>1,100 <del>a</del></s> 1,250
        <span class=old>May</span> <b class=old>June</b><ol><li class=x>a</ol>"""
    assert text_of(page) == (
        "Nuts [x] Yes [ ] No Jo\n\n"
        "Rent [struck out: 1,100 a] 1,250 [struck out: May] June\n\n1. a\n"
    )


def test_a_page_has_its_own_numbers_and_symbols():
    page = """<html><ol type=a><li>x<li value=5>y</ol><ol reversed style="list-style: upper-roman">
        <li>x<li>y</ol>50
        <span style="font-family: 'Symbol', serif">m<font face=Arial>g</font></span>
        <svg><title>Chart</title><g><text>Total <tspan>45</tspan></text></g></svg>"""
    assert text_of(page) == "a. x\ne. y\n\nII. x\nI. y\n\n50 µg Total 45\n"


def test_a_draft_of_a_page_has_nothing_blacked_out_or_folded_away():
    page = """<html><div style="background: #003"><font color=white>One</font></div>
        <b style="color: #000; background: black">SECRET</b><i style="color: #fefefe">SECRET</i>
        <details><summary>Two</summary>SECRET<p>SECRET</details><details open>Three</details>
        <select><option>SECRET<option selected>Four</select>"""
    assert text_of(page).count("SECRET") == 5
    assert text_of(page, "--visible") == "One\nTwo\nThree\n[x] Four\n"


def blank_png(width, height):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    rows = zlib.compress((b"\0" + b"\xff" * width) * height)
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def mail(html, *pictures):
    message = EmailMessage()
    message["From"] = "kim@example.org"
    message["Date"] = "Tue, 02 Mar 2027 10:00:00 +0000"
    message.set_content(html, subtype="html")
    for number, picture in enumerate(pictures):
        message.add_related(picture, "image", "png", cid=f"<p{number}>")
    return message


@needs_tesseract
def test_a_pasted_picture_is_read_in_its_place_when_ocr_may_run():
    picture = png(scan(pdf(text_at(20, 60, "Brake pads 84.20", 14), size=(300, 100))))
    inline = "data:image/png;base64," + base64.b64encode(picture).decode()
    for message in [
        mail("Before<img src='cid:p0'>After", picture),
        mail(f"Before<img src='{inline}'>After"),
    ]:
        text = text_of(message.as_bytes())
        assert text.index("Before") < text.index("Brake pads 84.20") < text.index("After")
        later = reading(message.as_bytes(), "--no-ocr")
        assert later.problem == later.NOT_READ_YET and "After" in later.text
    assert text_of(f"<html>Seen<img src='{inline}'>", "--visible") == "Seen\n"


def test_logos_and_spacers_cost_no_ocr_and_only_a_logo_leaves_a_note():
    message = mail("Hello <img src='cid:p0' alt=Shop>", blank_png(200, 60), blank_png(600, 1))
    text = text_of(message.as_bytes(), "--no-ocr")
    assert text.endswith("\n\nHello Shop [Not read: a small picture]\n")
    message = mail("Hello")
    message.add_attachment(blank_png(200, 60), "image", "png", disposition="inline")
    assert text_of(message.as_bytes()).endswith("\nHello\n\n[Not read: a small picture]\n")


def test_a_number_that_the_sender_cut_across_lines_is_whole():
    head = "From: a@example.org\nContent-Type: text/plain; format=flowed; delsp=yes\n\n"
    text = text_of(head + "Pay  \r\nDE89370 \r\n40044\r\nKim\r\n", name="a.eml")
    assert text.endswith("\nPay DE8937040044\nKim\n")


def test_a_header_of_several_encoded_words_is_whole():
    words = " ".join(
        f"=?UTF-8?B?{base64.b64encode(w.encode()).decode()}?=" for w in ["Für ", "März", ".txt"]
    )
    head = f'From: a@example.org\nSubject: {words}\nContent-Type: text/plain; name="{words}"'
    found = reading(f"{head}\n\nHello", name="a.eml")
    assert found.subject == "Für März.txt" and "Attachment: Für März.txt\n" in found.text


def test_apple_mail_reads_as_the_message_that_it_holds():
    sent = mail("Für 90 €").as_bytes()
    flags = b'<?xml version="1.0"?>\n<plist version="1.0"><dict/></plist>\n'
    for name in ["1.emlx", ""]:
        found = reading(b"%-10d\n" % len(sent) + sent + flags, name=name)
        assert found == reading(sent) and found.date and found.sender == "kim@example.org"
    assert text_of("12\nNote: eggs\n", name="a.txt") == "12\nNote: eggs\n"


CARDS = {
    "iPhone": (
        "item1.X-ABDATE;type=pref:2011-06-18\nitem1.X-ABLabel:_$!<Anniversary>!$_\n"
        "item2.X-ABLabel:Night line\nitem2.TEL;type=pref:555\nitem2.X-ABADR:us\n"
        "BDAY;X-APPLE-OMIT-YEAR=1604:1604-04-12\nPHOTO;ENCODING=b:AAAA",
        "Date (Anniversary): 2011-06-18\nPhone (Night line): 555\n"
        "Birthday: 04-12 (month and day)\n",
    ),
    "Android": (
        "X-ANDROID-CUSTOM:vnd.android.cursor.item/contact_event;2011-06-18;1;;;\n"
        "X-ANDROID-CUSTOM:vnd.android.cursor.item/relation;Tom;14;;;\n"
        "X-ANDROID-CUSTOM:vnd.android.cursor.item/relation;Al;0;Coach;;\nTEL;X-Boat:1\n"
        "TEL;X-CUSTOM(CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,=42=C3=BC=72=6F):2\nBDAY:--04-12",
        "Date (Anniversary): 2011-06-18\nRelated (Spouse): Tom\nRelated (Coach): Al\n"
        "Phone (Boat): 1\nPhone (Büro): 2\nBirthday: 04-12 (month and day)\n",
    ),
    "Outlook": (
        "X-MS-ANNIVERSARY:20110618\nBDAY:19800412\nX-MS-SPOUSE;N=Varga:Tom\n"
        "X-MS-TEL;VOICE;ASSISTANT:3\nTEL;PAGER;VOICE:4\nX-MS-OL-DESIGN:<card/>\nREV:20200101",
        "Anniversary: 2011-06-18\nBirthday: 1980-04-12\nSpouse: Tom\nPhone (assistant): 3\n"
        "Phone (pager): 4\n",
    ),
}


@pytest.mark.parametrize(("card", "read"), CARDS.values(), ids=CARDS)
def test_a_contact_keeps_its_labels_and_dates(card, read):
    assert text_of(f"BEGIN:VCARD\nVERSION:3.0\n{card}\nEND:VCARD\n") == read


def test_an_archive_gives_each_member_under_its_name():
    inner = zipped({"März.txt": "Paid"})
    archive = zipped(
        {"a/bill.pdf": pdf(text_at(60, 700, "Due 903.15")), "b.zip": inner, "c.7z": b"7z\xbc\xaf.."}
        | {"__MACOSX/._b.zip": b"\0\5", "d/": ""}
    )
    text = text_of(archive)
    assert text.startswith("# File: a/bill.pdf\n") and "Due 903.15" in text
    assert "# File: b.zip\n\n# File: März.txt\n\nPaid\n\n# File: c.7z\n\n[Not read. " in text
    assert text.endswith("unpack it first).]\n")
    message = mail("See")
    message.add_attachment(inner, "application", "zip", filename="b.zip")
    assert text_of(message.as_bytes()).endswith("Attachment: b.zip\n# File: März.txt\n\nPaid\n")
    assert problem_of(archive, "--visible") == "UNKNOWN_KIND"


def test_an_archive_of_tables_is_a_table():
    found = reading(zipped({"may.csv": "a,b\n1,2\n", "june.csv": "a,b\n3,4\n"}))
    assert found.shape == found.TABLE and "# Sheet: june.csv\n\na | b\n3 | 4\n" in found.text


SECRETS = {
    "by name": {"home/id_rsa": "SECRET", "Passwords.txt": "SECRET", "A\\server.key.bak": "SECRET"},
    "by folder": {"x/.ssh/a.txt": "SECRET", "Zugangsdaten/bank.txt": "SECRET"},
    "by content": {
        "a.txt": "-----BEGIN PRIVATE KEY-----\nSECRET",
        "b.csv": "username,password\nSECRET",
    },
    "by marker": {
        "p/notes.txt": "SECRET",
        "p/key4.db": "x",
        "s/a.txt": "SECRET",
        "s/store/airlock.db": "x",
    },
    "by rule": {"d/Medical/a.txt": "SECRET", "d/.airlockignore": "Medical/\n"},
    "within": {"in.zip": zipped({"wallet.dat": "SECRET"})},
}


@pytest.mark.parametrize("members", SECRETS.values(), ids=SECRETS)
def test_secrets_in_an_archive_are_withheld_with_their_names(members):
    ordinary = {"Password policy.txt": "Seen", "d/契約.txt": "Seen", "./Medical/Größe.txt": "Seen"}
    text = text_of(zipped(members | ordinary))
    assert "SECRET" not in text and "[Withheld by the sharing rules: " in text
    assert text.count("Seen") == 3
    assert [name for name in members if name in text and name != "in.zip"] == []


def test_an_archive_has_limits_and_notes_what_is_past_them():
    nested = zipped({"a.txt": "Deep"})
    for _ in range(2):
        nested = zipped({"in.zip": nested})
    assert "Deep" in text_of(nested)
    assert "three archives" in text_of(zipped({"in.zip": nested}))
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("zeros", bytes(257 << 20))
        archive.writestr("a.txt", "Seen")
    text = text_of(bomb.getvalue())
    assert "256 MiB" in text and "Seen" in text
    assert problem_of(zipped({f"{n}": "" for n in range(20_001)})) == "TOO_LARGE"


def test_a_locked_member_is_noted():
    archive = bytearray(zipped({"a.txt": "x" * 40, "b.txt": "Seen"}, zipfile.ZIP_STORED))
    archive[6] |= 1
    archive[archive.index(b"PK\1\2") + 8] |= 1
    text = text_of(bytes(archive))
    assert "# File: a.txt\n\n[Not read. It is locked" in text and text.endswith("Seen\n")


def test_a_book_is_read_in_its_order():
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="b/list.opf"/></container>',
        "b/list.opf": """<package><title>Soups</title><item id="1" href="z%201.xhtml"/>
            <item id="2" href="a.xhtml"/><item id="s" href="s.css" media-type="text/css"/>
            <itemref idref="1"/><itemref idref="2"/></package>""",
        "b/a.xhtml": "<html><body><p>Second</p><p class='h'>Unseen</p></body></html>",
        "b/z 1.xhtml": "<html><head><title/></head><body><h1>First</h1></body></html>",
        "b/s.css": ".h { display: none }",
    }
    assert text_of(zipped(book)) == "Title: Soups\n\n# First\n\nSecond\n\nUnseen\n"
    assert text_of(zipped(book), "--visible") == "# First\n\nSecond\n"
    book["META-INF/encryption.xml"] = '<e><CipherReference URI="b/a.xhtml"/></e>'
    assert "seller has locked" in text_of(zipped(book))


STATEMENT = "<table><tr><td>Payee</td><td>Out</td><td>In</td><tr><td>Café<td><td>4.25</table>"
WORKBOOK = """<?xml version="1.0" encoding="ISO-8859-1"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
 xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">{}</Workbook>"""


def markup_row(*cells, about=""):
    listed = (
        f'<Cell {more}><Data ss:Type="{kind}">{text}</Data></Cell>' for more, kind, text in cells
    )
    return f"<Row {about}>{''.join(listed)}</Row>"


def markup_sheet(rows, after=""):
    return f'<Worksheet ss:Name="May"><Table>{rows}</Table>{after}</Worksheet>'


BANKS = {
    "page": f"<html>{STATEMENT}",
    "fragment": f"Statement<br>{STATEMENT}".encode("utf-16"),
    "tabs": "Payee\tOut\tIn\nCafé\t\t4.25\n",
    "xml": WORKBOOK.format(
        markup_sheet(
            markup_row(*(("", "String", name) for name in ["Payee", "Out", "In"]))
            + markup_row(("", "String", "Café"), ('ss:Index="3"', "Number", "4.25"))
        )
    ).encode("latin-1"),
    "web archive": "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n"
    "--b\nContent-Type: text/html\n\n<html><frameset></frameset>\n"
    f"--b\nContent-Type: text/html\n\n{STATEMENT}\n--b\nContent-Type: text/xml\n\n<xml/>\n--b--\n",
}


@pytest.mark.parametrize("saved", BANKS.values(), ids=BANKS)
def test_a_banks_xls_is_a_table_whatever_it_really_is(saved):
    found = reading(saved, name="May.XLS")
    assert found.shape == found.TABLE and found.text.endswith("Payee | Out | In\nCafé | | 4.25\n")


def test_a_draft_leaves_out_what_excels_xml_hides():
    secret = ("", "String", "SECRET")
    rows = '<Column ss:Index="2" ss:Hidden="1"/>' + markup_row(secret, about='ss:Hidden="1"')
    rows += markup_row(("", "DateTime", "2027-03-02T00:00:00.000"), secret)
    hidden = "<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions>"
    book = WORKBOOK.format(markup_sheet(rows) + markup_sheet(markup_row(secret), hidden))
    assert text_of(book).count("SECRET") == 3
    assert text_of(book, "--visible") == "# Sheet: May\n\n1. 2027-03-02\n"


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.pages", zipped({"index.xml": "<a/>"}), "export it as PDF"),
        ("a.zip", zipped({"Index/Document.iwa": "\0"}), "export it as PDF"),
        ("a.msg", b"\xd0\xcf\x11\xe0" + bytes(600), "in Outlook"),
        ("a.pst", b"!BDN" + bytes(600), "readpst"),
    ],
    ids=["pages", "renamed", "msg", "pst"],
)
def test_a_kind_that_is_not_read_gets_its_own_advice(name, content, advice):
    assert advice in reading(content, name=name).detail
    assert text_of("Call Jo\n", name=name) == "Call Jo\n"


@pytest.mark.parametrize(
    ("words", "encoding", "named"),
    [
        ("電気代 水道代", "cp932", "Shift_JIS"),
        ("电费 水费 房租", "gbk", "GB18030"),
        ("Аренда Продукты", "cp1251", "windows-1251"),
        ("Niño Año", "cp1252", "windows-1252"),
    ],
)
def test_a_guessed_encoding_is_named(words, encoding, named):
    text = text_of(f"Item,Cost\n{words},5400\n".encode(encoding), name="a.csv")
    assert text.startswith(f"Item | Cost\n{words} | 5400\n\n[Read as {named}, which is a guess.")


def event(times, zone=""):
    return (
        f"BEGIN:VCALENDAR\n{zone}BEGIN:VEVENT\n{times}\nSUMMARY:A & b\nEND:VEVENT\nEND:VCALENDAR\n"
    )


def test_a_zone_is_resolved_or_noted():
    for name, read in [
        ("America/Denver", "16:00: A & b\n"),
        ("/mozilla.org/20050126_1/America/Denver", "16:00: A & b\n"),
        ("Ours", "10:00: A & b; time as written, in the unknown zone Ours\n"),
    ]:
        no_rules = f"BEGIN:VTIMEZONE\nTZID:{name}\nEND:VTIMEZONE\n"
        assert text_of(event(f"DTSTART;TZID={name}:20270705T100000", no_rules)).endswith(read)
    flight = event("DTSTART:20270705T100000Z\nDTEND;TZID=Theirs:20270705T120000")
    assert "unknown zone Theirs" in text_of(flight)
    assert "Mars/Base is unknown" in text_of(flight, TZ="Mars/Base")


def test_a_calendar_servers_reply_is_one_calendar():
    def reply(*calendars):
        responses = "".join(
            "<d:response><d:href>/a.ics</d:href><d:propstat><d:prop>"
            f"<calendar-data>{data}</calendar-data></d:prop></d:propstat></d:response>"
            for data in calendars
        )
        return f'<d:multistatus xmlns:d="DAV:">{responses}</d:multistatus>'

    one, two = (event(f"DTSTART:2027070{day}T100000Z") for day in (5, 6))
    whole = text_of(reply(escape(one), f"<![CDATA[{two}]]>"), name="a.caldav")
    assert whole == text_of(one + two) and whole.count("A & b") == 2
    cut = text_of(reply(escape(one[:40]), escape(two)), name="a.caldav")
    assert "2027-07-06" in cut and "at least 1 of" in cut
    assert text_of(reply(), name="a.caldav").startswith("Calendar as of")
    assert problem_of("<error/>", name="a.caldav") == "DAMAGED"
