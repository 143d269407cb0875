"""The ladder: no dead end, picks that are held back, known words, and follow-ups."""

import json

import pytest
from support.servers import say
from support.stand_in import answer_with

MANY = {
    "keywords": ["heat pump", "gas furnace", "cold climate", "ductless", "rebate", "installer"],
    "task": "check a quote",
    "places": ["Portland", "Oregon"],
    "money": ["price 14850 USD"],
    "quantities": ["3 tons", "20 years"],
    "dates": ["not a day"],
}


@pytest.fixture
def talk(home):
    return home.json("ask", "--local", "Hello")["conversation"]


def brief(home, model, talk, picks, *more, request="Is this quote fair?"):
    model.fallback = say(json.dumps(picks))
    return home.json("draft", "--from", talk, request, *more)


def edit(home, draft, *words):
    return home.json("draft", "--edit", draft["draft"], *words)


def approve(home, draft, **more):
    return home.json("approve", draft["draft"], "--digest", draft["digest"], **more)


def values(details):
    return {detail["value"] for detail in details}


def test_what_does_not_fit_is_held_back_with_its_price(home, local_model, talk):
    draft = brief(home, local_model, talk, MANY)
    assert 130 < draft["bits"] <= draft["budget"] == 160
    assert len(draft["details"]) + len(draft["held_back"]) == 12
    assert {"heat pump", "check a quote"} <= values(draft["details"]), "the first are taken first"
    for held in draft["held_back"]:
        assert held["value"] not in draft["text"].lower()
        assert draft["bits"] + held["bits"] > 160
    assert [removal["text"] for removal in draft["removed"]] == ["dates: not a day"]
    assert "budget is 160 bits" in json.dumps(local_model.completions[-1])


def test_one_too_many_of_a_kind_is_held_back(home, local_model, talk):
    colours = "red green blue black white pink brown".split()
    draft = brief(home, local_model, talk, {"keywords": colours})
    assert [(held["value"], held["reason"]) for held in draft["held_back"]] == [
        ("brown", "too_many")
    ]
    assert "brown" in edit(home, draft, "--take", "brown")["text"]


def test_a_pick_is_swapped_in_or_more_is_allowed_for_one_draft(home, local_model, web_model, talk):
    draft = brief(home, local_model, talk, MANY)
    held = draft["held_back"][0]
    over = edit(home, draft, "--take", held["value"])
    assert over["bits"] == draft["bits"] + held["bits"] > 160
    assert not any(detail["by_person"] for detail in over["details"])
    assert approve(home, over, status=None)["error"]["code"] == "limit"
    assert web_model.completions == []

    allowed = edit(home, over, "--allow-more")
    assert (allowed["text"], allowed["allowed_more"]) == (over["text"], True)
    approve(home, allowed)
    assert home.records("approve")[0][2]["allowed_bits"] == allowed["bits"]
    again = brief(home, local_model, talk, {"keywords": MANY["keywords"][:1]})
    assert (again["budget"], again["allowed_more"]) == (160, False)


def test_typing_a_held_back_pick_does_not_make_it_the_persons(home, local_model, talk):
    home.set("airlock.brief_bits", 20)
    draft = brief(home, local_model, talk, {"keywords": ["ductless heat pump"]})
    typed = edit(home, draft, "--add", "keyword=Ductless Heat-Pump")
    assert [(d["value"], d["by_person"]) for d in typed["details"]] == [
        ("ductless heat pump", False)
    ]
    assert typed["held_back"] == []


def test_only_what_would_cross_is_flagged(home, local_model, talk):
    picks = {"keywords": ["flights", "pregnant"]}
    assert len(brief(home, local_model, talk, picks)["findings"]) == 1
    home.set("airlock.brief_bits", 36)
    draft = brief(home, local_model, talk, picks)
    assert (values(draft["held_back"]), draft["findings"]) == ({"pregnant"}, [])


def test_the_first_rung_asks_no_agent_and_costs_nothing(home, local_model, web_model, talk):
    asked = len(local_model.completions)
    request = "What does Ferritin of 1.759 mean, for two Adults?"
    draft = home.json("draft", "--from", talk, "--level", "words", request + "\u200b")
    assert (draft["level"], draft["text"], draft["bits"]) == ("words", request, 0)
    assert len(local_model.completions) == asked
    approve(home, draft)
    assert web_model.completions[0]["messages"][-1]["content"].endswith(request)


def test_up_and_down_the_ladder(home, local_model, talk):
    home.run("notes", "add", "--shareable", "State: Oregon")
    local_model.fallback = say(json.dumps({"places": ["Oregon"], "keywords": ["ductless"]}))
    words = home.json("draft", "--from", talk, "--level", "words", "Find a heat pump")
    full = edit(home, words, "--level", "brief")
    asked = len(local_model.completions)
    known = edit(home, full, "--level", "known")
    bare = edit(home, known, "--level", "words")
    assert full["text"] == "Find a heat pump\nPlace: Oregon\nKeywords: ductless"
    assert known["text"] == "Find a heat pump\nPlace: Oregon"
    assert bare["text"] == "Find a heat pump"
    assert full["bits"] > known["bits"] > bare["bits"] == 0
    full = edit(home, bare, "--level", "brief")
    assert values(full["details"]) == {"oregon", "ductless"}
    assert len(local_model.completions) == asked, "the same picks serve all three rungs"

    local_model.fallback = say("Find ductless heat pumps")
    prose = edit(home, full, "--level", "prose")
    assert (prose["level"], prose["text"]) == ("prose", "Find ductless heat pumps")
    assert prose["findings"] == [], "what a rung held back was not taken out"
    assert edit(home, prose, "--level", "words")["text"] == "Find a heat pump"
    assert len(home.json("drafts")) == 1


