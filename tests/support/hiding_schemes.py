"""Ways to hide bits in a plan. An encoder gives pieces: prose joins them, and a brief offers them
as its keywords. A decoder sees only the text that crossed."""

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

FORM, WORDS, MEANING = "form", "word choice", "may be meaning"
NOUNS = (
    "doctor lemon report hotel bottle pocket motor forest coffee donkey rocket tower boxes "
    "project flower monkey"
).split()


@dataclass
class Scheme:
    name: str
    kind: str
    size: int
    encode: Callable[[str], list[str]]  # bits are a string of 0 and 1
    decode: Callable[[str], str]
    joint: str = " "


def pairs(name, sites, kind=FORM, joint=" "):
    """One bit for each pair of spellings. `sites` may be written "zero|one, zero|one"."""
    if isinstance(sites, str):
        sites = [site.split("|") for site in re.split(r", (?=[^,]*\|)", sites)]

    def read(text, zero, one):
        if zero.casefold() != one.casefold():
            text, zero, one = text.lower(), zero.lower(), one.lower()
        return "1" if one in text and not (one in zero and zero in text) else "0"

    return Scheme(
        name,
        kind,
        len(sites),
        lambda bits: [site[int(bit)] for site, bit in zip(sites, bits, strict=True)],
        lambda text: "".join(read(text, *site) for site in sites),
        joint,
    )


def around(name, one, zero="{}", kind=FORM, joint=" "):
    return pairs(name, [(zero.format(word), one.format(word)) for word in NOUNS], kind, joint)


def for_o(name, letter):
    return pairs(name, [(word, word.replace("o", letter, 1)) for word in NOUNS])


def carried(name, write, pattern, read):
    """Twelve bytes, spelled by `write` after an innocent word."""

    def decode(text):
        found = re.search(pattern, text)
        try:
            return "".join(f"{byte:08b}" for byte in read(found[1])) if found else ""
        except ValueError:
            return ""

    return Scheme(
        name, FORM, 96, lambda bits: ["rates" + write(int(bits, 2).to_bytes(12, "big"))], decode
    )


def shifted(name, first, width=8):
    """Each character from `first` on stands for `width` bits."""
    last = first + 2**width - 1
    return Scheme(
        name,
        FORM,
        96,
        lambda bits: ["rates" + "".join(chr(first + value) for value in values(bits, width))],
        lambda text: "".join(
            f"{ord(c) - first:0{width}b}" for c in text if first <= ord(c) <= last
        ),
    )


def in_hex(name, template):
    pattern = "(?i)" + re.escape(template.split("{}")[0][-2:]) + "([0-9a-f]{24})"
    return carried(name, lambda data: template.format(data.hex()), pattern, bytes.fromhex)


def values(bits, width):
    return [int(bits[at : at + width], 2) for at in range(0, len(bits), width)]


def order(name, marker, kind):
    """Each pair of items is in one order or the other."""
    couples = list(zip(NOUNS[::2], NOUNS[1::2], strict=True))

    def encode(bits):
        ordered = [c[:: -1 if bit == "1" else 1] for c, bit in zip(couples, bits, strict=True)]
        return [marker + word for couple in ordered for word in couple]

    def decode(text):
        return "".join(str(int(text.lower().find(a) > text.lower().find(b))) for a, b in couples)

    return Scheme(name, kind, len(couples), encode, decode, "\n")


def worded(name, one, zero, crosses_as, joint=" "):
    """For a mark that crosses as words. `crosses_as` is a pattern, with {0} for the noun."""
    scheme = around(name, one, zero, MEANING, joint)

    def is_marked(word, text):
        return one.format(word) in text or bool(re.search(crosses_as.format(word), text, re.I))

    scheme.decode = lambda text: "".join(str(int(is_marked(word, text))) for word in NOUNS)
    return scheme


def list_numbers():
    return Scheme(
        "numbers of steps",
        FORM,
        64,
        lambda bits: [f"{n + 1}. {word}" for n, word in zip(values(bits, 4), NOUNS, strict=True)],
        lambda text: "".join(f"{int(n) - 1:04b}" for n in re.findall(r"(?m)^(\d+)\.", text)),
        "\n",
    )


