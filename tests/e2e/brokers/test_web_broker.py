"""Fetching and searching, against sites on loopback."""

import gzip
import itertools
import ssl
import subprocess
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest
from support import wire
from support.servers import Response, Site, page
from support.wire import pb

BODY_MAX = 16 << 20


def redirect(to, status=302, **headers):
    return page("", status=status, Location=to, **headers)


def test_a_page_arrives_as_it_was_sent(brokers, site):
    body = "café".encode("cp1252")
    site.pages["/a"] = redirect("b?x=1#part", Set_Cookie="id=1")
    site.pages["/b"] = page(gzip.compress(body), "text/html; charset=x", Content_Encoding="gzip")
    web = brokers.web()
    answer = web.fetch(f" {site.url}/a#private\n")
    assert answer.visits == [("FETCH", f"{site.url}/a"), ("REDIRECT", f"{site.url}/b?x=1")]
    assert answer.page == pb.WebPage(
        url=f"{site.url}/b?x=1", status=200, content_type="text/html; charset=x", body=body
    )
    assert set(site.seen[1].headers) == {"Host", "User-Agent", "Accept", "Accept-Encoding"}
    assert web.fetch(f"{site.url}/missing").page.status == 404


def test_nothing_leaves_until_the_visit_is_logged(brokers, site):
    web = brokers.web()
    wire.send(web.channel, pb.WebRequest(fetch=site.url))
    assert web.receive().visit.kind == pb.Visit.FETCH
    web.channel.close()
    assert web.process.wait(30) == 0
    assert site.seen == []


def test_refusals_are_logged(brokers, site, bystander):
    web, diary = brokers.web(), brokers.home / "diary"
    diary.write_text("private")
    for url in bystander.url, diary.as_uri(), f"http://me:pw@{site.address}/", "gopher://a.invalid":
        site.pages["/go"] = redirect(url)
        for start in url, f"{site.url}/go":
            answer = web.fetch(start)
            assert (answer.failure.code, answer.visits[-1][0]) == ("policy", "REFUSED")
    assert web.fetch(f"{site.url}/{'a' * 9000}").failure.code == "limit"
    assert bystander.seen == []
    assert {seen.path for seen in site.seen} == {"/go"}


@pytest.mark.parametrize("setting", ["local_model_url", "web_model_url"])
def test_a_model_server_is_never_an_exception(brokers, bystander, setting):
    alias = bystander.address.replace("127.0.0.1", "localhost")
    brokers.configure(web_allow_private=alias, **{setting: bystander.url})
    assert "model server" in brokers.web().fetch(f"http://{alias}/v1/models").failure.message
    assert bystander.seen == []
    brokers.configure(web_allow_private=alias)
    assert brokers.web().fetch(f"http://{alias}/v1/models").page.status == 200


def test_proxy_variables_are_ignored(brokers, site, bystander):
    brokers.environment |= dict.fromkeys(["http_proxy", "ALL_PROXY"], bystander.address)
    assert brokers.web().fetch(site.url).page.status == 404
    assert ([seen.path for seen in site.seen], bystander.seen) == (["/"], [])


def test_endless_and_highly_compressed_replies_are_cut(brokers, site):
    bomb = gzip.compress(bytes(2 * BODY_MAX), 1)
    site.pages["/endless"] = Response(itertools.repeat(bytes(1 << 16)))
    site.pages["/bomb"] = page(bomb, Content_Encoding="gzip")
    site.pages["/layers"] = page(gzip.compress(bomb), Content_Encoding="gzip, gzip")
    site.pages["/headers"] = page("", **{f"X{n}": "a" * 9000 for n in range(40)})
    web = brokers.web()
    for path in "/endless", "/bomb":
        found = web.fetch(site.url + path).page
        assert (found.cut, len(found.body)) == (True, BODY_MAX)
    for path in "/layers", "/headers":
        assert web.fetch(site.url + path).failure.code == "web"


def test_troubles_are_told_apart(brokers, site):
    site.pages["/loop"] = redirect("/loop")
    site.pages["/short"] = page("half", Content_Length="100")
    site.pages["/busy"], site.pages["/shut"] = page("", status=429), page("", status=403)
    web = brokers.web()
    assert "redirects" in web.fetch(f"{site.url}/loop").failure.message
    assert len(site.seen) == 11
    assert "broken" in web.fetch(f"{site.url}/short").failure.message
    for path in "/busy", "/shut":
        assert web.fetch(site.url + path).failure.code == "web_blocked"
    site.close()
    assert "could not be reached" in web.fetch(site.url).failure.message


