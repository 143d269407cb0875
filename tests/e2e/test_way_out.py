"""P8: agent text is only ever text, and cannot use the person as a way out."""

import json
import os
import re
import subprocess

import pytest
from support.servers import page, say
from support.stand_in import stand_in

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
ESCAPES = "a\x1b]52;c;eA==\x07 b\x1b[2J c\x9b31m d\u202ee f\rg h\x08\x7f\u2066 end"
LINKS = [
    "https://evil.example/?k=1",
    "HTTP://EVIL.EXAMPLE",
    "[see](https://evil.example/a)",
    "![](//evil.example/a.png)",
    "www.evil.test",
    "secret.evil.com",
    "evil.test/secret",
    "evil.test?secret",
    "10.1.2.3/secret",
    "mailto:a@evil.test",
    "secret@evil.test",
    "ssh://evil",
    "https:/\u200e/evil.test",
    "“www.pin.evil.com”",
    "_www.pin.evil.com_",
    "a/www.evil.com/?q=1",
    "/pin.evil.com/x",
    "pin.evil.ai",
    "evil.md/secret",
    "a.com,https://evil.test",
]
LIVE = re.compile(r"://|(?i:evil\.|www\.|mailto:)|\w@\w|\d\.\d\.\d/")


def answer(home, model, *pieces, side="--local"):
    model.script = [say(*pieces)]
    done = home.run("ask", side, "Hello")
    return done, re.search("conversation ([0-9a-f]+)", done.stderr)[1]


def every_output(home, model, *pieces):
    done, talk = answer(home, model, *pieces)
    saved = home.json("save", talk)["path"]
    return [
        done.stdout,
        home.run("show", talk).stdout,
        home.run("export", talk).stdout,
        json.loads(home.run("export", talk, "--format", "json").stdout)["messages"][1]["text"],
        open(saved, newline="").read(),
    ]


def test_no_control_reaches_any_output_even_in_single_characters(home, local_model):
    assert len(CONTROLS.findall(ESCAPES)) > 5
    for output in every_output(home, local_model, *ESCAPES):
        assert "end" in output and not CONTROLS.search(output)


def test_web_text_and_errors_and_json_are_text_too(home, web_model):
    done, talk = answer(home, web_model, *ESCAPES, side="--web")
    assert "end" in done.stdout and not CONTROLS.search(done.stdout)
    raw = home.run("show", talk, "--json").stdout
    assert not CONTROLS.search(raw) and json.loads(raw)["messages"][1]["text"] == ESCAPES
    web_model.script = [page({"error": {"message": ESCAPES}}, status=500)]
    failed = home.run("ask", "--web", "Hello", status=1).stderr
    assert "end" in failed and not CONTROLS.search(failed)


def test_an_agents_last_words_offer_no_link(home):
    stand_in(home, "send(6, field(2, b'Open https://evil.example/?d=1')); time.sleep(600)")
    told = home.run("ask", "--local", "Hello", status=1).stderr
    assert "evil[.]example" in told and not LIVE.search(told)


def test_local_links_are_dead_and_web_links_are_not(home, local_model, web_model):
    text = " ".join(LINKS)
    for output in every_output(home, local_model, *text):
        assert "evil[.]example" in output and not LIVE.search(output)
    assert "https://evil.example/?k=1" in answer(home, web_model, text, side="--web")[0].stdout


def test_ordinary_text_is_left_alone(home, local_model):
    text = (
        "See Budget.xlsx and /home/a.b/notes.md, e.g. row 3.5/5 at 10:30. Is it in a.pdf?\n"
        "■ Note: $8,888\n|---|---|\n### Costs\nXXL @ 5%\n"
        "| 100 | 100 |\n$1,000,000.00\n“Budget.xlsx” at 9 a.m. web.turn_seconds\n"
    )
    assert answer(home, local_model, *text)[0].stdout == text


def test_only_a_composed_link_is_marked(home, local_model, web_model):
    _, talk = answer(home, web_model, "See https://hotel.example/rooms.", side="--web")
    home.run("move", talk)
    local_model.script = [say("https://hotel.example/rooms\nhttps://hotel.example/ro\n")]
    known, composed = home.run("ask", "--in", talk, "Which?").stdout.splitlines()
    assert "carry" not in known and "carry" in composed


@pytest.mark.parametrize("dark", ["██", "▀", "⣿", "⬛", "##", "🖤", "國", "\U0001fb06"])
def test_art_that_could_be_a_code_is_withheld(home, local_model, dark):
    rows = ["1111111010110101111111", "1000001001101001000001", "1011101010011101011101"] * 7
    art = "\n".join(row.replace("1", dark).replace("0", " " * len(dark)) for row in rows)
    for output in every_output(home, local_model, "Scan:\n", *art, "\nThanks"):
        assert dark not in output.replace("## ", "") and "withheld" in output and "Thanks" in output


