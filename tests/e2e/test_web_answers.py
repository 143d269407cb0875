"""The web side: code searches for a model with no tools, and answers are checked against pages."""

from urllib.parse import parse_qs, quote, urlsplit

import pytest
from support.agents import last_said
from support.servers import call, page, say

FILLER = "".join(
    f"<p>{'Many other things could be said here, and all of them are dull. ' * 6}{'x' * n}</p>"
    for n in range(40)
)
ARTICLES = {
    "Heat pump": "<p>A heat pump moves warmth from outdoors into a house.</p>"
    f"{FILLER}<p>The usual lifespan is <a href='/wiki/Year'>17 years</a>.</p>"
    f"{FILLER}<p>Its noise is about 48 decibels, and installation costs £9,400.</p>",
    "Lisbon": "<p>Lisbon is the capital of Portugal. Its population is 545,796.</p>",
    "Porto": "<p>Porto lies on the Douro. Its population is 231,800.</p>",
    "Wärmepumpe": "<p>Eine Wärmepumpe kostet 12.500 Euro.</p>",
}


def wikipedia(seen):
    """Like the real one, it finds only articles that have every word."""
    address = urlsplit(seen.path)
    for title, body in ARTICLES.items():
        if address.path == "/wiki/" + quote(title.replace(" ", "_")):
            return page(f"<title>{title}</title><main>{body}</main>")
    if address.path != "/w/api.php":
        return page("Gone", status=404)
    words = parse_qs(address.query)["srsearch"][0].lower().split()
    found = [title for title, body in ARTICLES.items() if all(w in body.lower() for w in words)]
    return page({"query": {"search": [{"title": title, "snippet": ""} for title in found]}})


@pytest.fixture
def online(home, site):
    home.set("web.allow_private", site.address)
    home.set("web.search", "wikipedia")
    home.set("web.search_url", site.url)
    site.answer = wikipedia
    return home


@pytest.fixture
def toolless(online):
    online.set("model.tools", "off")
    return online


def steps(turn, kind):
    return [step["subject"] for step in turn["activity"] if step["kind"] == kind]


def test_the_best_passages_come_with_the_question_in_one_request(toolless, web_model, site):
    web_model.script = [say("About seventeen years, and it costs $900.")]
    turn = toolless.json("ask", "--web", "What is the typical lifespan of a heat pump?")
    (request,) = web_model.completions
    assert "tools" not in request and "lifespan is 17 years" in last_said(web_model)
    assert len(last_said(web_model)) < 4500
    searches = steps(turn, "searched_web")
    assert searches == ["typical lifespan heat pump", "lifespan heat pump"]
    (holder,) = (source for source in turn["sources"] if source["holds"])
    assert holder["path"] == f"{site.url}/wiki/Heat_pump" and holder["kind"] == "page"
    assert holder["holds"] == ["seventeen years"] and turn["unsupported"] == ["$900"]
    assert turn["gaps"] == []


def test_a_follow_up_keeps_the_topic_and_thanks_searches_nothing(toolless, web_model, site):
    talk = toolless.json("ask", "--web", "What is a heat pump?")["conversation"]
    turn = toolless.json("ask", "--in", talk, "How much noise does it make?")
    assert steps(turn, "searched_web") == ["heat pump noise"]
    assert "48 decibels" in last_said(web_model)
    asked = len(site.seen)
    for thanks in ["Thanks, that was very helpful!", "Vielen Dank"]:
        turn = toolless.json("ask", "--in", talk, thanks)
        assert len(site.seen) == asked and turn["sources"] == turn["gaps"] == []
    turn = toolless.json("ask", "--in", talk, "What is the population of Lisbon?")
    assert steps(turn, "searched_web") == ["population Lisbon"]
    toolless.run("ask", "--in", talk, "And Porto?")
    assert "231,800" in last_said(web_model)


def test_a_brief_and_another_language_are_searched_by_their_key_words(toolless, web_model):
    brief = "Find out what is usual\n\nTask: compare prices\nAdults: 2\nKeywords: heat pump, noise"
    assert steps(toolless.json("ask", "--web", brief), "searched_web") == ["usual heat pump noise"]
    web_model.script = [say("Etwa 12500 €.")]
    turn = toolless.json("ask", "--web", "Wie viel kostet eine Wärmepumpe?")
    assert "12.500 Euro" in last_said(web_model) and turn["unsupported"] == []


def test_an_address_that_the_person_gave_is_opened(toolless, web_model, site):
    turn = toolless.json("ask", "--web", f"Summarise this page ({site.url}/wiki/Porto).")
    assert "Douro" in last_said(web_model) and steps(turn, "searched_web") == []
    turn = toolless.json("ask", "--web", f"Summarise {site.url}/missing")
    assert "no such page" in last_said(web_model) and "no such page" in turn["gaps"][0]


def test_a_search_that_is_blocked_or_empty_is_said_and_is_a_gap(toolless, web_model, site):
    turn = toolless.json("ask", "--web", "Where do wombats sleep?")
    assert "found nothing" in last_said(web_model) and "found nothing" in turn["gaps"][0]
    site.answer = lambda seen: page("Slow down", status=429)
    turn = toolless.json("ask", "--web", "What is the population of Lisbon?")
    assert len(steps(turn, "could_not_read")) == 1 and "could not be made" in turn["gaps"][0]
    assert "search failed" in last_said(web_model)


def test_duckduckgo_results_lead_to_their_own_pages(toolless, web_model, site):
    link = "/l/?uddg=" + quote(f"{site.url}/wiki/Porto", safe="") + "&rut=1"
    results = (
        f'<div class="web-result"><a href="{link}">Porto</a> <a href="{link}">A city</a></div>'
    )
    site.answer = lambda seen: page(results) if "/html" in seen.path else wikipedia(seen)
    toolless.set("web.search", "duckduckgo")
    turn = toolless.json("ask", "--web", "Porto")
    assert steps(turn, "opened_page") == [f"{site.url}/wiki/Porto"]


def test_a_model_with_tools_is_checked_and_keeps_its_sources(online, web_model, site):
    url = f"{site.url}/wiki/Lisbon"
    web_model.script = [call("fetch_page", url=url), say(f"It is a capital, of 9 parts. See {url}")]
    turn = online.json("ask", "--web", "Tell me about Lisbon")
    assert steps(turn, "searched_web") == [] and turn["unsupported"] == ["9"]
    web_model.script = [say("545796 people, in 9 parts.")]
    turn = online.json("ask", "--in", turn["conversation"], "What is its population?")
    assert "545,796" in last_said(web_model) and "tools" in web_model.completions[-1]
    assert turn["sources"][0]["path"] == url and turn["unsupported"] == ["9"]