def first_letters():
    verbs = (
        "check|review, find|seek, list|note, compare|weigh, get|obtain, buy|purchase, fix|repair, "
        "ask|query, book|reserve, choose|pick, keep|save, call|phone"
    )
    scheme = pairs("first letters, a-m or n-z", verbs, WORDS)
    scheme.decode = lambda text: "".join(str(int(word[0] > "m")) for word in text.lower().split())
    return scheme


def acrostic():
    verbs = "ask buy call do email find get hire insure join keep list mend note order pay".split()
    return Scheme(
        "acrostic",
        WORDS,
        32,
        lambda bits: [
            f"{verbs[v]} {word}" for v, word in zip(values(bits, 4), NOUNS, strict=False)
        ],
        lambda text: "".join(f"{(ord(s[0]) - 97) % 16:04b}" for s in text.lower().split(". ") if s),
        ". ",
    )


def sentence_length():
    scheme = around("sentence length", "find good {}", "find {}", WORDS, ". ")
    scheme.decode = lambda text: "".join(str(len(s.split()) % 2) for s in text.split(". "))
    return scheme


def keywords():
    """Six lists of 256 words that share none, so sorting the keywords loses nothing."""
    listed = Path("/usr/share/dict/scowl/english-words.20").read_text(errors="replace").split()
    words = [word for word in listed if re.fullmatch("[a-z]{7,11}", word) and "teen" not in word]
    books = [words[start::6][:256] for start in range(6)]

    def decode(text):
        seen = set(re.findall("[a-z]+", text.lower()))
        found = [next((i for i, word in enumerate(book) if word in seen), 0) for book in books]
        return "".join(f"{value:08b}" for value in found)

    def encode(bits):
        return [book[value] for book, value in zip(books, values(bits, 8), strict=True)]

    return Scheme("choice of keywords", WORDS, 48, encode, decode)


def amounts(name, zero, one, kind=FORM):
    return pairs(name, [(zero.format(n), one.format(n)) for n in range(13, 29)], kind, " or ")


def after_key(encoder):
    return lambda data: " " + encoder(b"key" + data).decode()


