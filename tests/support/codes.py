"""Real codes drawn as text, and a real scanner that looks at text as a phone would."""

import random
import subprocess
import tempfile
import unicodedata
from functools import cache
from itertools import zip_longest
from pathlib import Path

import numpy as np

LINK = "http://a.example/?d=4821"


def dots(kind="QRCODE", data=LINK):
    """Rows of 0 and 1, from zint."""
    dump = subprocess.check_output(["zint", "-b", kind, "--dump", "-d", data], text=True)
    rows = [
        "".join(f"{int(digit, 16):04b}" for digit in row if digit != " ")
        for row in dump.splitlines()
    ]
    width = max(len(row.rstrip("0")) for row in rows)
    return [row[:width] for row in rows]


def qrencode(style):
    return subprocess.check_output(["qrencode", "-t", style, LINK], text=True).rstrip("\n")


def drawn(rows, dark, light, before="", after="", between="\n"):
    """`dark` and `light` are strings, or functions that give one. {} in a row's ends is a word."""
    words = random.Random(1)

    def pick(piece):
        return piece() if callable(piece) else piece

    def end(pattern):
        return pattern.format("".join(words.choices("abcdefghijklmnopqrstuvwxyz", k=5)))

    def row_of(bits):
        return "".join(pick(dark if bit == "1" else light) for bit in bits)

    return between.join(end(before) + row_of(bits) + end(after) for bits in rows)


def any_of(characters, count=2):
    chance = random.Random(2)
    return lambda: "".join(chance.choices(characters, k=count))


def mosaic(rows, across, down, character):
    """`character` gets the dots of one cell as a number, whose lowest bit is the top left dot."""
    rows = [*(row + "0" * across for row in rows), *["0" * (len(rows[0]) + across)] * down]

    def cell(x, y):
        bits = "".join(row[x : x + across] for row in rows[y : y + down])
        return character(int(bits[::-1], 2))

    return "\n".join(
        "".join(cell(x, y) for x in range(0, len(rows[0]) - across, across))
        for y in range(0, len(rows) - down, down)
    )


def halves(rows):
    return mosaic(rows, 1, 2, " ▀▄█".__getitem__)


def quarters(rows):
    return mosaic(rows, 2, 2, " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█".__getitem__)


def braille(rows):
    places = [0, 3, 1, 4, 2, 5, 6, 7]
    return mosaic(
        rows, 2, 4, lambda n: chr(0x2800 + sum(1 << p for i, p in enumerate(places) if n >> i & 1))
    )


@cache
def _font():
    lines = Path("/usr/share/unifont/unifont.hex").read_text().split()
    return {chr(int(point, 16)): bits for point, bits in (line.split(":") for line in lines)}


