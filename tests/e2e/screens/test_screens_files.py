"""Files that were not read, locked ones and imports, from the menu."""

import json

from support.exports import hermes
from support.statements import locked, statement


def from_the_menu(terminal, words, *awaited):
    terminal.wait_for("To LOCAL")
    terminal.press("C-p")
    terminal.wait_for("Menu ─")
    terminal.enter(words)
    terminal.wait_for(*awaited)


def test_unread_files_are_listed_and_a_locked_one_is_chosen(home, terminal, tmp_path):
    (home.folder / "payslip.pdf").write_bytes(locked(statement(), "open sesame", tmp_path))
    (home.folder / "talk.ppt").write_bytes(bytes(range(256)) * 9)
    home.run("files")
    from_the_menu(terminal, "not read", "payslip.pdf  needs a password", "talk.ppt")
    terminal.enter("talk")
    terminal.wait_for("save it as PPTX")
    terminal.press("Escape")
    terminal.wait_for("Local cannot read 2 files")
    terminal.press("Escape")
    from_the_menu(terminal, "/settings", "Change what?")
    terminal.go_to("Locked PDFs")
    terminal.press("Enter")
    terminal.wait_for("› Unlock payslip.pdf", without="talk.ppt")
    terminal.press("Enter")
    terminal.wait_for("Its password")
    terminal.enter("open sesame")
    terminal.wait_for("for the others too?")
    terminal.press("Enter")
    terminal.wait_for("Forget the password of", without="Unlock")
    assert home.json("files")["counts"]["unreadable"] == 1


def test_chats_are_imported_and_one_that_grew_is_no_failure(home, terminal):
    export = home.root / "chats.json"
    turns = [("user", "Roast?"), ("assistant", "An hour."), ("user", "Peas?")]
    for count, told in [(2, "Imported 1 conversation"), (3, "Added messages to 1")]:
        export.write_text(json.dumps(hermes("a", "Dinner", turns[:count])))
        from_the_menu(terminal, "import", "Where is the export?")
        terminal.enter(str(export))
        terminal.wait_for(told, without="Imported 0")
        terminal.press("Enter")
