"""The first run."""

import hashlib
import re
import time
from contextlib import closing

from support.home import wait_for
from support.hosted import KEY, Gemini
from support.mirror import Mirror
from support.servers import Response, call, page
from support.terminal import Terminal

DOWN = "\x1b[B"


def test_a_few_questions_end_in_a_working_assistant(new_home, local_model, web_model, site):
    local_model.script, web_model.script = [call("get_time")], [call("get_time")]
    (new_home.folder / "Taxes").mkdir()
    Mirror(new_home, site)
    with Terminal(new_home) as terminal:
        terminal.wait_for("Step 1 of 7")
        terminal.expect("set-up")
        terminal.press("Down")
        for prompt, answer in [
            ("› A server that I have", ""),
            ("must be in your house", local_model.address),
            ("The server's key", ""),
            ("› The built-in model (safe", DOWN),
            ("may be anywhere", web_model.url),
            ("The server's key", ""),
            ("A download would help", ""),
            ("The embedder works", ""),
            ("› Share a folder", ""),
            ("> ~/Documents", "/Tax"),
            ("That path was not found", ""),
            ("> ~/Documents/Tax", "es"),
            ("Stop sharing", ""),
            ("› Tavily (no account; seen by Tavily)", ""),
            ("Who lives here?", "Dana Whitfield, Sam Whitfield"),
            ("Your street", ""),
            ("For none, just press Enter", ""),
            ("› Not now", ""),
            ("Health check", ""),
            ("Folders: Taxes", "Hello"),
        ]:
            terminal.wait_for(prompt)
            terminal.enter(answer)
        terminal.wait_for("Local │ Done.")
    assert "get_time" in local_model.received() and "get_time" in web_model.received()
    assert new_home.json("never-send", "count") == {"count": 2}
    assert new_home.json("config", "get", "web.search")["value"] == "tavily"


def test_leaving_set_up_makes_no_keys(new_home):
    with Terminal(new_home) as terminal:
        terminal.wait_for("Step 1 of 7")
        terminal.press("Escape")
        terminal.wait_for("Set-up was not finished", "ended with 1, tty restored")
    assert not (new_home.state / "keys").exists()


