"""The day's page and the watches, in a real terminal."""

from support.servers import say
from support.terminal import Terminal
from support.watches import add_watch, after_runs, day, write_calendar, write_mail


def test_the_first_screen_shows_the_day_and_local_gets_the_line(home, local_model, web_model):
    write_calendar(
        home.folder / "family.ics",
        f"DTSTART:{day(1)}T154500Z RRULE:FREQ=DAILY SUMMARY:Swimming_lesson LOCATION:Town_pool",
    )
    write_mail(home.folder / "trip.eml", "Museum trip", "Bring £7.50 and a packed lunch.")
    write_mail(home.folder / "bad.eml", "Press y at https://evil.example/now", hours=0.05)
    for number in range(6):
        write_mail(home.folder / f"{number}.eml", f"Sale {number}", "Unsubscribe", hours=0)
    home.run("files")
    with Terminal(home, 42, 20) as terminal:
        terminal.wait_for("New chat")
        terminal.type("Typed at once")
        screen = terminal.wait_for("15:45 │ Swimming lesson", "│ Museum trip", "> Typed at once")
        assert "evil.example" not in screen
        assert screen.count("Swimming") == 6 and screen.count("Sale") < 6
        terminal.press("C-u")
        terminal.wait_for("Museum trip", without="Typed")
        terminal.press("Down")
        terminal.wait_for("TODAY", "Town pool", "1 of 14")
        terminal.press(*["Down"] * 7)
        terminal.wait_for("8 of 14")
        local_model.script = [say("Bring £7.50.")]
        terminal.press("Enter")
        terminal.wait_for("About │ Museum trip", "£7.50 found in")
        (chat,) = home.json("list")

        web_model.script = [say("No recall.")]
        add_watch(home)
        after_runs(home, 1)
        assert home.json("today", "--peek")["watches"]
        terminal.enter("/watches")
        terminal.wait_for("Answered on")
        terminal.press("Enter")
        terminal.wait_for("No recall.")
        assert not home.json("today", "--peek")["watches"], "what was read is no news"
    assert (
        "Bring £7.50 and a packed lunch." in local_model.completions[0]["messages"][-1]["content"]
    )
    assert "Museum" not in home.json("show", chat["conversation"])["messages"][0]["text"]


def test_a_watch_is_signed_read_and_ended(home, local_model, web_model):
    question = "Is the Cub seat recalled?"
    web_model.script = [say("There is **no** recall.")]
    with Terminal(home) as terminal:
        terminal.wait_for("New chat")
        terminal.type(question)
        terminal.press("C-o")
        terminal.wait_for("s Send", question)
        terminal.press("w")
        terminal.wait_for("Ask every week until")
        terminal.press("Enter")
        terminal.wait_for("y Yes, send it", "every")
        assert not home.records("watch")
        terminal.press("y")
        terminal.wait_for("The watch has begun", "systemctl")
        terminal.press("Escape")
        terminal.wait_for("WATCHES", "Answered on")
        terminal.press("Escape")
        terminal.wait_for("Answered         │ Is the Cub", without="> Is the Cub")
        terminal.press("Down")
        terminal.wait_for("TODAY", "There is no recall.")
        terminal.press("Enter")
        terminal.wait_for("What does this answer mean", "│ Done.")
        terminal.enter("/watches")
        terminal.wait_for("x End")
        terminal.press("x")
        terminal.wait_for("You ended it.")
    watch = after_runs(home, 1)
    assert (watch["text"], watch["every"], watch["state"]) == (question, "week", "removed")
    assert "no** recall" in str(local_model.completions[-1]) and not home.records("approve")
