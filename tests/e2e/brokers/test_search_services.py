"""What the broker sends to the search services that take JSON, and how it tells their refusals."""

import re

import pytest
from support.build import ROOT
from support.searches import KEY, SERVICES, query_in
from support.servers import page
from support.wire import pb


def searcher(brokers, site, service, **more):
    path, answer = SERVICES[service]
    site.pages.setdefault(path, answer)
    brokers.configure(
        web_search=service, web_search_url=site.url, web_allow_private=site.address, **more
    )
    return brokers.web()


@pytest.mark.parametrize("service", SERVICES)
def test_the_query_stays_text_and_the_reply_is_passed_on_as_it_came(brokers, site, service):
    query = 'Öl "," \\ 保険 %s\r\n"},"max_results":99'
    more = {f"web_{service}_key": KEY, "web_contact": "home@example.org"}
    answer = searcher(brokers, site, service, **more).search(query)
    (seen,) = site.seen
    assert query_in(seen) == query
    assert (answer.page.status, answer.page.body) == (200, b"".join(site.answer(seen).parts))
    assert pb.WebPage.Source.Name(answer.page.source) == service.upper()
    assert answer.visits == [("SEARCH", site.url + SERVICES[service][0])]
    assert KEY in str(seen.headers) and KEY not in str(answer)
    assert "X-Tavily-Access-Mode" not in seen.headers and "example.org" not in site.received()


@pytest.mark.parametrize("service", SERVICES)
def test_no_service_gets_the_key_of_another(brokers, site, service):
    others = {f"web_{name}_key": "not-yours" for name in [*SERVICES, "search"] if name != service}
    answer = searcher(brokers, site, service, **others).search("hotel")
    assert "not-yours" not in site.received()
    if service in ("tavily", "exa"):
        assert answer.page.status == 200
    else:
        assert f"web.{service}_key" in answer.failure.message and site.seen == []


@pytest.mark.parametrize(
    ("service", "response", "words"),
    [
        ("tavily", page("", status=429), "Tavily's limit"),
        ("tavily", page("", status=432), "Tavily's limit"),
        ("tavily", page("", status=433), "Tavily's limit"),
        ("tavily", page("", status=403), "blocked"),
        ("exa", page("", status=429, Retry_After="7200"), "wait of 120 min"),
        ("ollama", page("", status=429), "Ollama's limit"),
        ("kagi", page("", status=429), "Kagi's limit"),
    ],
)
def test_a_limit_or_a_block_is_reported_as_that(brokers, site, service, response, words):
    site.pages[SERVICES[service][0]] = response
    web = searcher(brokers, site, service, **{f"web_{service}_key": KEY})
    failure = web.search("hotel").failure
    assert failure.code == "web_blocked" and words in failure.message + failure.detail


@pytest.mark.parametrize("service", ["tavily", "ollama", "kagi"])
def test_a_wrong_key_is_reported_as_that(brokers, site, service):
    web = searcher(brokers, site, service, **{f"web_{service}_key": "wrong"})
    assert f"valid key. Check web.{service}_key" in web.search("hotel").failure.message


def test_the_table_has_each_choice_and_its_maker_s_address():
    """The defaults are outside hosts, so they are only compared as text."""
    table = (ROOT / "schemas/search_services.c").read_text()
    rows = re.findall(r'\.name = "(\w+)".*?\.site = "(.*?)",\s+\.path = "(.*?)"', table, re.S)
    assert {name: site + path for name, site, path in rows} == {
        "tavily": "https://api.tavily.com/search",
        "exa": "https://mcp.exa.ai/mcp",
        "wikipedia": "https://en.wikipedia.org/w/api.php",
        "ollama": "https://ollama.com/api/web_search",
        "kagi": "https://kagi.com/api/v1/search",
        "brave": "https://api.search.brave.com/res/v1/web/search",
        "duckduckgo": "https://html.duckduckgo.com/html/",
        "searxng": "/search",
    }
    settings = (ROOT / "base/settings.c").read_text()
    default, choices = re.search(r'"web.search", \w+, "(\w+)",\s+\S+ = "(.*?)"', settings).groups()
    assert (default, set(choices.split())) == ("wikipedia", {name for name, _, _ in rows})
