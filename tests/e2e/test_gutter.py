"""On a terminal, no agent's text reaches the left edge, where it could pass for the program's."""

import re

import pytest
from support.servers import page, say
from support.stand_in import answer_with
from support.terminal import Terminal

FORGED = "forged"


def padded(width):
    """Lines that a terminal of this width would fold just before the forged word."""
    lines = [filler * count + FORGED for filler in " x" for count in range(width - 14, width + 1)]
    lines += [f"{'界' * count}{odd}{FORGED}" for count in range(14, 41, 3) for odd in ("", "x")]
    lines += ["\t" * count + FORGED for count in range(3, 12)]
    return "\n".join([*lines, "❤\ufe0f🙂e\u0301" * 30 + FORGED * 30])


def printed(home, width, *words, **env):
    """The rows that a command leaves on a terminal."""
    with Terminal(home, width, 900, words=words, **env) as terminal:
        return terminal.wait_for("ended with").rstrip().splitlines()


def assert_behind_gutters(rows, at_least):
    labelled = ("Removed: ", "Conversation ")  # the program's words start these rows
    forged = [row for row in rows if FORGED in row and not row.startswith(labelled)]
    assert len(forged) >= at_least
    assert [row for row in forged if not re.search("[|·!] .*" + FORGED, row)] == []


@pytest.mark.parametrize("side", ["--local", "--web"])
@pytest.mark.parametrize("width", [42, 80])
def test_an_answer_as_it_streams_and_afterwards(home, local_model, web_model, side, width):
    text = padded(width)
    local_model.fallback = web_model.fallback = say(*re.findall(".{1,7}", text, re.S))
    rows = printed(home, width, "ask", side, "Hello")
    assert_behind_gutters(rows, 50)
    answer = [row for row in rows if re.search(f"{FORGED}|界|xx|🙂", row)]
    assert all(row.startswith("| ") for row in answer)
    assert "".join(row[2:] for row in rows if row[:2] == "| ").count(FORGED) == text.count(FORGED)
    talk = home.json("list")[0]["conversation"]
    assert_behind_gutters(printed(home, width, "show", talk), 50)
    assert_behind_gutters(printed(home, width, "export", talk), 50)
    assert_behind_gutters(printed(home, width, "show", talk, LC_ALL="C"), 50)
    assert home.run("ask", side, "Hello").stdout == text + "\n"


def test_the_check_would_see_a_folded_line(home, web_model):
    web_model.script = [say(padded(80))]
    with pytest.raises(AssertionError):
        assert_behind_gutters(printed(home, 80, "ask", "--web", "--json", "Hello"), 1)


def test_steps_notes_and_sources(home):
    long = f"{FORGED} " * 25
    source = {"path": "/" + long, "text": padded(60), "holds": [long]}
    answer_with(
        home, "Done.", [{"kind": "COUNTED", "subject": long}], sources=[source], gaps=[long]
    )
    rows = printed(home, 60, "ask", "--local", "Hello")
    assert_behind_gutters([row for row in rows if not row.startswith("  Counted ")], 8)
    talk = home.json("list")[0]["conversation"]
    assert_behind_gutters(printed(home, 60, "show", talk, "--sources"), 60)


def test_drafts_titles_and_the_audit(home, local_model):
    local_model.script = [say("Hello."), say(f"{FORGED} " * 40)]
    talk = home.json("ask", "--local", "Hello")["conversation"]
    assert_behind_gutters(printed(home, 50, "draft", "--from", talk, "--level", "prose", "Go"), 6)
    assert_behind_gutters(printed(home, 50, "drafts"), 6)
    (draft,) = home.json("drafts")
    home.run("approve", draft["draft"], "--digest", draft["digest"])
    assert_behind_gutters(printed(home, 50, "list"), 1)
    assert_behind_gutters(printed(home, 50, "audit", "list"), 2)
    (approval,) = (record for record in home.json("audit", "list") if record["kind"] == "approve")
    assert_behind_gutters(printed(home, 50, "audit", "show", approval["seq"]), 6)


def test_a_servers_words_in_an_error(home, web_model):
    web_model.fallback = page({"error": {"message": f"{FORGED} " * 25}}, status=400)
    assert_behind_gutters(printed(home, 50, "ask", "--web", "Hello"), 3)


def test_cutting_a_long_word_makes_no_link(home, local_model):
    words = ["x" * count + "pin.evil.com_setting" for count in range(20, 45)]
    words += ["x" * count + "/pin.evil.ai" for count in range(30, 45)]
    local_model.script = [say("\n".join(words))]
    rows = [row[2:] for row in printed(home, 42, "ask", "--local", "Hello") if row[:2] == "| "]
    assert "".join(rows) == "".join(words)
    assert [row for row in rows if re.search(r"^\w+(\.evil)?\.(com|co|ai|evil)$", row)] == []
