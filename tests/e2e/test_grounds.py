"""What an answer rests on is carried, stored and given back, on its own side only."""

from support.stand_in import answer_with, stand_in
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
        return b"".join(path.read_bytes() for path in (home.state / "store").iterdir())

    assert b"each claim" in stored_bytes()
    home.run("forget", local)
    assert b"each claim" not in stored_bytes() and b"Fares start" not in stored_bytes()