def test_settings_change_later(home, terminal, site):
    terminal.enter("/settings")
    terminal.wait_for("Change what?")
    terminal.press("F1")
    terminal.wait_for("Help", "The folders that Local can read", without="Change what?")
    terminal.press("F1", "Escape")  # the help has no help
    steps = [
        ("› The model", "Down Down Enter", "› Wikipedia", "End Up Enter", site.address),
        ("› Web search", "Down Down Down Down Enter", "Entries: 0", "Enter", "Biscuit the dog"),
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


def test_brave_needs_a_key_and_then_searches(home, terminal, web_model, site):
    site.pages["/res/v1/web/search"] = page({"web": {"results": []}})
    home.set("web.search_url", site.url)
    home.set("web.allow_private", site.address)
    home.set("web.search", "brave")
    terminal.enter("/settings")
    terminal.wait_for("› The model")
    terminal.press("Down", "Down", "Enter")
    for prompt, answer in [
        ("› Brave Search", ""),
        ("Paste your key", ""),
        ("Nothing was typed", ""),
        ("› Brave Search", ""),
        ("Paste your key", "sesame"),
    ]:
        terminal.wait_for(prompt)
        terminal.enter(answer)
    terminal.wait_for("Change what?")
    assert home.run("config", "get", "web.search_url").stdout.strip() == site.url
    terminal.press("Escape")
    terminal.wait_for("New chat")
    web_model.script = [call("web_search", query="heat pumps")]
    terminal.press("Tab")
    terminal.wait_for("To WEB")
    terminal.enter("Pumps?")
    terminal.wait_for('Searched the web for "heat pumps"', "Done.")
    assert site.seen[0].headers["X-Subscription-Token"] == "sesame"
    assert b"sesame" not in terminal.output()


def test_the_search_step_says_who_sees_the_searches_and_keeps_keys_apart(home, terminal):
    terminal.enter("/settings")
    terminal.wait_for("› The model")
    terminal.press("Down", "Down", "Enter")
    terminal.wait_for("› Wikipedia only")
    terminal.expect("search")
    terminal.press("Down", "Down", "Enter")
    terminal.wait_for("Paste your key for Kagi")
    terminal.enter("sesame")
    terminal.wait_for("Change what?")
    assert [path.name for path in (home.state / "secrets").glob("*_key")] == ["web.kagi_key"]


def test_a_server_that_is_not_taken_leaves_the_old_key(home, terminal, local_model, site):
    home.run("config", "set", "local.model_key", "-", input="sesame")
    terminal.enter("/settings")
    terminal.wait_for("› The model")
    terminal.press("Enter")
    for prompt, answer in [
        ("› A server that I have", ""),
        (f"> {local_model.url}", "\x15" + site.address),
        ("The server's key", "other"),
    ]:
        terminal.wait_for(prompt)
        terminal.enter(answer)
    terminal.wait_for("Which model?")
    terminal.press("C-q")
    terminal.wait_for("ended with 0")
    home.run("ask", "--local", "Hello")
    assert local_model.seen[-1].headers["Authorization"] == "Bearer sesame"


def test_the_model_s_questions_start_from_what_is_set(home, terminal, local_model, web_model):
    home.run("config", "set", "local.model_key", "-", input="sesame")
    terminal.enter("/settings")
    for prompt in [
        "› The model",
        "› A server that I have",
        f"> {local_model.url}",
        "leave it as it is",
        "› Another server",
        f"> {web_model.url}",
        "For a hosted model",
    ]:
        terminal.wait_for(prompt)
        terminal.press("Enter")
    terminal.wait_for("A download would help", "Your server still writes the answers")
    terminal.press("Escape")
    terminal.wait_for("Use this model")
    assert local_model.seen[-1].headers["Authorization"] == "Bearer sesame"


def test_going_back_from_the_list_and_from_the_trial_saves_nothing(home, local_model, site):
    local_model.pages["/v1/models"] = page({"data": [{"id": "test"}, {"id": "other"}]})
    Mirror(home, site)
    home.run("config", "set", "web.model_key", "-", input="sesame")
    before = home.json("config")
    with Terminal(home, 100, 30) as terminal:
        terminal.wait_for("New chat")
        terminal.enter("/settings")
        to_the_list = [("must be in your house", "Enter"), ("The server's key", "Enter")]
        for prompt, keys in [
            ("› The model", "Enter"),
            ("› A server that I have", "Enter"),
            *to_the_list,
            ("Which model?", "Escape"),
            *to_the_list,
            ("› test", "Down Enter"),
            ("› Another server", "Up Enter"),
            ("Local keeps your server", "Enter"),
        ]:
            terminal.wait_for(prompt)
            terminal.press(*keys.split())
        terminal.wait_for("The built-in model takes", "› Use this model")
        tried = home.json("config")
        assert (tried["local.model"], tried["web.model_url"]) == ("other", "")
        terminal.press("Down", "Enter")
        terminal.wait_for("› A server that I have")
    after = home.json("config")
    assert {key for key in after if after[key] != before[key]} == {
        "model.server",
        "model.embedding_file",
    }
    assert (home.state / "secrets/web.model_key").read_text().strip() == "sesame"


def test_each_side_is_offered_its_own_server_s_models(new_home, local_model):
    local_model.pages["/v1/models"] = page({"data": [{"id": "home-a"}, {"id": "home-b"}]})
    with closing(Gemini()) as hosted, Terminal(new_home) as terminal:
        terminal.wait_for("Step 1 of")
        terminal.press("Down", "Enter")
        for prompt, answer in [
            ("must be in your house", local_model.address),
            ("The server's key", ""),
            ("› home-a", "-b"),
            ("› The built-in model (safe", DOWN),
            ("may be anywhere", hosted.url + "/"),
            ("For a hosted model, paste", "sesami"),
            ("The server refused that key", KEY),
            ("› models/small", "large"),
        ]:
            terminal.wait_for(prompt)
            terminal.enter(answer)
        terminal.wait_for("Go on without it")
        settings = new_home.json("config")
    assert (settings["local.model"], settings["web.model"]) == ("home-b", "models/large")
    assert KEY not in local_model.received()


def test_a_model_that_fails_its_test_is_not_the_ready_choice(new_home, local_model):
    local_model.fallback = page({"error": {"message": "No such model"}}, status=404)
    with Terminal(new_home) as terminal:
        terminal.wait_for("Step 1 of 7")
        terminal.press("Down", "Enter")
        terminal.wait_for("must be in your house")
        terminal.enter(local_model.address)
        terminal.wait_for("The server's key")
        terminal.press("Enter")
        terminal.wait_for("› The built-in model (safe")
        terminal.press("End", "Enter")
        terminal.wait_for("Go on without it")
        terminal.press("Escape")
        terminal.wait_for("Something needs fixing", "› Choose another")


def test_a_refused_download_leads_to_the_next_choice(new_home, site):
    mirror = Mirror(new_home, site)
    mirror.refuse("/large.gguf")
    mirror.refuse("/embedder.gguf")
    with Terminal(new_home) as terminal:
        for words in [
            ["› The built-in model"],
            ["Fast: 1 MB", "Large: 1 MB", "Meaning: 1 MB", "› Download it"],
            ["Large could not be downloaded", "› Small: 1 MB", "a file or a server"],
            ["Small: 1 MB from", "› Download it"],
            ["goes on without the embedder"],
            ["There is no embedder", "for an answer", "› Use this model"],
        ]:
            terminal.wait_for(*words)
            terminal.press("Enter")
        terminal.wait_for("Shared folders")
    assert new_home.json("model")["file"].endswith("small.gguf")


def test_the_download_shows_progress_stops_and_goes_on(new_home, site):
    model = b"GGUF" + bytes(3_999_996)
    new_home.replace(
        "share/airlock/downloads.ini",
        f"[Tiny]\nuse = model\nurl = /tiny.gguf\nsize = {len(model)}\n"
        f"sha256 = {hashlib.sha256(model).hexdigest()}\n",
    )
    (new_home.root / "llama-server").symlink_to("/bin/true")
    new_home.env.update(HF_ENDPOINT=site.url, PATH=f"{new_home.root}:/usr/bin:/bin")
    trickle = [model[:1_990_000], *[lambda: time.sleep(0.1), b"\0"] * 900]
    site.pages["/tiny.gguf"] = Response(trickle, headers={"Content-Length": str(len(model))})
    with Terminal(new_home) as terminal:
        terminal.wait_for("› The built-in model")
        terminal.press("Enter")
        terminal.wait_for(f"Tiny: 4 MB from {site.address}", "› Download it")
        assert site.seen == []
        terminal.press("Enter")
        terminal.wait_for("█░", "Tiny: 2 MB of 4 MB", "Esc Stop")
        terminal.press("Escape")
        terminal.wait_for("› The built-in model")
        site.pages["/tiny.gguf"] = lambda seen: page(
            model[int(re.search(r"\d+", seen.headers["Range"])[0]) :], status=206
        )
        terminal.press("Enter")
        terminal.wait_for("here already", "› Download it")
        terminal.press("Enter")
        wait_for(lambda: [*new_home.path.glob("data/*.gguf")], "the whole file")
    assert next(new_home.path.glob("data/*.gguf")).read_bytes() == model


def test_a_list_is_edited_as_itself_with_a_line_for_each_value(home, terminal):
    (home.root / "tools").mkdir()
    home.set("web.agent_variables", "A=1", "B=2")
    terminal.enter("/settings")
    terminal.wait_for("› The model")
    terminal.press("End", "Enter")
    for name, answer in [
        ("web.agent_programs", f"{home.root}/tools"),
        ("web.agent_variables", "3"),
    ]:
        terminal.wait_for("All settings")
        terminal.enter(name)
        terminal.wait_for(f"─ {name} ─")
        terminal.enter(answer)
    terminal.wait_for("All settings")
    settings = home.json("config")
    assert settings["web.agent_programs"] == [f"{home.root}/tools"]
    assert settings["web.agent_variables"] == ["A=1", "B=23"]
    assert settings["local.folders"] == [str(home.folder)]


def test_leaving_searxng_takes_away_its_exception(home, terminal, site):
    home.set("web.search_url", site.url)
    home.set("web.allow_private", site.address, "printer.local:631")
    home.set("web.search", "searxng")
    terminal.enter("/settings")
    terminal.wait_for("› The model")
    terminal.press("Down", "Down", "Enter")
    terminal.wait_for("› SearXNG (your own server")
    terminal.press("Up", "Enter")
    terminal.wait_for("Change what?")
    assert home.json("config", "get", "web.allow_private")["value"] == ["printer.local:631"]


def test_a_file_that_was_withheld_wrongly_is_shown_from_the_settings(home, terminal):
    (home.folder / "Password.txt").write_text("A game show")
    terminal.enter("/settings")
    terminal.wait_for("Change what?")
    terminal.go_to("Files withheld")
    terminal.press("Enter")
    terminal.wait_for("› Withheld  Password.txt")
    terminal.press("Enter")
    terminal.wait_for("its name suggests", "› Keep it withheld")
    terminal.press("Down", "Enter")
    terminal.wait_for("› Shown     Password.txt")
    assert home.json("files")["counts"]["readable"] == 1
    terminal.press("Enter")
    terminal.wait_for("› Withheld  Password.txt")
    assert home.json("files")["counts"]["readable"] == 0


def test_a_backup_is_offered_with_a_passphrase_first(home, terminal):
    terminal.enter("/settings")
    terminal.wait_for("Change what?")
    terminal.go_to("Make a backup")
    for prompt, answer in [
        ("› Make a backup", ""),
        ("› Encrypt it with a passphrase", ""),
        ("write them", "open sesame"),
        ("Type it once more", "open sesami"),
        ("not the same", ""),
        ("write them", "open sesame"),
        ("Type it once more", "open sesame"),
        ("~/airlock-backup-", ""),
    ]:
        terminal.wait_for(prompt)
        terminal.enter(answer)
    terminal.wait_for("It is encrypted")
    (backup,) = home.root.glob("airlock-backup-*")
    assert home.json("restore", backup, input="open sesame\n")["complete"]
