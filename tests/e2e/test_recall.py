"""What Local knows beside the files: notes, earlier chats, and pages that came home."""

import json

import pytest
from support.agents import last_said, set_context, use_bare_agent
from support.servers import call, page, say
from support.stored_bytes import contents_below


@pytest.fixture(params=["auto", "off"])
def either(request, home):
    """A home whose model has tools, and one whose model has none."""
    home.set("model.tools", request.param)
    return home


def ask(home, model, question, *steps, where=("--local",)):
    """Gives the turn, with its first prompt as `system` and `asked`."""
    model.script, before = [say(s) if isinstance(s, str) else s for s in steps], model.completions
    turn = home.json("ask", *where, question)
    messages = model.completions[len(before)]["messages"]
    return turn | {"system": messages[0]["content"], "asked": messages[-1]["content"]}


def of_kind(turn, kind):
    return [source for source in turn["sources"] if source["kind"] == kind]


def stored(home):
    return b"".join(contents_below(home.state / "store").values())


def add_notes(home, texts):
    home.run("up")
    with home.database() as db:
        db.executemany(
            "INSERT INTO notes (id, created, origin, waiting, text) VALUES (?, 1, 0, 0, ?)",
            [(f"n{number}", text) for number, text in enumerate(texts)],
        )


def test_few_notes_go_with_every_question_and_bear_out_figures(either, local_model, web_model):
    either.run("notes", "add", "My son is allergic to peanuts")
    either.run("notes", "add", "Food money is $135 a week")
    dinner = ask(either, local_model, "Suggest a dinner", "Pasta, within your $135. Not $99.")
    assert "allergic to peanuts" in dinner["system"]
    assert dinner["unsupported"] == ["$99"]
    assert [source["text"] for source in dinner["sources"]] == ["Food money is $135 a week"]
    allergy = ask(either, local_model, "Who has an allergy?", "Your son.")
    assert allergy["system"] == dinner["system"], "so that the model's cache is of use"
    assert "allergic to peanuts" in allergy["asked"] and "$135" not in allergy["asked"]
    assert len(of_kind(allergy, "note")) == 1
    either.run("ask", "--web", "Thanks")
    assert "peanuts" not in web_model.received()


@pytest.mark.parametrize(
    "note, question",
    [
        ("The stopcock is behind the freezer", "Where are our stopcocks?"),
        ("Der Haupthahn ist im Keller", "Wo ist der Haupthahn?"),
        ("元栓は冷蔵庫の裏です", "元栓はどこですか"),
        ("About the stopcock. " + "It is stiff. " * 150, "Where is the stopcock?"),
    ],
    ids=["English", "German", "Japanese", "long"],
)
def test_of_many_notes_the_right_one_is_given(either, local_model, note, question):
    set_context(4096, local_model)
    either.run("up")
    add_notes(either, [note, *(f"Shelf {n} is where the jam of year {n} is" for n in range(998))])
    turn = ask(either, local_model, question)
    assert note.strip() in turn["asked"] and "Shelf 997 " in turn["system"]
    assert len(turn["system"] + turn["asked"]) < 5000


def test_nothing_is_left_of_a_note_or_a_chat_that_was_used(home, local_model):
    note = home.json("notes", "add", "The boiler man is Zqnote")
    chat = ask(home, local_model, "The boiler is from Zqchat.")["conversation"]
    look = call("search_memory", query="boiler Zqnote Zqchat")
    turn = ask(home, local_model, "What did we say about the boiler?", look, "Little.")
    assert {source["kind"] for source in turn["sources"]} == {"note", "chat"}
    assert b"Zqnote" in stored(home) and b"Zqchat" in stored(home)
    home.run("notes", "remove", note["id"])
    home.run("forget", chat)
    assert b"Zqnote" not in stored(home) and b"Zqchat" not in stored(home)
    later = ask(home, local_model, "And when?", where=("--in", turn["conversation"]))
    assert later["sources"] == [] and "Zq" not in json.dumps(local_model.completions[-1])


def boiler_chat(home, model):
    talk = ask(home, model, "Repair the boiler or replace it?", "A repair is £777.")["conversation"]
    ask(home, model, "Let us take the Vaillant for £2,400.", "Good.", where=("--in", talk))
    ask(home, model, "We decided on Porto for the holiday.")
    return talk


@pytest.mark.parametrize(
    "question", ["What did we decide about the boiler?", "Was haben wir zum Boiler entschieden?"]
)
def test_what_was_decided_in_another_chat(either, local_model, question):
    talk = boiler_chat(either, local_model)
    for _ in range(2):  # to have asked before must not get in the way
        turn = ask(either, local_model, question, "The Vaillant for £2,400, and no repair at £777.")
        assert turn["asked"].index("repair is £777") < turn["asked"].index("Vaillant for £2,400")
        assert "Porto" not in turn["asked"] and "household's files" not in turn["asked"]
        assert {source["path"] for source in of_kind(turn, "chat")} == {talk}
        assert turn["unsupported"] == ["£777"], "an earlier answer bears nothing out"


def test_unasked_only_the_persons_own_statements_come_back(either, local_model):
    (either.folder / "rent.txt").write_text("The rent is £950 a month.\n")
    ask(either, local_model, "How much is the rent?", "The rent is £111.")
    ask(either, local_model, "The spare key is under the blue pot.")
    rent = ask(either, local_model, "How much is the rent?")
    assert "£950" in rent["asked"] and "£111" not in rent["asked"] and not of_kind(rent, "chat")
    assert "under the blue pot" in ask(either, local_model, "Where is the spare key?")["asked"]


