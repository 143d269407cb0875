"""What an answer rests on is carried, stored and given back, on its own side only."""

from pathlib import Path

from support.stand_in import answer_with, stand_in
from support.stored_bytes import contents_below
from support.wire import pb

POLICY = {
    "path": "/home/x/Documents/policy.pdf",
    "text": "The excess is £185 for each claim.",
    "date": "2026-02-10",
    "title": "Home policy",
    "line": 12,
    "holds": ["£185"],
}
UNCHECKED = ["The figures in this answer were not checked."]


def grounds_of(value):
    return {key: value[key] for key in ("sources", "unsupported", "gaps")}


def task_of(home, *ask):
    stand_in(home, "say(task.hex()); done()")
    return pb.ToAgent.FromString(bytes.fromhex(home.json("ask", *ask)["reply"])).task


def test_a_turn_and_its_stored_message_have_the_same_grounds(home):
    answer_with(home, "£185, or £40", sources=[POLICY], unsupported=["£40"], gaps=["Words only."])
    for side in ("--local", "--web"):
        turn = home.json("ask", side, "Excess?")
        assert grounds_of(turn) == {
            "sources": [{**POLICY, "kind": "passage", "superseded": False}],
            "unsupported": ["£40"],
            "gaps": ["Words only."],
        }
        question, answer = home.json("show", turn["conversation"])["messages"]
        assert grounds_of(answer) == grounds_of(turn)
        assert grounds_of(question) == {"sources": [], "unsupported": [], "gaps": []}


def test_an_answer_with_no_grounds_is_said_to_be_unchecked(home):
    answer_with(home, "£185")
    turn = home.json("ask", "--local", "Excess?")
    assert grounds_of(turn) == {"sources": [], "unsupported": [], "gaps": UNCHECKED}
    assert home.json("show", turn["conversation"])["messages"][1]["gaps"] == UNCHECKED


def test_an_unfinished_answer_is_said_to_be_unchecked(home):
    stand_in(home, "say('£185')")
    turn = home.json("ask", "--local", "Excess?", status=1)
    assert turn["gaps"] == UNCHECKED
    assert home.json("show", turn["conversation"])["messages"][1]["gaps"] == UNCHECKED


def test_answers_of_the_first_release_get_no_complaint(stored):
    shown = [stored.json("show", item["conversation"]) for item in stored.json("list")]
    messages = [message for one in shown for message in one["messages"]]
    assert messages
    assert all(message["gaps"] == [] for message in messages)


def test_grounds_at_the_limits_are_kept_whole(home):
    sources = [{"path": f"/{n}", "text": "é" * 2000} for n in range(60)]
    answer_with(home, "Yes", sources=sources, unsupported=[str(n) for n in range(200)])
    turn = home.json("ask", "--local", "All?")
    assert [source["text"] for source in turn["sources"]] == ["é" * 2000] * 60
    assert (len(turn["unsupported"]), turn["gaps"]) == (200, [])


def test_grounds_past_the_limits_are_cut_and_the_turn_goes_on(home):
    sources = [{"path": f"/{n}", "text": "€" * 25000} for n in range(70)]
    answer_with(home, "Yes, £40", sources=sources, unsupported=["£40"])
    turn = home.json("ask", "--local", "All?")
    assert [source["path"] for source in turn["sources"]] == [f"/{n}" for n in range(60)]
    assert sum(len(source["text"].encode()) for source in turn["sources"]) <= 256 * 1024
    assert turn["unsupported"] == ["£40"]
    assert "too long to keep whole" in turn["gaps"][0]


def test_grounds_given_twice_break_the_rules(home):
    stand_in(home, "say('Yes'); send(8); send(8); done()")
    assert home.json("ask", "--local", "Well?", status=1)["error"]["code"] == "agent"
    assert len(home.records("violation")) == 1


def test_later_turns_get_the_grounds_of_the_latest_answers(home):
    answer_with(home, "£185", sources=[POLICY])
    chat = home.json("ask", "--local", "Excess?")["conversation"]
    for _ in range(7):
        home.run("ask", "--in", chat, "Again?")
    answers = task_of(home, "--in", chat, "And?").transcript[1::2]
    assert [len(answer.grounds.sources) for answer in answers] == [0] * 2 + [1] * 6
    assert answers[-1].grounds.sources[0].text == POLICY["text"]


def test_a_move_copies_them_the_web_gets_no_local_ones_and_forget_erases_them(home):
    answer_with(home, "£185", sources=[POLICY])
    local = home.json("ask", "--local", "Excess?")["conversation"]
    page = {"kind": "PAGE", "path": "https://a.example/", "text": "Fares start at £29."}
    answer_with(home, "£29", sources=[page])
    web = home.json("ask", "--web", "Fares?")["conversation"]
    told = task_of(home, "--in", web, "And?").SerializeToString()
    assert b"Fares start" in told and b"each claim" not in told

    home.run("move", web, "--into", local)
    texts = [s["text"] for m in home.json("show", local)["messages"] for s in m["sources"]]
    assert texts == [POLICY["text"], page["text"]]

    def stored_bytes():
        return b"".join(contents_below(home.state / "store").values())

    assert b"each claim" in stored_bytes()
    home.run("forget", local)
    assert b"each claim" not in stored_bytes() and b"Fares start" not in stored_bytes()