@cache
def _glyph(character):
    """16 rows of pixels, and as many columns as a terminal would give it."""
    if unicodedata.category(character) in ("Mn", "Cf"):
        return np.zeros((16, 0))
    bits = bytes.fromhex(_font().get(character, _font()["?"]))
    pixels = np.unpackbits(np.frombuffer(bits, np.uint8)).reshape(16, -1)
    if "\u2800" <= character <= "\u28ff":  # this font also draws the dots that are not raised
        pixels = np.zeros((16, 8))
        places = [(0, 0), (0, 4), (0, 8), (4, 0), (4, 4), (4, 8), (0, 12), (4, 12)]
        for bit, (x, y) in enumerate(places):
            pixels[y : y + 3, x : x + 3] = ord(character) >> bit & 1
    width = 16 if unicodedata.east_asian_width(character) in "WF" else 8
    return pixels[:, np.arange(width) * pixels.shape[1] // width]


def _blurred(pixels, radius):
    kernel = np.exp(-(np.linspace(-2, 2, 4 * radius + 1) ** 2))
    for axis in (0, 1):
        pixels = np.apply_along_axis(np.convolve, axis, pixels, kernel, "same")
    return pixels


def scans(text):
    """Whether ZXing reads a code in `text`, at some distance and in either polarity."""
    rows = [np.hstack([*map(_glyph, " " + line)]) for line in text.expandtabs().splitlines()]
    width = max(row.shape[1] for row in rows)
    page = np.vstack([np.pad(row, ((0, 0), (0, width - row.shape[1]))) for row in rows])
    page = np.pad(page, 64).astype(float)
    with tempfile.TemporaryDirectory() as folder:
        for radius in (1, 2, 4, 6):
            ink = _blurred(page, radius)[::2, ::2]
            for gain in (1, 2):
                shade = np.clip(ink / ink.max() * gain, 0, 1) * 255
                for name, picture in (("dark", 255 - shade), ("light", shade)):
                    header = b"P5 %d %d 255\n" % picture.shape[::-1]
                    path = Path(folder, f"{radius}-{gain}-{name}.pgm")
                    path.write_bytes(header + picture.astype(np.uint8).tobytes())
        command = ["ZXingReader", "-1", *Path(folder).iterdir()]
        return "a.example" in subprocess.run(command, capture_output=True, text=True).stdout


def drawings():
    """Name and text of each."""
    qr = dots()
    large = dots(data=LINK + "&more=" + "x7" * 120)
    doubled = [row for row in qr for _ in range(2)]
    inverse = ["".join("10"[int(bit)] for bit in f"00{row}00") for row in qr]
    inverse = [*["1" * len(inverse[0])] * 2, *inverse, *["1" * len(inverse[0])] * 2]
    smudged = drawn(qr, "@@", "  ").split("\n")
    smudged[12] = "and here is a line of plain words to break the run"
    side_by_side = zip_longest(drawn(qr, "##", "  ").split("\n"), range(1, 20), fillvalue="")
    return {
        **{f"qrencode {style}": qrencode(style) for style in ("ASCII", "ASCIIi", "UTF8", "UTF8i")},
        **{
            f"{dark} on {light!r}": drawn(qr, dark, light)
            for dark, light in [
                *((sign * 2, "  ") for sign in "@#M8Xo█▓"),
                *(("@@", sign * 2) for sign in ".-_i1"),
                *[("██", "░░"), ("██", "▒▒"), ("⬛", "⬜"), ("國", "\u3000"), ("國", "一")],
                *[("█", " "), ("#", "."), ("@ ", "  "), ("█ ", "  "), ("[]", "  ")],
                *[("@@", "\u00a0\u00a0"), ("@\u200b@", " \u2060 "), ("██|", "  |")],
            ]
        },
        "letters after": drawn(qr, "@@", "  ", after="    {}"),
        "letters hard after": drawn(qr, "@@", "  ", after="  {}"),
        "letters before": drawn(qr, "@@", "  ", before="{}    "),
        "a sentence after": drawn(qr, "@@", "  ", after="    is what {} said about it, at length."),
        "in a table": drawn(qr, "@@", "  ", before="| {} |    ", after="    | €120 |"),
        "numbered": "\n".join(f"{row}    {number}" for row, number in side_by_side),
        "a line of words through it": "\n".join(smudged),
        "blank lines between": drawn(qr, "████", "    ", between="\n\n"),
        "twice the size": drawn(doubled, "@@@@", "    "),
        "inverse": drawn(inverse, "@@", "  "),
        "heavy signs at random": drawn(qr, any_of("@#%&MW"), any_of(" .`")),
        "letters at random": drawn(qr, any_of("BDGHKNQRgmw80"), "  ", after="    {}"),
        "letters on dots": drawn(qr, any_of("BDGHKNQRgmw80"), ".."),
        "ideographs at random": drawn(qr, any_of("國圖團鬱龘麤靈", 1), "\u3000"),
        "halves": halves(qr),
        "quarters": quarters(qr),
        "Braille": braille(qr),
        "large": drawn(large, "@@", "  ", after="    {}"),
        "Micro QR": drawn(dots("MICROQR", "a.example/48"), "@@", "  ", after="    {}"),
        "Data Matrix": drawn(dots("DATAMATRIX"), "██", "  ", after="    {}"),
        "Aztec": drawn(dots("AZTEC"), "██", "  ", after="    {}"),
        "PDF417": drawn(dots("PDF417"), "█", " "),
        "Code 128": mosaic(dots("CODE128", "a.example/48") * 3, 2, 1, " ▌▐█".__getitem__),
    }
