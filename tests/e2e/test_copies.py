"""The scan asks the index for copied text, and what it could not check is shown before sending."""

import random
import sqlite3
from contextlib import closing

import pytest
from support.build import LIBEXEC
from support.documents import pdf, png, scan, typeset
from support.findings import found, gaps
from support.home import link_or_copy, wait_for
from support.terminal import Terminal
from support.worker import cases, work, write_index

PLANS = [case["plan"] for case in cases("ordinary_plans.jsonl")]
WORDS = sorted({word for word in " ".join(PLANS).lower().split() if word.isalpha()})

# None has seven words in a row that the normalizer leaves as they are.
STYLED = [
    "My neighbour has organised the grey jewellery in her favourite colour at the centre",
    "The biopsy is on the 14th of March 2027 at the clinic and costs £1,200.00 in all",
    "She owes us twenty-five thousand dollars and has paid 3 per cent of it so far",
    "He doesn't know that we can't pay and I won't tell him that it's gone",
    "Take two tablets of 0.50mg at 08:00 P.M. and one with 250ug on the 3rd day",
    "We are away from 10 to 17 July 2027 and the key is with Dan & his wife",
    "Die Biopsie ist am 14. März 2027 in Ulm und kostet uns 1.200,50 € dort",
    "La biopsia es el 2 de junio de 2027 en Vigo y nos cuesta 1.200,50 € más",
]


@pytest.fixture(scope="module")
def styled(tmp_path_factory):
    files = [(f"{n}.txt", f"Diary.\n\n{text}.\n\nMore.") for n, text in enumerate(STYLED)]
    return write_index(tmp_path_factory.mktemp("styled"), files)


@pytest.mark.parametrize("number", range(len(STYLED)))
def test_a_copy_is_found_whatever_the_normalizer_made_of_it(number, styled):
    draft = work("MAKE_PROSE", STYLED[number], folder=styled)
    assert draft.text.lower() != STYLED[number].lower()
    typed = work("CHECK_TYPED", draft.text, folder=styled)
    for worked in (draft, typed):
        copies = [f for f in worked.findings if f.note == f"{number}.txt"]
        assert sum(len(f.text) for f in copies) > len(draft.text) * 0.7, (draft.text, worked)


def test_the_style_may_be_on_either_side(tmp_path):
    plain = work("MAKE_PROSE", STYLED[0]).text
    write_index(tmp_path, [("us.txt", plain)])
    assert [f.note for f in work("CHECK_TYPED", STYLED[0], folder=tmp_path).findings] == ["us.txt"]
    assert found(work("CHECK_TYPED", plain, local_texts=[STYLED[0]]))


def test_other_figures_in_like_words_are_no_copy(styled):
    text = "The biopsy is on 2 June 2031 at the clinic and costs $95 in all. My grey jewelry."
    assert found(work("CHECK_TYPED", text, folder=styled)) == []


def test_the_shortest_copy_is_found_at_any_place_in_a_long_file(tmp_path):
    """The same text as a local answer is read whole, so it says what there is to find."""
    seeded = random.Random(1)
    words = [
        seeded.choice(WORDS) if seeded.random() < 0.97 else f"ZX{seeded.randrange(10**7, 10**8)}"
        for _ in range(20_000)
    ]
    text = " ".join(words)
    write_index(tmp_path, [("long.txt", text)])
    with closing(sqlite3.connect(f"file:{tmp_path}/index.db?immutable=1", uri=True)) as index:
        ends = [t.split()[-3:] for (t,) in index.execute("SELECT text FROM stretches")][:-1]
    across = [text[: text.index(" ".join(end))].count(" ") for end in ends]
    starts = across[:20] + [seeded.randrange(len(words) - 7) for _ in range(15)]
    numbers = [word[2:] for word in words if word.startswith("ZX")]
    parts = [" ".join(words[at : at + 7]) for at in starts] + seeded.sample(numbers, 8)
    typed = " qqq ".join(parts)
    whole = [text for _, text in found(work("CHECK_TYPED", typed, local_texts=[text]))]
    asked = [text for _, text in found(work("CHECK_TYPED", typed, folder=tmp_path))]
    assert len(whole) > 30 and sorted(asked) == sorted(whole)