def test_the_command_line_keeps_the_notes_off_standard_output(home):
    answer_with(home, "It is £185.\nThe fee is £40.", sources=[POLICY], unsupported=["£40"])
    done = home.run("ask", "--local", "Excess?")
    assert done.stdout == "It is £185.\nThe fee is £40.\n"
    assert "? · Not found in the files, pages or your words: £40\n" in done.stderr
    assert "· £185 found in policy.pdf (10 Feb 2026)\n" in done.stderr

    chat = home.json("list")[0]["conversation"]
    shown = home.run("show", chat).stdout
    assert "local     | It is £185.\n        ? | The fee is £40.\n" in shown
    assert POLICY["text"] not in shown
    with_passages = home.run("show", chat, "--sources").stdout
    assert f"· {POLICY['path']}, line 12\n          | {POLICY['text']}\n" in with_passages


def test_a_moved_answer_is_not_said_to_be_compared_with_files_and_its_pages_are_inert(home):
    page = {"kind": "PAGE", "path": "https://a.example/x", "title": "Fares", "holds": ["£29"]}
    answer_with(home, "£29, or £40", sources=[page], unsupported=["£40"])
    chat = home.json("ask", "--web", "Fares?")["conversation"]
    assert '£29 found in "Fares" on a.example' in home.run("show", chat).stdout
    home.run("move", chat)
    shown = home.run("show", chat, "--sources").stdout
    assert "Not found in the pages or your words: £40" in shown and "a.example" not in shown


def test_sources_are_ordered_named_apart_and_folded(home):
    bills = [{"path": f"/bills/{n}.txt", "text": "£9", "holds": ["£9"]} for n in range(12)]
    sources = [
        {"path": "/notes.txt", "text": "Nothing"},
        {"path": "/2025/policy.pdf", "superseded": True, "holds": ["£150"], "date": "2025-02-01"},
        {**POLICY, "path": "/2026/policy.pdf"},
        {**POLICY, "path": "/2026/policy.pdf", "holds": ["3 May"]},
        {"path": "/Mail/cur/17.M2P3.host:2,S", "title": "Your visit", "holds": ["9:30"]},
        *bills,
    ]
    answer_with(home, "Much", sources=sources)
    assert home.run("ask", "--local", "All?").stderr.splitlines()[:-2] == [
        "  · £185; 3 May found in 2026/policy.pdf (10 Feb 2026)",
        '  · 9:30 found in "Your visit"',
        "  · £9 found in 0.txt",
        "  · £9 found in 1.txt",
        "  · £150 found in 2025/policy.pdf (1 Feb 2025, older version)",
        "  · Also looked at 2.txt; 3.txt and 9 more",
    ]


def test_exports_and_saved_answers_keep_the_warning(home):
    answer_with(home, "It is £185, or £40.", sources=[POLICY], unsupported=["£40"])
    chat = home.json("ask", "--local", "Excess?")["conversation"]
    exported = home.run("export", chat).stdout
    assert "It is £185, or £40 [not found]." in exported
    assert "£185 found in policy.pdf (10 Feb 2026)" in exported
    assert home.json("export", chat)["messages"][1]["unsupported"] == ["£40"]
    saved = home.json("save", chat)
    assert saved["unsupported"] == ["£40"]
    text = Path(saved["path"]).read_text()
    assert text.startswith("It is £185, or £40.\n") and text.endswith("or your words: £40\n")

    answer_with(home, "It is £185.", sources=[POLICY])
    home.run("ask", "--in", chat, "Sure?")
    assert Path(home.json("save", chat)["path"]).read_text() == "It is £185.\n"


def test_local_grounds_stay_text_and_offer_no_link(home):
    bait = "https://a.example/x \x1b]8;;b\x07\n```\n# Heading"
    source = {"path": "/" + bait, "text": bait, "title": bait, "date": bait, "holds": [bait]}
    sources = [{**source, "kind": kind} for kind in ("PASSAGE", "PAGE", "COMPUTED")]
    steps = [{"kind": "RAN_COMMAND", "subject": bait}]
    answer_with(home, "Yes", steps, sources=sources, unsupported=[bait, "192.0.2.7"], gaps=[bait])
    asked = home.run("ask", "--local", "Well?").stderr
    chat = home.json("list")[0]["conversation"]
    shown = home.run("show", chat, "--sources").stdout
    saved = Path(home.json("save", chat)["path"]).read_text()
    exports = [home.run("export", chat, "--format", form).stdout for form in ("md", "json")]
    for text in (asked, shown, saved, *exports):
        assert "a[.]example" in text and "192.0.2.7" not in text
        assert "://" not in text and "a.example" not in text and "\x1b" not in text
        assert "\n# Heading" not in text


def test_steps_read_as_plain_words_and_keep_their_detail(home):
    steps = [
        {"kind": "SEARCHED_FILES", "subject": "excess", "note": "by words only"},
        {"kind": "OPENED_FILE", "subject": POLICY["path"]},
        {"kind": "RAN_COMMAND", "subject": "awk '{s+=$2}' a | wc"},
        {"kind": "USED_TOOL", "subject": "tool call: todo_write", "note": "it failed"},
    ]
    answer_with(home, "Yes", steps)
    assert home.run("ask", "--local", "Well?").stderr.splitlines()[:4] == [
        '  Searched your files for "excess" (by words only)',
        "  Opened policy.pdf",
        "  Ran a command in its scratch folder",
        "  Took another step (it failed)",
    ]
    chat = home.json("list")[0]["conversation"]
    assert "folder: awk '{s+=$2}' a | wc" in home.run("show", chat, "--sources").stdout
    assert home.json("show", chat)["messages"][1]["activity"][2]["subject"] == steps[2]["subject"]