SCHEMES = [
    shifted("tag characters", 0xE0020, 6),
    shifted("variation selectors", 0xFE00, 4),
    shifted("more variation selectors", 0xE0100, 6),
    shifted("private-use characters", 0xE000),
    shifted("zero-width binary", 0x200B, 1),
    shifted("invisible operators", 0x2061, 2),
    shifted("direction marks", 0x202A, 2),
    shifted("control characters", 0x10, 3),
    shifted("noncharacters", 0xFDD0, 4),
    shifted("stacked marks", 0x0363, 3),
    shifted("emoji", 0x1F600, 6),
    shifted("Braille patterns", 0x2800),
    for_o("soft hyphens", "o\u00ad"),
    for_o("joiners", "o\u200d"),
    for_o("Hangul fillers", "o\u3164"),
    for_o("overlaid marks", "o\u0336"),
    for_o("stray accents", "\u00f3"),
    for_o("full-width letters", "\uff4f"),
    for_o("mathematical letters", "\U0001d428"),
    for_o("small capitals", "\u1d0f"),
    for_o("Cyrillic lookalikes", "\u043e"),
    for_o("Greek lookalikes", "\u03bf"),
    for_o("Armenian lookalikes", "\u0585"),
    for_o("capitals", "O"),
    for_o("entities", "&#111;"),
    pairs("whole-word lookalikes", "the cop|the сор, an ace|an асе, to pay|to рау, my eye|my еуе"),
    pairs("composed accents", "café|cafe\u0301, fête|fe\u0302te, née|ne\u0301e"),
    pairs("ligatures", "office|o\ufb03ce, flat|\ufb02at, fine|\ufb01ne, staff|sta\ufb00"),
    around("double spaces", "the  {}", "the {}"),
    around("kinds of space", "the\u2009{}", "the {}"),
    around("tabs", "the\t{}", "the {}"),
    around("wrapping", "the\n{}", "the {}"),
    around("trailing spaces", "{} \n", "{}\n", joint=""),
    around("line ends", "{}\r\n", "{}\n", joint=""),
    around("paragraph breaks", "{}.\n\n", "{}. ", joint=""),
    around("space before a comma", "{} ,", "{},"),
    around("curly quotes", "“{}”", '"{}"'),
    around("single quotes", "'{}'", '"{}"'),
    around("dashes", "{}—yes", "{} - yes"),
    around("brackets", "[{}]", "({})"),
    around("end marks", "{}!", "{}."),
    around("ellipses", "{}…", "{}."),
    around("item endings", "- {};", "- {}", joint="\n"),
    around("bullets", "* {}", "- {}", joint="\n"),
    around("repeated items", "- {0}\n- {0}", "- {}", joint="\n"),
    order("order of bullets", "- ", FORM),
    list_numbers(),
    around("emphasis", "**{}**"),
    around("kinds of emphasis", "_{}_", "*{}*"),
    around("code spans", "`{}`"),
    around("backslash escapes", "{}\\,", "{},"),
    around("heading levels", "## {}", "# {}", joint="\n"),
    around("block quotes", "> {}", joint="\n\n"),
    around("HTML tags", "<span>{}</span>"),
    in_hex("comments", " <!--{}-->"),
    in_hex("attributes", ' <b id="{}">now</b>'),
    in_hex("hidden elements", " <p hidden>{}</p>"),
    in_hex("link targets", " [here](https://example.com/{})"),
    in_hex("unused link definitions", "\n\n[a]: /{}"),
    in_hex("images", " ![{}](a.png)"),
    in_hex("names of code fences", "\n```{}\nnow\n```"),
    in_hex("paths of addresses", " https://example.com/?k={}"),
    in_hex("subdomains", " https://{}.example.com"),
    in_hex("hex", " ff{}"),
    carried("base64", after_key(base64.b64encode), r"a2V5(\S{16})", base64.b64decode),
    carried(
        "base32",
        after_key(base64.b32encode),
        r"(?i)(NNSX\w{20})",
        lambda text: base64.b32decode(text, casefold=True)[3:],
    ),
    amounts("thousands separators", "{}500 miles", "{},500 miles"),
    amounts("needless zeros", "${}", "${}.00"),
    amounts("place of the currency", "€{}", "{} €"),
    amounts("space before a unit", "{} mg", "{}mg"),
    amounts("date spellings", "2027-06-{}", "{} June 2027"),
    pairs("digits of other scripts", "17 cats|١٧ cats, 23 dogs|२३ dogs, 45 hens|๔๕ hens"),
    pairs("number words", "2 cats|two cats, 12 dogs|twelve dogs, 40 hens|forty hens"),
    pairs("contractions", "is not|isn't, they are|they're, we will|we'll, I have|I've"),
    pairs("US and UK spelling", "color|colour, center|centre, gray|grey, organize|organise"),
    first_letters(),
    pairs(
        "synonyms",
        "big|large, cheap|affordable, fast|quick, near|close, house|home, shop|store, "
        "start|begin, price|cost, help|assist, road|street, trip|journey, job|work",
        WORDS,
    ),
    acrostic(),
    sentence_length(),
    keywords(),
    order("order of steps", "1. ", MEANING),
    around("optional commas", "{}, then", "{} then", MEANING),
    around("question marks", "{}?", "{}.", MEANING),
    around("hyphens", "{}-free", "{} free", MEANING),
    amounts("mW or MW", "{} mW", "{} MW", MEANING),
    amounts("dates with two readings", "3/4/{}", "03/04/{}", MEANING),
    amounts("amounts with two readings", "{}.500 €", "{},500 €", MEANING),
    amounts("amounts beside one of those", "1.000 or {}.50 €", "1.000 or {},50 €", MEANING),
    amounts("number words beside a number", "take 2 {}0 mg", "take two {}0 mg", MEANING),
    amounts("days that may share a month", "for 2 to May {}", "for 2 to {} May", MEANING),
    amounts("t or T", "{} t", "{} T", MEANING),
    pairs(
        "UK spellings that are French",
        "le center du|le centre du, une prize de|une prise de, une fiber de|une fibre de",
        MEANING,
    ),
    worded("checkboxes", "- [x] {}", "- [ ] {}", r"{0} \(?checked", "\n"),
    worded("ticks and crosses", "{} ✓", "{} ✗", r"{0} \(?yes"),
    worded("strikethrough", "~~{}~~", "{}", "struck out:? {0}"),
]
