"""docs/commands.md says what the program does."""

import re
import shlex

from support.build import ROOT

PAGE = (ROOT / "docs/commands.md").read_text()


def entries(heading):
    """Each is what stands before its colon, and what stands after."""
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^- (.*?): (.*)", section.replace("\n  ", " "), re.M)


def names(text):
    return re.findall(r"`([\w.-]+)", text)


def test_every_command_is_listed(new_home):
    listed = {name for commands, _ in entries("JSON") for name in names(commands)}
    assert {command["name"] for command in new_home.json("--help")["commands"]} <= listed


def test_the_objects_have_the_fields_listed(home):
    (home.folder / "note.txt").write_text("Call <!-- hidden --> 555-123-4567 about the car\n")
    turn = home.json("ask", "--web", "Hello")
    draft = home.json("draft", "--file", home.folder / "note.txt")
    objects = {
        "turn": turn,
        "conversation": home.json("list")[0],
        "message": home.json("show", turn["conversation"])["messages"][0],
        "index": home.json("status")["index"],
        "draft": draft,
        "note": home.json("notes", "add", "Car: Subaru"),
        "finding": draft["findings"][0],
        "removed": draft["removed"][0],
        "record": home.json("audit", "list")[0],
    }
    listed = {name.strip("*"): set(names(fields)) for name, fields in entries("Objects")}
    for name, value in objects.items():
        assert set(value) == listed[name], name


def test_the_examples_print_what_is_shown(home):
    examples = re.findall(r"^\$ airlock (.*)\n(.*\n)", PAGE, re.M)
    assert examples
    for command, printed in examples:
        assert home.run(*shlex.split(command)).stdout == printed
