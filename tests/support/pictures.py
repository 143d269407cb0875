"""Captures docs/pictures/ from the real program, with a scripted model.

cd tests && AIRLOCK_TEST_BUILD=../build ../build/venv/bin/python -m support.pictures
"""

import json
import re
import tempfile
import unicodedata
from html import escape

from support.build import ROOT
from support.home import Home
from support.servers import ModelServer, call, say
from support.terminal import Terminal

CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 18, 12
PAPER, INK = "#1c1f26", "#d8dee9"
COLOURS = {31: "#f07178", 32: "#98c379", 33: "#e5c07b", 35: "#c792ea", 36: "#56b6c2"}
FONT = "DejaVu Sans Mono,Menlo,Consolas,monospace"
ENDS = {0: range(100), 22: (1, 2), 23: (3,), 24: (4,), 27: (7,), 39: COLOURS}
LOOKS = {1: 'font-weight="bold"', 2: 'opacity=".62"', 3: 'font-style="italic"'}


def _columns(text):
    wide = sum(unicodedata.east_asian_width(c) == "W" for c in text)
    return len(text) + wide - sum(bool(unicodedata.combining(c)) for c in text)


def _shapes(text, column, row, codes):
    x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
    ink = next((COLOURS[code] for code in codes if code in COLOURS), INK)
    if 7 in codes:
        size = f'width="{_columns(text) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
        yield f'<rect x="{x}" y="{y}" {size} fill="{ink}"/>'
        ink = PAPER
    looks = " ".join([f'fill="{ink}"', *(LOOKS[code] for code in sorted(codes) if code in LOOKS)])
    for words in re.finditer(r"\S+( \S+)*", text):
        left = x + _columns(text[: words.start()]) * CELL_WIDTH
        place = f'x="{left}" y="{y + 14}" textLength="{_columns(words[0]) * CELL_WIDTH}"'
        yield f"<text {place} {looks}>{escape(words[0], quote=False)}</text>"


def svg(terminal):
    rows, shapes, codes = terminal.screen(colours=True).splitlines(), [], set()
    for row, line in enumerate(rows):
        column = 0
        for numbers, text in re.findall(r"\x1b\[([\d;]*)m|([^\x1b]+)", line):
            for code in [] if text else map(int, (numbers or "0").split(";")):
                codes -= set(ENDS.get(39 if code in COLOURS else code, ()))
                codes |= {code}
            shapes += _shapes(text, column, row, codes) if text else []
            column += _columns(text)
    width = int(terminal.tmux("display", "-p", "#{pane_width}")) * CELL_WIDTH + 2 * MARGIN
    size = f'width="{width}" height="{len(rows) * CELL_HEIGHT + 2 * MARGIN}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{FONT}" font-size="14.95">'
    return "\n".join([head, f'<rect {size} rx="8" fill="{PAPER}"/>', *shapes, "</svg>\n"])


def capture(home, local, web, folder):
    (home.folder / "budget.csv").write_text("Travel,3400\n")
    (home.folder / "family.txt").write_text("12 May: midwife\n")
    picks = {
        "task": "plan a trip",
        "places": ["Lisbon"],
        "counts": ["2 adults"],
        "money": ["budget 3000 USD"],
        "keywords": ["nonstop", "pregnant", "refundable"],
    }
    web.script = [say("Best fit: **9-16 May**, about $2,900 for two, with flights and a hotel.")]
    local.script = [
        *(call("read_file", path=str(path)) for path in sorted(home.folder.iterdir())),
        say(
            "- **The money fits:** $3,400 is left for travel.\n"
            "- **The dates do not:** you have a midwife visit on 12 May.\n\n"
            "16-23 May is free, but I cannot look up fares from here."
        ),
        say("Notes."),
        say(json.dumps(picks)),
    ]
    talk = home.json("ask", "--web", "Lisbon in May")["conversation"]
    home.run("move", talk)
    home.run("ask", "--in", talk, "Does that fit our calendar and the travel budget?")
    with Terminal(home) as terminal:
        terminal.wait_for("New chat")
        terminal.press("C-l", "Enter")
        terminal.wait_for("16-23 May")
        (folder / "chat.svg").write_text(svg(terminal))
        terminal.enter("/ask Find flights and a hotel for the later week")
        terminal.wait_for("These words go out")
        terminal.press("Enter")
        terminal.wait_for("r Remove  k Keep")
        (folder / "review.svg").write_text(svg(terminal))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as root:
        home, local, web = Home(root), ModelServer(), ModelServer()
        home.set_up(local, web, home.folder)
        try:
            capture(home, local, web, ROOT / "docs/pictures")
        finally:
            home.close()
