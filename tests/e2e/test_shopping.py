"""General search services, from the question to what the model is given."""

import json

import pytest
from support.agents import last_said
from support.searches import KEY, SERVICES, exa_says
from support.servers import call, page, say


@pytest.fixture
def online(home, site):
    home.set("web.allow_private", site.address)
    home.set("web.search_url", site.url)
    home.set("web.ollama_key", KEY)
    home.set("web.kagi_key", KEY)
    site.pages |= dict(SERVICES.values())
    return home


def test_each_service_finds_a_hotel(online, web_model):
    for service in SERVICES:
        online.set("web.search", service)
        web_model.script = [call("web_search", query="hotel near the canal")]
        step = online.json("ask", "--web", "Find a hotel")["activity"][0]
        given = last_said(web_model)
        assert step["kind"] == "searched_web" and service in step["note"].lower()
        assert "1. Hôtel du Nord\nhttps://nord.example/\nRooms < 90 € & breakfast" in given
        assert "Near the canal\n\n2. 東京ホテル\nhttps://tokyo.example/?a=1&b=2\n駅から" in given
        assert len(given.encode()) < 1500, "a whole page is cut to a snippet"
    log = json.dumps(online.records())
    assert log.count("hotel near the canal") >= len(SERVICES) and KEY not in log


BARE = {"result": {"content": [{"text": "Title: Inn\nURL: https://inn.example/\nText: Cheap"}]}}
LIMIT = {"error": {"code": "hourly_cap", "message": "Später", "retry_after_seconds": 60}}
ODD_REPLIES = {
    "exa": [
        (page(BARE), "1. Inn\nhttps://inn.example/\nCheap"),
        (exa_says("Nichts gefunden."), "No results"),
        (exa_says("Free rate limit hit.\n\nFix: pay", isError=True), "Error: Exa refused"),
        (page({"error": {"code": -32602, "message": "Bad"}}), "Error: Exa refused the search. Bad"),
        (exa_says('[{"link": "https://inn.example/"}]'), "could not be understood"),
        (page("<html>Sign in</html>"), "could not be understood"),
        (page(""), "could not be understood"),
    ],
    "tavily": [
        (page(LIMIT, status=402), "Error: Tavily's limit"),
        (page(LIMIT), "Error: Tavily's limit"),
        (page({"results": []}), "No results"),
        (page({"results": [{"title": "Inn", "content": "a\0b"}]}), "1. Inn"),
        (page({}), "could not be understood"),
        (page("", status=500), "HTTP status 500"),
    ],
    "kagi": [
        (page({"meta": {}, "data": {}}), "No results"),
        (page({"data": [{"t": 0, "url": "https://inn.example/"}]}), "could not be understood"),
    ],
}


@pytest.mark.parametrize("service", ODD_REPLIES)
def test_a_failure_is_never_passed_off_as_no_results(online, web_model, site, service):
    online.set("web.search", service)
    replies = [reply for reply, _ in ODD_REPLIES[service]]
    site.answer = lambda _: replies.pop(0)
    web_model.script = [
        *(call("web_search", query=f"inn {n}") for n in range(len(replies))),
        say("-"),
    ]
    online.run("ask", "--web", "Find an inn")
    given = [m["content"] for m in web_model.completions[-1]["messages"] if m["role"] == "tool"]
    for result, (_, expected) in zip(given, ODD_REPLIES[service], strict=True):
        assert expected in result
