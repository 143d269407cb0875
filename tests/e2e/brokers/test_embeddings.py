"""The model broker with --embed: its rules, and what it makes of a server's replies."""

import threading

import pytest
from support.servers import Response, bag_of_words, page

TAGS = page({"models": [{"name": "near:latest"}, {"name": "far:latest", "remote_host": "x"}]})


@pytest.fixture
def embedder(brokers, server):
    def start(purpose="index", **settings):
        usual = {"local_model_url": server.url, "local_embedding_model": "near"}
        brokers.configure(**usual | settings)
        return brokers.model("local", "--embed", purpose)

    return start


def listing(*vectors):
    return page({"data": [{"index": n, "embedding": v} for n, v in enumerate(vectors)]})


@pytest.mark.parametrize(("purpose", "requests"), [("index", 1), ("questions", 3)])
def test_each_text_gets_its_vector_and_nothing_else_is_sent(embedder, server, purpose, requests):
    texts = ["the boiler", "Größe des Kessels", "锅炉"]
    answer = embedder(purpose).embed(*texts)
    assert answer.embeddings.dimensions == 256 and answer.progress == []
    wanted = [value for text in texts for value in bag_of_words(text)]
    assert list(answer.embeddings.values) == pytest.approx(wanted)
    posted = [seen.json for seen in server.seen if seen.method == "POST"]
    assert [request["model"] for request in posted] == ["near"] * requests


def test_vectors_are_put_in_the_order_of_the_texts(embedder, server):
    entries = [{"index": 1, "embedding": [3, 4.5]}, {"index": 0, "embedding": [1, -2]}]
    server.pages["/v1/embeddings"] = page({"data": entries})
    assert embedder().embed("a", "b").embeddings.values == [1, -2, 3, 4.5]


def test_a_bad_reply_fails_only_its_own_request(embedder, server):
    twice = [{"index": 0, "embedding": [1]}] * 2
    bad = [
        listing([1]),
        listing([1], [1], [1]),
        listing([1], [1, 2]),
        listing([], []),
        listing([1] * 4097, [1] * 4097),
        listing([1], [None]),
        listing([1], ["1"]),
        listing([1], [[1]]),
        listing([1], [1e39]),
        listing([1], [float("nan")]),
        listing("AACAPw==", "AACAPw=="),
        page({"data": twice}),
        page({"data": [{"embedding": [1]}, {"embedding": [1]}]}),
        page(b"\xff{"),
    ]
    broker = embedder()
    for reply in bad:
        server.pages["/v1/embeddings"] = reply
        assert "made no sense" in broker.embed("a", "b").failure.message, reply
    server.pages["/v1/embeddings"] = listing([1] * 4096, [2] * 4096)
    assert broker.embed("a", "b").embeddings.dimensions == 4096


def test_limits(embedder, server):
    broker = embedder()
    for texts in [], ["a"] * 257, ["a" * (1 << 20), "a"]:
        assert broker.embed(*texts).failure.code == "limit"
    assert server.embedded == []
    assert len(broker.embed(*["я" * 2048] * 256).embeddings.values) == 256 * 256
    broker.embed("", "я" * 5000)
    assert server.embedded[-2:] == ["-", "я" * 2048]


@pytest.mark.parametrize("status", [400, 500])
def test_a_text_that_is_too_long_is_shortened_and_the_others_are_not(embedder, server, status):
    usual, taken = server.pages["/v1/embeddings"], []

    def short_only(seen):
        if any(len(text) > 300 for text in seen.json["input"]):
            return page({"error": "zu lang"}, status=status)
        taken.extend(seen.json["input"])
        return usual(seen)

    server.pages["/v1/embeddings"] = short_only
    assert len(embedder().embed("a" * 300, "锅" * 700, "b").embeddings.values) == 3 * 256
    assert taken[0::2] == ["a" * 300, "b"] and 200 <= taken[1].count("锅") == len(taken[1])


def test_a_server_that_refuses_all_is_soon_given_up_and_not_quoted(embedder, server):
    server.pages["/v1/embeddings"] = lambda seen: page(seen.body, status=500)
    failure = embedder().embed(*["secret " * 100] * 50).failure
    assert failure.detail == "HTTP status 500" and "secret" not in failure.message
    assert sum(seen.method == "POST" for seen in server.seen) < 10


def test_a_loading_server_is_waited_for(embedder, server):
    replies = [page("", status=503), page("", status=503), listing([1])]
    server.pages["/v1/embeddings"] = lambda _: replies.pop(0)
    answer = embedder().embed("a")
    assert answer.embeddings.values == [1] and answer.progress == []


def test_a_turn_waits_for_a_silent_embedder_only_once(embedder, server):
    server.pages["/v1/embeddings"] = Response([threading.Event()])
    broker = embedder("questions", model_wait_seconds=1)
    assert [broker.embed(text).failure.code for text in "ab"] == ["model_slow"] * 2
    assert server.embedded == ["a"]


def test_the_rules_of_the_local_side_hold(embedder, server):
    server.pages |= {"/api/tags": TAGS, "/api/version": page({"version": "0.24.0"})}
    for settings in (
        {"local_embedding_model": "near:cloud"},
        {"local_embedding_model": "far"},
        {"web_model_url": server.url},
    ):
        broker = embedder(**settings)
        assert [broker.embed("a").failure.code for _ in range(2)] == ["policy"] * 2
    assert server.embedded == []
    assert embedder(model_shared="on").embed("a").embeddings
    request = server.seen[-1].json
    assert request["model"] == "near:local"
    assert request["cache_salt"] and request["cache_prompt"] is False


def test_the_web_side_has_no_embedder(brokers):
    assert brokers.model("web", "--embed", "index").answer().failure.code == "usage"


def test_no_embedder_and_one_that_is_not_running(embedder, server):
    assert embedder(local_embedding_model="").embed("a").failure.code == "settings"
    assert embedder(local_model_url="").embed("a").failure.code == "settings"
    assert embedder(model_embedding_file="/e.gguf").embed("a").failure.code == "model_down"
    assert server.seen == []
