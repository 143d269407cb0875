"""The log does not say "NOT FOUND" of what has left."""

import hashlib

import pytest
from support.servers import page, say
from support.terminal import Terminal


def test_each_try_at_the_web_sides_model_is_on_disk_before_it_goes(home, web_model):
    on_disk = []
    replies = [
        page({"error": {"message": "Slow down"}}, status=429, Retry_After="1"),
        page({"error": {"message": "Unknown field: stream_options"}}, status=400),
        say("Hi"),
    ]

    def answer(_):
        on_disk.append(len(home.records("model_request")))
        return replies.pop(0)

    web_model.script = [answer] * 3
    talk = home.json("ask", "--web", "Hello")["conversation"]
    home.run("ask", "--local", "Hello")
    bodies = [seen.body for seen in web_model.seen if seen.path.endswith("/chat/completions")]
    assert on_disk == [1, 2, 3]
    assert home.records("model_request") == [
        (
            "model_request",
            talk,
            {
                "server": web_model.url,
                "model": "test",
                "size": len(body),
                "digest": hashlib.sha256(body).hexdigest(),
            },
        )
        for body in bodies
    ]
    assert home.json("audit", "verify")["ok"]


def test_the_web_sides_own_words_are_searched(home, web_model, local_model):
    web_model.script = [say("Fine."), say("Your policy is HX-4471-22.")]
    local_model.script = [say("The other is QQ-9983-10.")]
    talk = home.json("ask", "--web", "Hello")["conversation"]
    home.run("ask", "--in", talk, "What do you know?")
    home.run("move", talk)
    home.run("ask", "--in", talk, "And here?")
    [hit] = home.json("audit", "search", "hx 4471 22")
    assert hit["in_answer"] and hit["facts"]["text"] == "What do you know?"
    assert "The web assistant wrote it" in home.run("audit", "search", "hx447122").stdout
    assert "HX-4471-22" in home.run("audit", "show", hit["seq"]).stdout
    assert home.json("audit", "search", "QQ-9983-10") == []


def test_the_screen_shows_the_answer_that_matched(home, web_model):
    web_model.script = [say("Your policy is HX-4471-22.")]
    home.run("ask", "--web", "Hello")
    with Terminal(home) as terminal:
        terminal.wait_for("New chat")
        terminal.enter("/sent my policy number")
        terminal.wait_for("CANNOT TELL", '"my policy number"')
        terminal.enter("/hx447122")
        terminal.wait_for("FOUND ONCE. The web assistant wrote", "Your policy is [HX-4471-22]")


def test_a_description_is_not_taken_for_the_text(stored):
    for words in [
        "my policy number",
        "Did the wifi password leave?",
        "Anna's school",
        "IBAN",
        "Versicherungsnummer",
        "mi número de póliza",
        "mon numéro de sécu",
    ]:
        said = stored.run("audit", "search", words).stdout
        assert said.startswith("CANNOT TELL") and "NOT FOUND" not in said
        assert "the text itself" in said and f'Looked for the text "{words}"' in said
    for text in ["Dana Whitfield", "policy number 99-1234"]:
        said = stored.run("audit", "search", text).stdout
        assert said.startswith("NOT FOUND") and f'Looked for the text "{text}"' in said
    done = stored.run("audit", "search", "--json", "my policy number")
    assert done.stdout == "[]\n" and "the text itself" in done.stderr


@pytest.fixture
def talk(home, local_model):
    local_model.script = [say("The policy is HX-4471-22.")]
    return home.json("ask", "--local", "Which policy?")["conversation"]


def test_synced_folders_are_told_from_others(home, talk):
    (home.root / ".dropbox").mkdir()  # its settings
    for mark in ["a/.stfolder", "b/.sync_5f2c1d.db", "c/.dropbox.cache", "Dropbox/d"]:
        (home.root / mark).mkdir(parents=True)
    (home.root / "link").symlink_to("Dropbox/d")
    synced = ["a/deep/er", "b", "c", "link", "OneDrive - Büro", "Nextcloud2", "MEGA", "pCloudDrive"]
    synced += ["Google Drive/税金", "iCloud Drive"]
    for folder in [*synced, "Documents/out", "bigdrive", "multicloud", "mega", "Omega"]:
        (home.root / folder).mkdir(parents=True, exist_ok=True)
        home.set("outbox.folder", home.root / folder)
        assert bool(home.json("save", talk)["warning"]) == (folder in synced), folder
    assert len(home.records("synced")) == len(synced)


def test_what_goes_to_a_cloud_is_recorded_as_out_and_can_be_found(home, talk):
    cloud = home.root / "Dropbox"
    cloud.mkdir()
    home.run("save", talk)
    assert home.run("audit", "search", "HX-4471-22").stdout.startswith("NOT FOUND")
    home.set("outbox.folder", cloud)
    home.run("save", talk)
    home.run("export", talk, "--save")
    hits = home.json("audit", "search", "HX-4471-22")
    assert [(hit["direction"], hit["facts"]["of"]) for hit in hits] == [
        ("out", "save"),
        ("out", "export"),
    ]
    assert "HX-4471" not in home.run("audit", "export", "--public").stdout

    home.run("forget", talk)
    assert b"HX-4471" not in (home.state / "store/airlock.db").read_bytes()
    assert "cloud" in home.run("audit", "export", cloud / "log.jsonl").stderr
    assert "cloud" in home.run("backup", cloud / "backup").stderr
    assert "may be in 4 files that went to a cloud" in home.run("audit", "search", "HX-44").stdout
    assert home.json("audit", "verify")["ok"]


def test_a_person_is_asked_before_anything_goes_to_a_cloud(home, talk):
    cloud = home.root / "Nextcloud"
    cloud.mkdir()
    home.set("outbox.folder", cloud)
    for words in [("save", talk), ("backup", cloud / "b"), ("audit", "export", cloud / "log")]:
        with Terminal(home, words=words) as terminal:
            terminal.wait_for("Save it there? [y/N]")
            terminal.press("Enter")
            terminal.wait_for("Nothing was saved", "ended with 1")
    with Terminal(home) as terminal:
        terminal.wait_for("New chat")
        terminal.press("C-l")
        terminal.wait_for("Which policy?")
        terminal.press("Enter")
        terminal.wait_for("HX-4471-22")
        terminal.press("C-s")
        terminal.wait_for("› Plain text")
        terminal.press("Enter")
        terminal.wait_for("Save it to the cloud?", "› Do not save it")
        assert list(cloud.iterdir()) == [] and home.records("synced") == []
        terminal.press("Down")
        terminal.wait_for("› Save it there")
        terminal.press("Enter")
        terminal.wait_for("Saved", "left the house")
    with Terminal(home, words=("export", talk, "--save")) as terminal:
        terminal.wait_for("[y/N]")
        terminal.enter("y")
        terminal.wait_for("ended with 0")
    assert len(list(cloud.iterdir())) == len(home.records("synced")) == 2