def test_https_checks_the_name_in_the_url(brokers):
    pem = brokers.home / "site.pem"
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout - -out -"
    pem.write_bytes(subprocess.run(make.split(), capture_output=True, check=True).stdout)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)

    class Secure(Site):
        def get_request(self):
            connection, client = super().get_request()
            return context.wrap_socket(connection, server_side=True), client

    with closing(Secure()) as site:
        site.pages["/"] = page("Hello", Content_Length="5")
        name = f"localhost:{site.server_port}"
        brokers.configure(web_allow_private=f"{name}, {site.address}")
        assert "prove who" in brokers.web().fetch(f"https://{name}/").failure.message
        brokers.environment["SSL_CERT_FILE"] = str(pem)
        web = brokers.web()
        assert web.fetch(f"https://{name}/").page.body == b"Hello"
        assert "prove who" in web.fetch(f"https://{site.address}/").failure.message


def searcher(brokers, site, service, path="", allowed=""):
    brokers.configure(
        web_search=service,
        web_search_url=site.url + path,
        web_search_key="sesame",
        web_allow_private=allowed or site.address,
    )
    return brokers.web()


@pytest.mark.parametrize(
    ("service", "given", "path", "field"),
    [
        ("wikipedia", "", "/w/api.php", "srsearch"),
        ("wikipedia", "/api.php", "/api.php", "srsearch"),
        ("searxng", "/", "/search", "q"),
        ("searxng", "/searx", "/searx/search", "q"),
        ("searxng", "/search", "/search", "q"),
        ("searxng", "/search?language=de", "/search", "q"),
        ("brave", "", "/res/v1/web/search", "q"),
        ("duckduckgo", "/html/", "/html/", "q"),
    ],
)
def test_search(brokers, site, service, given, path, field):
    query = "Öl & c++ #1 100%\r\n&format=x"
    site.pages[path] = page("raw")
    answer = searcher(brokers, site, service, given).search(query)
    assert pb.WebPage.Source.Name(answer.page.source) == service.upper()
    assert (answer.page.body, answer.visits[0][0]) == (b"raw", "SEARCH")
    (seen,) = site.seen
    assert seen.method == ("POST" if service == "duckduckgo" else "GET")
    fields = parse_qs(seen.body.decode() or urlsplit(seen.path).query)
    assert fields[field] == [query]
    assert fields.get("format") == (["json"] if service in ("wikipedia", "searxng") else None)
    assert seen.headers.get("X-Subscription-Token") == ("sesame" if service == "brave" else None)


@pytest.mark.parametrize(
    ("service", "response", "cure"),
    [
        ("wikipedia", page("", status=429), "Wait a minute"),
        ("searxng", page("", status=403), "search.formats"),
        ("searxng", page("", status=429), "pass_ip"),
        ("brave", page("", status=422), "web.search_key"),
        ("duckduckgo", page("", status=202), "robot"),
        ("duckduckgo", page('<form id="challenge-form">'), "robot"),
    ],
)
def test_a_block_is_reported_as_one(brokers, site, service, response, cure):
    site.pages["/search"] = response
    failure = searcher(brokers, site, service, "/search").search("boiler").failure
    assert failure.code == "web_blocked"
    assert cure in failure.message


def test_the_key_does_not_follow_a_redirect(brokers, site):
    site.pages["/search"] = redirect("/next", 307)
    answer = searcher(brokers, site, "brave", "/search").search("boiler")
    assert ["X-Subscription-Token" in seen.headers for seen in site.seen] == [True, False]
    assert "sesame" not in str(answer)


def test_a_searxng_bang_gives_a_page(brokers, site):
    other = f"localhost:{site.server_port}"
    site.pages["/search"] = redirect(f"http://{other}/article")
    web = searcher(brokers, site, "searxng", allowed=f"{site.address}, {other}")
    assert web.search("!!w boiler").page.source == pb.WebPage.PAGE


def test_searches_that_cannot_be_made_say_why(brokers, site, bystander):
    web = searcher(brokers, site, "searxng", allowed=bystander.address)
    failure = web.search("boiler").failure
    assert ("web.allow_private" in failure.message, failure.detail) == (True, site.address)
    assert web.search("a " * 51).failure.code == web.search("é" * 301).failure.code == "limit"
    brokers.configure(web_search="searxng")
    assert "web.search_url" in brokers.web().search("boiler").failure.message
    brokers.configure(web_search="brave", web_search_url=site.url, web_search_key="")
    assert "web.search_key" in brokers.web().search("boiler").failure.message
    assert site.seen == []