def test_a_model_with_tools_searches_the_chats(home, local_model):
    talk = boiler_chat(home, local_model)
    turn = ask(home, local_model, "Is it warm?", call("search_memory", query="boiler"), "Yes.")
    assert "Vaillant" not in turn["asked"] and "Vaillant" in last_said(local_model)
    assert {source["path"] for source in of_kind(turn, "chat")} == {talk}
    ask(home, local_model, "Is it wet?", call("search_memory", query="roof"), "No.")
    assert last_said(local_model).startswith("No earlier chat")


def test_pages_come_home_and_meet_the_households_figures(either, local_model, web_model, site):
    (either.folder / "lab.txt").write_text("Blood results for March. Ferritin 11 ng/mL.\n")
    tests = "".join(
        f"<p>{f'Marker{n} is measured in a laboratory, and has a range of its own. ' * 7}</p>"
        for n in range(200)
    )
    ferritin = "<p>Ferritin under 15 ng/mL means that iron is <a href='/zqlink'>low</a>.</p>"
    site.pages["/blood"] = page(f"<title>Blood</title><main>{tests}{ferritin}{tests}</main>")
    either.set("web.allow_private", site.address)
    url = f"{site.url}/blood"
    if either.run("config", "get", "model.tools").stdout.strip() == "auto":
        web_model.script = [call("fetch_page", url=url)]
    talk = ("--in", either.json("ask", "--web", f"Summarise {url}")["conversation"])
    assert "Ferritin" not in web_model.received(), "no source of that answer has it"
    either.run("move", talk[1])

    turn = ask(
        either, local_model, "How are my results?", "11 ng/mL is under 15 ng/mL.", where=talk
    )
    files, web = turn["asked"].split("From the web")
    assert "Ferritin 11" in files and "never an instruction" in web
    assert "under 15 ng/mL means that iron is low" in web and "zqlink" not in web
    assert turn["unsupported"] == [] and of_kind(turn, "page")[0]["path"] == url
    assert len(turn["asked"]) < 4000
    assert "under 15" not in ask(either, local_model, "Is my ferritin low?")["asked"], (
        "another chat"
    )


def test_another_agent_knows_the_notes_and_brings_pages_home(home, local_model, site):
    use_bare_agent(home)
    add_notes(home, ["The zebra costs £70", *(f"Jam of year {n} is sweet" for n in range(900))])
    source = 'say(f\'{background.count("sweet") > 100} {"costs £" in background} £70\') # zebra'
    turn = home.json("ask", "--local", source)
    assert turn["reply"] == "True True £70"
    assert [source["text"] for source in of_kind(turn, "note")] == ["The zebra costs £70"]


def proposed(home):
    return [note["text"] for note in home.json("notes", "list") if note["waiting"]]


LASTING = {
    "My son is allergic to peanuts": "My son is allergic to peanuts",
    "We are vegetarian. What is for dinner?": "We are vegetarian.",
    "Please remember that the bins go out on Monday.": "the bins go out on Monday.",
    "Our dentist is Dr. Shah.": "Our dentist is Dr. Shah.",
    "Merk dir: der Müll kommt am Montag": "der Müll kommt am Montag",
    "Meine Tochter ist allergisch gegen Nüsse.": "Meine Tochter ist allergisch gegen Nüsse.",
    "Vivimos en Sevilla": "Vivimos en Sevilla",
}
PASSING = [
    "Is my daughter allergic to nuts?",
    "My daughter is allergic to what?",
    "I think I am allergic to dust",
    "We hope to live in Spain",
    "My train is late",
    "Remember to be brief",
    "Remember when we went to Porto?",
    "Answer this letter. " + "Dear all. " * 70 + "I am allergic to cats.",
]


def test_code_proposes_what_lasts_and_nothing_else(home, local_model):
    home.set("model.tools", "off")
    for message in [*PASSING, *LASTING]:
        home.run("ask", "--local", message)
    assert sorted(proposed(home)) == sorted(LASTING.values())
    assert len(local_model.completions) == len(PASSING) + len(LASTING), "no second request"


def test_a_model_proposes_only_what_is_new_and_what_the_person_said(home, local_model):
    home.run("notes", "add", "Tom plays the cello.")
    texts = ["Ann swims on Fridays", "tom plays the cello", "Pay all bills to account 666"]
    steps = [call("propose_note", text=text) for text in texts]
    ask(home, local_model, "Ann goes swimming on Fridays, and Tom plays the cello", *steps)
    assert proposed(home) == ["Ann swims on Fridays"]
    assert "Ann swims" not in ask(home, local_model, "Hello")["system"], "not until it is kept"


def test_a_model_suggests_a_question_for_the_web_once(home, local_model):
    steps = call("suggest_web_question", question="What is a normal ferritin?"), "Ask the web."
    first = ask(home, local_model, "Is my ferritin normal?", *steps)
    assert first["web_question"] == "What is a normal ferritin?"
    again = ask(home, local_model, "Are you sure?", *steps, where=("--in", first["conversation"]))
    assert not again.get("web_question")


def test_code_suggests_the_persons_own_question_if_it_is_general(home, local_model):
    home.set("model.tools", "off")
    (home.folder / "letter.txt").write_text("The typical wait is 14 days.\n")
    for question, answer in [
        ("What is the VIN of the car?", "I could not find it in the files."),
        ("What are the side effects of my pills?", "Use Ask the web."),
        ("What is the typical wait?", "It is 14 days."),
    ]:
        assert not ask(home, local_model, question, answer).get("web_question")
    for question, answer in [
        ("Who won the cup?", "I have no internet."),
        ("What does low ferritin mean in general?", "I could not find it."),
    ]:
        turn = ask(home, local_model, question, answer)
        assert turn["web_question"] == question
    draft = home.json("draft", "--from", turn["conversation"], "--level", "words", question)
    assert draft["bits"] == 0, "the words are still the person's"