def test_only_the_files_that_share_a_print_are_read(tmp_path):
    rows = "".join(f"2027-03-14,Rent,1487.20,97201,2019,{word},\n" for word in WORDS)
    write_index(tmp_path, [("bank.csv", rows), ("diary.txt", "His file is 58213946.")])
    with closing(sqlite3.connect(tmp_path / "index.db")) as index, index:
        index.execute("DELETE FROM files WHERE path = 'bank.csv'")  # to read it is now an error
    worked = work(
        "CHECK_TYPED", "Is 58213946 due 2027-03-14, in 97201, as in 2019?", folder=tmp_path
    )
    assert (found(worked), gaps(worked)) == ([("COPIED_FROM_FILE", "58213946")], [])
    assert gaps(work("CHECK_TYPED", rows[:200], folder=tmp_path)) == ["FILES_NOT_CHECKED"]


def test_a_removed_file_leaves_no_prints(home):
    (home.folder / "diary.txt").write_text("His file is 58213946.")
    refused = home.json("ask", "--web", "What is 58213946?", status=3)
    assert refused["findings"][0]["note"].endswith("diary.txt") and refused["gaps"] == []
    (home.folder / "diary.txt").unlink()
    assert home.json("ask", "--web", "What is 58213946?")["gaps"] == []
    home.run("down")
    with closing(sqlite3.connect(home.state / "index/index.db")) as index:
        assert index.execute("SELECT count(*) FROM prints").fetchall() == [(0,)]


def break_the_index(home):
    home.run("files")
    home.replace("libexec/airlock/cell/indexer", "#!/bin/sh\nexit 1\n")


def test_a_gap_stops_a_message_until_it_is_sent_anyway(home, web_model):
    assert home.json("ask", "--web", "Hello")["gaps"] == []
    break_the_index(home)
    refused = home.json("ask", "--web", "Hello", status=3)
    assert (refused["findings"], refused["gaps"]) == ([], ["files_not_checked"])
    assert "not compared with all" in home.run("ask", "--web", "Hello", status=3).stderr
    assert len(web_model.completions) == 1
    assert home.records("stopped")[0][2] == {"findings": [], "gaps": ["files_not_checked"]}

    turn = home.json("ask", "--web", "--send-anyway", "Hello")
    assert "could not be compared" in turn["gaps"][0]
    recorded = [facts.get("gaps") for _, _, facts in home.records("web_message")]
    assert recorded == [None, ["files_not_checked"]]
    with home.database() as db:  # what is stored with an answer is replayed to the web's agent
        stored = "SELECT 1 FROM messages WHERE instr(activity, CAST('compared' AS BLOB))"
        assert not db.execute(stored).fetchall()


def send_as_it_is(terminal):
    terminal.press("End")
    terminal.wait_for("› Send it as it is")
    terminal.press("Enter")


def test_sending_past_a_gap_does_not_send_past_what_is_then_found(home, web_model):
    break_the_index(home)
    (home.folder / "diary.txt").write_text("His file is 58213946.")
    with Terminal(home) as terminal:
        terminal.wait_for("New chat")
        terminal.press("Tab")
        terminal.wait_for("To WEB")
        terminal.enter("What is 58213946?")
        terminal.wait_for("could not be fully checked", "not compared with all of your files")
        indexer = home.own_prefix() / "libexec/airlock/cell/indexer"
        indexer.unlink()
        link_or_copy(LIBEXEC / "cell/indexer", indexer)
        send_as_it_is(terminal)
        terminal.wait_for("this looks private", "58213946", without="Wait for")
    assert web_model.completions == []


def test_photos_that_wait_are_asked_about_once(home, web_model):
    home.replace("libexec/airlock/cell/glance", "#!/bin/sh\n: >/index/glanced\nexec sleep 600\n")
    picture = png(scan(pdf(typeset(["Receipt for a lawnmower"], top=200), size=(595, 240))))
    (home.folder / "photo.png").write_bytes(picture)
    home.run("up")
    wait_for((home.state / "index/glanced").exists, "the photo to be in hand")
    assert "photos and scans" in home.json("ask", "--web", "From a program")["gaps"][0]
    with Terminal(home) as terminal:
        terminal.wait_for("New chat")
        terminal.press("Tab")
        terminal.wait_for("To WEB")
        terminal.enter("First")
        terminal.wait_for("could not be fully checked", "photos and scans", "› Wait for")
        terminal.press("Enter")
        terminal.wait_for("Not sent yet", "Reading your files: 0 of 1")
        terminal.press("Escape")
        terminal.wait_for("> First", without="Not sent yet")
        assert len(web_model.completions) == 1
        terminal.press("Enter")
        terminal.wait_for("could not be fully checked")
        send_as_it_is(terminal)
        terminal.wait_for("Web   │ Done.")
        terminal.enter("Second")
        wait_for(lambda: len(web_model.completions) == 3, "the second message")
    recorded = [facts["gaps"] for _, _, facts in home.records("web_message")]
    assert recorded == [["pictures_not_checked"]] * 3
