"""The first run."""

from support.servers import call
from support.terminal import Terminal


def test_a_few_questions_end_in_a_working_assistant(new_home, local_model, web_model):
    local_model.script, web_model.script = [call("get_time")], [call("get_time")]
    with Terminal(new_home) as terminal:
        terminal.wait_for("Step 1 of 5")
        terminal.expect("set-up")
        terminal.press("Down")
        for prompt, answer in [
            ("› A server that I have", ""),
            ("must be in your house", local_model.address),
            ("The server's key", ""),
            ("› Another server", ""),
            ("may be anywhere", web_model.url),
            ("The server's key", ""),
            ("> test", ""),
            ("Use this model", ""),
            ("› Share a folder", ""),
            ("> ~/Documents", "/missing"),
            ("That path was not found", ""),
            ("› Share a folder", ""),
            ("> ~/Documents", ""),
            ("Stop sharing", ""),
            ("› Wikipedia", ""),
            ("For none, just press Enter", ""),
            ("Health check", ""),
            ("Folders: Documents", "Hello"),
        ]:
            terminal.wait_for(prompt)
            terminal.enter(answer)
        terminal.wait_for("Local │ Done.")
    assert "get_time" in local_model.received() and "get_time" in web_model.received()


def test_leaving_set_up_makes_no_keys(new_home):
    with Terminal(new_home) as terminal:
        terminal.wait_for("Step 1 of 5")
        terminal.press("Escape")
        terminal.wait_for("Set-up was not finished", "ended with 1, tty restored")
    assert not (new_home.state / "keys").exists()


def test_settings_change_later(home, terminal, site):
    terminal.enter("/settings")
    steps = [
        ("› The model", "Down Down Enter", "› Wikipedia", "End Enter", site.address),
        ("› Web search", "Down Down Enter", "Entries: 0", "Enter", "Biscuit the dog"),
    ]
    for row, keys, question, more_keys, answer in steps:
        terminal.wait_for(row)
        terminal.press(*keys.split())
        terminal.wait_for(question)
        terminal.press(*more_keys.split())
        terminal.enter(answer)
    terminal.wait_for("Entries: 1")
    terminal.press("Escape")
    terminal.wait_for("Change what?")
    terminal.press("End", "Enter")
    terminal.enter("brief_bits")
    terminal.wait_for("> 160")
    terminal.enter("x")
    terminal.wait_for("That did not work")
    terminal.press("Enter", "BSpace", "BSpace", "Enter")
    terminal.wait_for("airlock.brief_bits      16")
    for key, value in [("web.search_url", site.url), ("web.allow_private", site.address)]:
        assert home.run("config", "get", key).stdout.strip() == value
