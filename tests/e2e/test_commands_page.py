"""docs/commands.md says what the program does."""

import re
import shlex

from support.build import ROOT

PAGE = (ROOT / "docs/commands.md").read_text()


def table(heading):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\|( .*) \|$", section, re.M)
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", row)] for row in rows]


def names(cell):
    return re.findall(r"`([\w.-]+)", cell)


def test_every_command_is_listed(new_home):
    listed = {name for row in table("Commands") for name in names(row[0])}
    assert {command["name"] for command in new_home.json("--help")["commands"]} <= listed


def test_every_setting_is_listed_with_its_default(new_home):
    listed = {key: row[1] for row in table("Settings") for key in names(row[0])}
    for key, default in new_home.json("config").items():
        assert listed.get(key) == (default or ""), key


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
    listed = {row[0]: set(names(row[1])) for row in table("Commands")}
    for name, value in objects.items():
        assert set(value) == listed[name], name


def test_the_examples_print_what_is_shown(home):
    examples = re.findall(r"^\$ airlock (.*)\n(.*\n)", PAGE, re.M)
    assert examples
    for command, printed in examples:
        assert home.run(*shlex.split(command)).stdout == printed