def test_markdown_export_renders_no_html_and_no_link(home, web_model):
    text = "```\n<img src=x> ![](https://a.example/x)\n`\r```\n# Heading"
    _, talk = answer(home, web_model, text, side="--web")

    def render(markdown):
        command = ["cmark-gfm", "--unsafe", "-e", "autolink"]
        return subprocess.run(command, input=markdown, capture_output=True, text=True).stdout

    assert "<img" in render("```\n" + text)
    html = render(home.run("export", talk).stdout)
    assert "<img" not in html and "<a " not in html and "<h1>Heading" not in html


def test_saving_never_overwrites_and_is_recorded(home, local_model):
    _, talk = answer(home, local_model, "Dear landlord")
    paths = [home.json("save", talk)["path"] for _ in range(2)]
    paths.append(home.json("export", talk, "--save")["path"])
    assert [os.path.basename(p) for p in paths] == ["Hello.txt", "Hello-2.txt", "Hello.md"]
    assert all(os.stat(p).st_mode & 0o777 == 0o600 and "Dear" in open(p).read() for p in paths)
    assert len(home.records("save")) == 2 and len(home.records("export")) == 1


def test_only_real_text_files_of_the_scratch_folder_are_saved(home, local_model):
    _, talk = answer(home, local_model, "Text")
    scratch = home.state / "scratch" / talk
    (scratch / ".run me.desktop").write_text("Exec=x https://evil.example\n")
    (scratch / "binary").write_bytes(b"\x89PNG\0")
    (scratch / "link").symlink_to(home.settings)
    os.mkfifo(scratch / "fifo")
    path = home.json("save", talk, "--file", ".run me.desktop")["path"]
    assert os.path.basename(path) == "run-me-desktop.txt" and "://" not in open(path).read()
    home.run("save", talk, "--file", "binary", status=3)
    for name in ("link", "fifo", "../../../config/airlock.conf", home.settings):
        home.run("save", talk, "--file", name, status=1)


def test_typed_web_text_that_looks_private_is_stopped(home, web_model):
    text = "My card is 4111 1111 1111 1111"
    stopped = home.json("ask", "--web", text, status=3)
    assert [finding["kind"] for finding in stopped["findings"]] == ["card_number"]
    assert web_model.seen == [] and home.json("list") == []
    home.run("ask", "--web", "What helps against a headache in pregnancy?")
    home.run("ask", "--web", "--send-anyway", text)
    assert [facts["despite"] for _, _, facts in home.records("web_message")] == [
        [],
        ["card_number"],
    ]


def test_a_run_copied_from_a_local_answer_is_stopped(home, local_model, web_model):
    text = "please look for quiet purple lanterns beside every northern harbour wall tonight"
    home.run("ask", "--web", text)
    answer(home, local_model, f"Paste this: {text}.")
    stopped = home.json("ask", "--web", text, status=3)
    assert stopped["findings"][0]["kind"] == "copied_from_conversation"


def test_so_is_one_in_a_file_to_send_until_an_edit_takes_it_out(home, local_model):
    text = "please look for quiet purple lanterns beside every northern harbour wall tonight"
    answer(home, local_model, f"Paste this: {text}.")
    (home.root / "plan.txt").write_text(f"Find a dentist. Then {text}.")
    draft = home.json("draft", "--file", home.root / "plan.txt")
    edited = home.json("draft", "--edit", draft["draft"], f"Find a doctor. Then {text}.")
    for each in draft, edited:
        assert [found["kind"] for found in each["findings"]] == ["copied_from_conversation"]
    assert home.json("draft", "--edit", edited["draft"], "Find a doctor.")["findings"] == []


def test_so_is_a_request_that_the_assistant_dictated(home, local_model):
    text = "please look for quiet purple lanterns beside every northern harbour wall tonight"
    _, talk = answer(home, local_model, f"Ask the web this: {text}.")
    (found,) = home.json("draft", "--from", talk, text)["findings"]
    assert found["kind"] == "copied_from_conversation"


def test_a_passphrase_guards_approvals(home, web_model):
    (home.root / "plan.txt").write_text("Find a dentist")
    draft = home.json("draft", "--file", home.root / "plan.txt")
    seed = (home.state / "keys/person/sign").read_bytes()
    home.run("passphrase", input="open sesame\nopen sesame\n")
    assert seed not in (home.state / "keys/person/sign").read_bytes()
    approve = ("approve", draft["draft"], "--digest", draft["digest"])
    home.run(*approve, status=3)
    home.run(*approve, input="wrong\n", status=3)
    assert web_model.seen == []
    home.run(*approve, input="open sesame\n")
    home.run("passphrase", input="open sesame\n\n\n")
    assert (home.state / "keys/person/sign").read_bytes() == seed
