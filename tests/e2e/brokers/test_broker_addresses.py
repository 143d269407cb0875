"""The address rules at work, on a made-up internet where every address has a listener."""

from contextlib import closing

import pytest
from support.internet import HOUSE, NEIGHBOUR, OWN, OWN_6, PUBLIC, PUBLIC_6, Internet, Unavailable
from support.servers import page


@pytest.fixture
def internet(brokers):
    try:
        made = Internet(brokers.home)
    except Unavailable as error:
        pytest.skip(f"needs a network namespace with IPv6: {error}")
    brokers.wrapper = made.enter
    made.pages["/"] = page("Hello")
    with closing(made):
        yield made


def test_public_sites_open(brokers, internet):
    internet.names = {"four.test": [PUBLIC], "six.test": [PUBLIC_6], "xn--bcher-kva.test": [PUBLIC]}
    web = brokers.web()
    for host in PUBLIC, f"[{PUBLIC_6}]", "four.test", "six.test", "FOUR.test.", "bücher.test":
        assert web.fetch(f"http://{host}/").page.body == b"Hello"
    assert internet.reached == [PUBLIC, PUBLIC_6, PUBLIC, PUBLIC_6, PUBLIC, PUBLIC]
    assert internet.seen[-1].headers["Host"] == "xn--bcher-kva.test"
    assert "not found" in web.fetch("http://missing.test/").failure.message


def test_no_spelling_reaches_the_house(brokers, internet):
    internet.names = {"inner.test": [HOUSE], "mixed.test": [PUBLIC, "::1"]}
    hosts = ["127.0.0.1", "127.1", "2130706433", "0x7f000001", "0177.0.0.1", "0.0.0.0", "[::1]"]
    hosts += ["[::ffff:127.0.0.1]", "[::]", "%31%32%37.0.0.1", "inner.test", "mixed.test"]
    hosts += [HOUSE, OWN, NEIGHBOUR, f"[{OWN_6}]"]
    web = brokers.web()
    for host in hosts:
        assert web.fetch(f"http://{host}/").failure.code == "policy", host
    assert internet.reached == []
    for host in hosts:
        internet.pages["/go"] = page("", status=302, Location=f"http://{host}/")
        assert web.fetch(f"http://{PUBLIC}/go").failure.code == "policy", host
    assert set(internet.reached) == {PUBLIC}

    brokers.configure(web_allow_private=", ".join(f"{host}:80" for host in hosts))
    web = brokers.web()
    for host in hosts:
        assert web.fetch(f"http://{host}/").page.body == b"Hello", host


def test_a_name_that_changes_is_looked_up_once_for_each_hop(brokers, internet):
    # One lookup asks two questions, for IPv4 and for IPv6.
    internet.names["shifty.test"] = lambda: [PUBLIC if len(internet.asked) <= 2 else HOUSE]
    internet.pages["/go"] = page("", status=302, Location="/")
    assert brokers.web().fetch("http://shifty.test/go").failure.code == "policy"
    assert (internet.reached, len(internet.asked)) == ([PUBLIC], 4)


def test_names_of_the_house_are_not_even_looked_up(brokers, internet):
    web = brokers.web()
    for host in "printer", "nas.local", "a.LAN.", "localhost", "a.home.arpa":
        assert web.fetch(f"http://{host}/").failure.code == "policy"
    assert internet.asked == []


def test_search_is_wikipedia_until_set(brokers, internet):
    ((kind, url),) = brokers.web().search("boiler").visits
    assert (kind, url.partition("?")[0]) == ("SEARCH", "https://en.wikipedia.org/w/api.php")


def test_only_the_web_side_may_use_a_model_outside(brokers, internet):
    internet.names = {"far.test": [PUBLIC], "mixed.test": [HOUSE, PUBLIC_6]}
    for host in PUBLIC, NEIGHBOUR, "far.test", "mixed.test":
        url = f"http://{host}/v1"
        brokers.configure(local_model_url=url)
        assert brokers.model("local").answer().failure.code == "policy"
        assert brokers.model("local", "--check", url, "test").answer().failure.code == "policy"
    assert internet.reached == []
    brokers.configure(web_model_url="http://far.test/v1")
    assert brokers.ready_model("web").complete().text == "Done."


@pytest.mark.parametrize("address", [HOUSE, OWN_6])
def test_the_local_model_stays_at_the_address_that_was_checked(brokers, internet, address):
    internet.names["model.test"] = lambda: [address if len(internet.asked) <= 2 else PUBLIC]
    brokers.configure(local_model_url="http://model.test/v1")
    assert brokers.ready_model().complete().text == "Done."
    assert set(internet.reached) == {address}


def test_openrouter_is_told_to_honour_a_schema(brokers, internet):
    internet.names["openrouter.ai"] = [PUBLIC]
    brokers.configure(web_model_url="http://openrouter.ai/v1")
    brokers.ready_model("web").complete(answer_schema=[{"kind": "OBJECT"}, {"kind": "END"}])
    assert internet.completions[0]["provider"] == {"require_parameters": True}
