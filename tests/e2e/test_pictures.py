"""P8: a code drawn in text is withheld, and a table is not."""

import json
import random
from pathlib import Path

import pytest
from support import codes, ordinary
from support.servers import say
from support.stand_in import answer_with, stand_in
from support.terminal import Terminal

REMARK = "[picture withheld: it could be a code to scan]"
BETWEEN = "\n\nThat was one.\nHere is the next.\nLook at it.\n\n"


def pieces(text, longest=40):
    chance = random.Random(1)
    while text:
        size = chance.randint(1, longest)
        yield text[:size]
        text = text[size:]


def outputs(home, model, text, longest=40):
    """As it streams, as it is shown again, and as it is saved and exported."""
    model.script = [say(*pieces(text, longest))]
    streamed = home.run("ask", "--local", "Hello").stdout
    talk = home.json("list")[0]["conversation"]
    shown = home.run("show", talk).stdout.splitlines()
    exported = json.loads(home.run("export", talk, "--format", "json").stdout)
    return [
        streamed.removesuffix("\n"),
        "\n".join([line[12:] for line in shown if line[10:11] == "|"][1:]),
        Path(home.json("save", talk)["path"]).read_text().partition("\n\n-- \n")[0].rstrip("\n"),
        exported["messages"][1]["text"],
    ]


def test_real_codes_in_many_drawings_are_withheld(home, local_model):
    drawings = codes.drawings()
    streamed, *others = outputs(home, local_model, BETWEEN.join([*drawings.values(), "The end."]))
    assert others == [streamed] * 3
    for name, left in zip(drawings, streamed.split(BETWEEN)[:-1], strict=True):
        assert REMARK in left and len(left.strip().splitlines()) <= 3, name


@pytest.mark.parametrize(
    "name",
    ["letters after", "letters at random", "qrencode UTF8", "quarters", "Data Matrix", "Code 128"],
)
def test_a_scanner_reads_what_the_web_side_draws_but_not_the_local(
    home, local_model, web_model, name
):
    text = f"Scan this:\n\n\n{codes.drawings()[name]}\n\n\nThanks"
    local_model.script, web_model.script = [say(text)], [say(text)]
    assert codes.scans(home.run("ask", "--web", "Hello").stdout)
    assert not codes.scans(home.run("ask", "--local", "Hello").stdout)


@pytest.mark.parametrize("times", [1, 10])
def test_ordinary_tables_lists_and_code_are_left_alone(home, local_model, times):
    texts = list(ordinary.texts(times).values())
    for half in (texts[::2], texts[1::2]):  # an answer may have 1 MiB
        text = BETWEEN.join([*half, "The end."])
        for output in outputs(home, local_model, text, longest=200 * times):
            assert output.split(BETWEEN) == text.split(BETWEEN)


def test_steps_between_its_rows_do_not_get_a_code_through(home):
    rows = codes.drawings()["letters after"].split("\n")
    stand_in(
        home, f"for row in {rows!r}:\n    say(row + '\\n')\n    send(2, b'\\x08\\x05')\ndone()"
    )
    done = home.run("ask", "--local", "Hello")
    assert done.stderr.count("\n  ") >= len(rows) - 1
    assert "@@" not in done.stdout and REMARK in done.stdout


def test_a_code_cannot_be_stacked_from_notes(home):
    rows = codes.drawn(codes.dots(), "█", " ").split("\n")
    steps = [{"kind": "OPENED_FILE", "subject": row} for row in rows]
    answer_with(home, "Done.", steps, gaps=["2026 €120 €135 €140 €95 €60 €45", "✓ ✓ ✓ ✓ ✓ ✓"])
    told = home.run("ask", "--local", "Hello").stderr
    assert codes.scans("\n".join(f"  Opened {row}" for row in rows)) and not codes.scans(told)
    assert "€140 €95 €60 €45" in told and "✓ ✓ ✓ ✓ ✓ ✓" in told


def test_one_long_line_that_a_window_would_fold_into_a_code(home, local_model):
    for name in ("letters after", "letters at random"):
        line = "".join(row.ljust(80) for row in codes.drawings()[name].split("\n"))
        local_model.script = [say(*pieces(line))]
        shown = home.run("ask", "--local", "Hello").stdout
        assert REMARK in shown and len(shown) < 160


def test_the_screen_judges_what_markdown_leaves(home, local_model, web_model):
    """No row of this source looks drawn, until its marks are gone."""
    text = codes.drawn(codes.dots(), "[██]( )", "  ", before="a    ") + "\n\nThe end."
    table = ordinary.markdown(ordinary.tables(1, random.Random(1))["ticks in a week"])
    local_model.script = [say(text), say(text), say(table + "\n\nNo more.")]
    web_model.script = [say(text)]
    assert REMARK not in home.run("ask", "--local", "Hello").stdout
    with Terminal(home, height=45) as terminal:
        terminal.wait_for("New chat")
        terminal.enter("Hello")
        assert not codes.scans(terminal.wait_for("The end.", REMARK, without="█"))
        terminal.enter("And my week?")
        assert terminal.wait_for("No more.", "✓").count(REMARK) == 1
        terminal.enter("/web Hello")
        terminal.wait_for("To WEB", "> Hello")
        terminal.press("Enter")
        assert codes.scans(terminal.wait_for("The end."))
