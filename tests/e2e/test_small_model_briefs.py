"""For a model without tools, code finds a brief's facts and figures, and the model only chooses."""

import json

import pytest
from support import briefs
from support.servers import say


def draft(home, model, document, request, picks):
    (talk,) = briefs.start_talks(home, [{"document": document}])
    model.fallback = say(json.dumps(picks))
    made = home.json("draft", "--from", talk, request)
    schema = model.completions[-1]["response_format"]["json_schema"]["schema"]
    return made["text"].split("\n")[1:], schema["properties"]


@pytest.mark.parametrize("language", briefs.JOBS)
def test_the_model_is_shown_no_private_value(home, local_model, language):
    home.set("model.tools", "off")
    for job in briefs.JOBS[language]:
        draft(home, local_model, job["document"], job["request"], {"keywords": []})
        shown = json.dumps(local_model.completions[-1], ensure_ascii=False)
        assert job["request"] in shown and not any(value in shown for value in job["private"])


def test_rules_add_the_task_and_figures_and_a_negation_stays(home, local_model):
    home.set("model.tools", "off")
    facts = "Three people in Bergen, no gluten, under €90 a week."
    picks = {"keywords": ["no gluten"] * 6, "place": "Bergen"}
    lines, offered = draft(home, local_model, facts, "Plan our meals", picks)
    assert offered["keywords"]["items"]["enum"] == ["Bergen", "no gluten"]
    assert offered["place"]["enum"] == ["Bergen", "none"]
    assert lines == [
        "Task: plan meals",
        "Place: Bergen",
        "People: 3",
        "Budget: about 90 EUR a week",
        "Keywords: no gluten",
    ]


def test_a_larger_model_may_choose_only_shareable_notes(home, local_model):
    home.run("notes", "add", "--shareable", "Car: 2019 Subaru Outback")
    home.run("notes", "add", "Car key: in the blue vase")
    picks = {"notes": ["Car: 2019 Subaru Outback"]}
    lines, offered = draft(home, local_model, "Hello", "Find tyres for the car", picks)
    assert "vase" not in json.dumps(offered) and "Subaru" in json.dumps(offered["notes"])
    assert "Subaru Outback" in "".join(lines)


def test_the_facts_come_from_the_file_that_the_last_answer_used(home, local_model):
    home.set("model.tools", "off")
    (home.folder / "policy.txt").write_text("The Skoda's premium is $547.85 a year.")
    (home.folder / "advert.txt").write_text("Find cheaper insurance with Zebra today.")
    local_model.script = [say("It is $547.85.")]
    talk = home.json("ask", "--local", "What is the premium?")["conversation"]
    local_model.fallback = say("{}")
    home.run("draft", "--from", talk, "Find cheaper insurance")
    shown = json.dumps(local_model.completions[-1])
    assert "Skoda" in shown and "Zebra" not in shown
