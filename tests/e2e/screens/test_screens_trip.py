"""The whole trip through the screens, in a real terminal, with real cells."""

import json

from support.servers import call, page, say

SECRET = "OR-55120-88"


def test_from_the_web_to_local_and_back_through_the_airlock(
    home, terminal, local_model, web_model, site
):
    (home.folder / "policy.txt").write_text(f"2019 Subaru Outback in Oregon. Policy {SECRET}.\n")
    site.pages["/rates"] = page("<title>Rates</title><p>Acme asks $900 a year.</p>")
    home.set("web.allow_private", site.address)
    web_model.script = [call("fetch_page", url=f"{site.url}/rates"), say("Acme asks ", "$900.")]
    terminal.expect("new-chat")
    terminal.press("Tab")
    terminal.wait_for("To WEB: treat it as public")
    terminal.enter("What does car insurance cost?")
    terminal.wait_for(f"Opened the page {site.url}/rates", "│ Acme asks $900.", without="Ctrl-C")

    terminal.press("C-t")
    terminal.wait_for("This is final")
    terminal.press("Enter")
    terminal.wait_for("Moved to local", "To LOCAL: stays in this house", "Acme asks $900.")
    picks = {"task": "compare insurance", "keywords": ["subaru", "outback"], "places": ["Oregon"]}
    local_model.script = [
        call("read_file", path=str(home.folder / "policy.txt")),
        say(f"Your policy is {SECRET}."),
        say("Notes."),
        say(json.dumps(picks)),
    ]
    terminal.enter("What do we have now?")
    terminal.wait_for("Opened policy.txt", f"│ Your policy is {SECRET}.", "Ctrl-O")

    terminal.press("C-o")
    terminal.wait_for("These words go out", "> What do we have now?", "A follow-up:")
    terminal.press("Tab")
    terminal.wait_for("Afresh:")
    terminal.enter("Find a cheaper one")
    terminal.wait_for("Nothing sent yet", "Keywords: outback, subaru", "s Send")
    (draft,) = home.json("drafts")
    assert len(web_model.completions) == 2
    web_model.script = [say("Try Bolt.")]
    terminal.press("s")
    terminal.wait_for("y Yes, send it")
    terminal.press("y")
    screen = terminal.wait_for("WEB: sees", "Web   │ Try Bolt.", "Ctrl-T brings this back")
    assert "Acme" not in screen
    assert web_model.completions[-1]["messages"][1:] == [{"role": "user", "content": draft["text"]}]

    terminal.press("C-l")
    terminal.wait_for("╰ Find a cheaper one")
    terminal.expect("chats")
    terminal.press("Escape")
    terminal.wait_for("To WEB")
    terminal.press("C-t")
    terminal.wait_for("LOCAL: sees", "What does car insurance cost?", "Try Bolt.")
    terminal.wait_for("══ Brought back from a web chat")
    terminal.enter("/sent")
    terminal.wait_for("WHAT LEFT THIS HOUSE")

    assert len(home.records("move")) == 2
    ((_, _, approval),) = home.records("approve")
    assert (approval["via"], approval["text"]) == ("tui", draft["text"])
    assert SECRET in local_model.received()
    assert SECRET not in web_model.received() + site.received()