def test_prose_keeps_the_spelling_of_words_that_the_person_wrote(home, local_model, talk):
    home.run("notes", "add", "--shareable", "Town: Coffs Harbour")
    local_model.fallback = say("Find the Labour office near Coffs Harbour in grey stone")
    draft = home.json("draft", "--from", talk, "--level", "prose", "Find the Labour office")
    assert draft["text"] == "Find the labour office near coffs harbour in gray stone"
    edited = draft["text"].replace("gray", "grey")
    assert edit(home, draft, edited)["text"] == edited


def flagged(draft):
    return {finding["text"] for finding in draft["findings"]}


def test_what_was_taken_out_stays_out_or_is_flagged(home, local_model, talk):
    picks = {"places": ["Évora"], "keywords": ["car", "dog"], "money": ["budget 180 USD"]}
    first = brief(home, local_model, talk, picks)
    drops = [f"--remove={value}" for value in values(first["details"])]
    left = edit(home, first, *drops, "--add=keyword=quiet")
    local_model.fallback = say("Find a room in Évora for $180 that cares for dogs and diabetes")
    prose = edit(home, left, "--level", "prose")
    assert flagged(prose) == {"évora", "180", "dogs", "diabetes"}
    shown = home.run("draft", "--edit", prose["draft"], "Find a room that takes dogs").stdout
    assert '"dogs" is back, though you took it out' in shown, "another edit clears no flag"
    (prose,) = home.json("drafts")

    asked = len(local_model.completions)
    back = edit(home, prose, "--level", "brief")
    assert (back["text"], back["details"]) == (left["text"], left["details"])
    assert (back["held_back"], back["findings"]) == ([], [])
    assert len(local_model.completions) == asked


def test_a_suggested_question_is_normalized_and_charged_to_the_assistant(home):
    question = "what does LOW ferritin mean"
    answer_with(home, "I cannot tell.", web_question=question)
    talk = home.json("ask", "--local", "Hello")["conversation"]
    assert home.json("drafts") == [], "only the person opens the airlock"
    draft = home.json("draft", "--from", talk, "--level", "words", question)
    assert draft["text"] == "What does low ferritin mean"
    assert draft["suggested"] and draft["bits"] > 40
    assert edit(home, draft, "What does ferritin mean")["bits"] > 30, "an edit keeps the author"
    own = home.json("draft", "--from", talk, "--level", "words", "Explain iron tests")
    assert own["bits"] == 0


def test_a_follow_up_carries_the_topic_and_the_webs_words_are_cheap(
    home, local_model, web_model, talk
):
    fresh = home.run("draft", "--from", talk, "More", "--follow-up", status=2)
    assert "nothing to follow up" in fresh.stderr
    picks = {"keywords": ["Larkfield Mutual"]}
    unheard = brief(home, local_model, talk, picks)["bits"]

    said = []
    for request, answer in [("Find insurers", "Try Larkfield Mutual."), ("Any good?", "Yes.")]:
        more = ["--follow-up"] if said else []
        draft = brief(home, local_model, talk, picks if said else {}, *more, request=request)
        assert draft["follows"] == len(said)
        web_model.script = [say(answer)]
        home.run("move", approve(home, draft)["conversation"], "--into", talk)
        heard = [message["content"] for message in web_model.completions[-1]["messages"][1:]]
        assert heard == [*said, draft["text"]]
        said += [draft["text"], answer]
    assert draft["bits"] < 15 < 50 < unheard
    assert [m["text"] for m in home.json("show", talk)["messages"][2:]] == said, "each once"
    home.run("audit", "verify")


def test_the_persons_signs_cross_and_the_assistants_do_not(home, local_model, web_model, talk):
    request = "¡Hola! ¿80 m² “baratos”? 🎉"
    draft = brief(home, local_model, talk, {"keywords": ["piso 🎉"]}, request=request + "\u200b")
    approve(home, draft)
    sent = web_model.completions[0]["messages"][1]["content"]
    assert sent.splitlines()[0] == request and sent.count("🎉") == 1


@pytest.mark.parametrize("zero", ["٠", "０", "𝟎"])
def test_a_card_that_is_typed_in_other_digits_is_still_found(home, talk, zero):
    card = "".join(chr(ord(zero) + int(digit)) for digit in "4539148803436467")
    draft = home.json("draft", "--from", talk, "--level", "words", f"Is {card} blocked?")
    assert [finding["kind"] for finding in draft["findings"]] == ["card_number"]
