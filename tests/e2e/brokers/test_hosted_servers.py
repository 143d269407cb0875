"""What the broker does for hosted servers: their addresses, thoughts, limits and busy spells."""

import json
from contextlib import ExitStack, closing

import pytest
from support import wire
from support.hosted import HOSTED, KEY, SECRET, DeepSeek, Gemini, Gpt, Hosted, Kimi
from support.servers import DONE, Response, call, chunk, event, page, say
from support.wire import pb

TOOLS = [{"name": "look"}]


@pytest.fixture
def hosted(brokers):
    with ExitStack() as stack:

        def start(kind, **more):
            server = stack.enter_context(closing(kind()))
            name = server.names[0]
            brokers.configure(web_model_url=server.url, web_model=name, web_model_key=KEY, **more)
            return server

        yield start


def after(calls):
    results = [{"role": "TOOL", "call_id": one.id, "text": "Seen"} for one in calls]
    return [("USER", "Hello"), {"role": "ASSISTANT", "calls": calls}, *results]


@pytest.mark.parametrize("kind", HOSTED)
def test_each_passes_the_trial_lists_its_models_and_shows_the_agent_no_thought(
    brokers, hosted, kind
):
    server = hosted(kind)
    assert brokers.model("web", "--list", server.url).answer().info.models == list(server.names)
    assert brokers.model("web", "--test").answer().info.tools_work
    assert server.completions[-1]["messages"][-1]["role"] == "tool"
    broker = brokers.ready_model("web")
    first = broker.complete(tools=TOOLS, exact=True, max_tokens=2048)
    second = broker.complete(*after(first.end.calls), tools=TOOLS, exact=True, max_tokens=2048)
    assert second.calls and len(second.requests) == 1
    assert SECRET not in f"{first} {second}"


def test_addresses(brokers, site):
    def is_taken(side, path):
        return brokers.model(side, "--check", site.url + path, "m").answer().last.HasField("info")

    for path in "/v1beta/openai/", "/api/paas/v4", "/openai/v1":
        assert is_taken("web", path)
    for path in "", "/api", "/v1/chat/completions":
        assert not is_taken("web", path)
    assert site.seen == []
    assert not is_taken("local", "/v1beta/openai")


def test_a_refusal_cannot_quote_a_thought_to_the_agent(brokers, hosted):
    server = hosted(DeepSeek)
    broker = brokers.ready_model("web")
    server.script = [
        Response([event({"error": {}, "choices": [{"delta": {"reasoning": SECRET}}]})])
    ]
    assert SECRET not in str(broker.complete().failure)
    calls = broker.complete(tools=TOOLS).end.calls
    server.script = [lambda seen: server.error(seen.body.decode(), status=500)]
    assert broker.complete(*after(calls)).failure.detail == "status 500"
    assert SECRET in json.dumps(server.completions[2])


def test_kept_thought_is_bounded(brokers, hosted):
    server = hosted(Hosted)
    megabyte = chunk(reasoning_content="x" * 2**20)
    broker = brokers.ready_model("web")
    server.script = [Response([megabyte] * 5 + call("look").parts)]
    assert broker.complete().failure.code == "model_cut_off"
    server.fallback = Response([megabyte] * 3 + call("look").parts)
    broker.complete()
    calls = broker.complete().end.calls
    assert "8 MiB" in broker.complete().failure.message
    server.script = [say("Hi")]
    broker.complete(*after(calls) * 10)
    assert 3 < len(server.seen[-1].body) / 2**20 < 4, "repeating an id does not multiply it"


def test_a_server_at_home_is_not_handed_its_reasoning(brokers, server):
    server.pages["/v1/models"] = page({"data": [{"id": "test", "owned_by": "llamacpp"}]})
    server.script = [Response([chunk(reasoning_content=SECRET), *call("look").parts])]
    broker = brokers.ready_model()
    broker.complete(*after(broker.complete().end.calls), max_tokens=2048)
    assert SECRET not in server.received() and server.completions[1]["max_tokens"] == 2048


def test_a_call_that_gemini_did_not_make_gets_its_stand_in(brokers, hosted):
    hosted(Gemini).takes_stand_in = True
    answer = brokers.ready_model("web").complete(*after([pb.ToolCall(id="own", name="look")]))
    assert (answer.text, len(answer.requests)) == ("Found it.", 2)


def test_an_error_in_an_array_is_read(brokers, hosted):
    server = hosted(Gemini)
    server.fallback = server.error("API key not valid.")
    assert brokers.ready_model("web").complete().failure.detail == "API key not valid."


@pytest.mark.parametrize(
    ("kind", "settings", "sent"),
    [
        (Gpt, {}, None),
        (Gemini, {"web_model_context": 65536}, None),
        (Gemini, {"web_model_context": 10**6}, 27048),
        (Kimi, {}, 27048),
    ],
)
def test_hidden_thought_does_not_use_up_the_answer(brokers, hosted, kind, settings, sent):
    server = hosted(kind, **settings)
    assert brokers.ready_model("web").complete(max_tokens=2048).text == "Found it."
    assert [request.get("max_tokens") for request in server.completions] == [sent]


def test_the_answer_itself_still_has_a_limit(brokers, hosted):
    server = hosted(Hosted)
    server.script = [Response([chunk(content="word " * 100)] * 10)]
    assert brokers.ready_model("web").complete(max_tokens=300).end.out_of_room


@pytest.mark.parametrize("status", [400, 402])
def test_a_server_that_refuses_the_wider_limit_gets_the_agent_s(brokers, hosted, status):
    server = hosted(Kimi)
    server.script = [server.error("Too much", status), say("Hi")]
    assert brokers.ready_model("web").complete(max_tokens=2048).text == "Hi"
    assert [request["max_tokens"] for request in server.completions] == [27048, 2048]


@pytest.mark.parametrize("kind", HOSTED)
def test_each_takes_a_short_timing_and_tells_of_a_wrong_key(brokers, hosted, kind):
    server = hosted(kind)
    assert brokers.ready_model("web").complete(max_tokens=20).last.HasField("end")
    server.answer = lambda seen: server.wrong_key()
    assert "refused the key" in brokers.model("web", "--list", server.url).answer().failure.message
    assert "refused the key" in brokers.ready_model("web").complete().failure.message


def test_a_reply_that_was_all_hidden_thought_is_asked_for_again(brokers, hosted):
    server = hosted(Gpt)
    server.pages["/v1/models"] = page({"data": [{"id": "small", "context_length": 16000}]})
    assert brokers.ready_model("web").complete(max_tokens=2048).text == "Found it."
    assert server.completions[-1]["reasoning_effort"] == "none"


def next_pause(broker):
    """Lets each try go, until the broker says that it will wait."""
    while not (got := broker.receive()).progress.retry_seconds:
        assert got.WhichOneof("body") in ("request", "progress"), got
        if got.HasField("request"):
            wire.send(broker.channel, pb.Empty())
    return got.progress.retry_seconds


def asking(brokers):
    broker = brokers.ready_model("web")
    wire.send(broker.channel, pb.Completion(messages=[{"role": "USER"}]))
    return broker


RETRY_INFO = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "23.4s"}]
BUSY = {
    "429": (page("", status=429), 1),
    "529": (page({"error": {"type": "overloaded_error"}}, status=529), 1),
    "503": (page([{"error": {"code": 503, "status": "UNAVAILABLE"}}], status=503), 1),
    "Retry-After": (page("", status=429, Retry_After="45"), 45),
    "Gemini's delay": (page([{"error": {"code": 429, "details": RETRY_INFO}}], status=429), 24),
    "inside a 200": (Response([event({"error": {"code": 429}}), DONE]), 1),
}


@pytest.mark.parametrize("case", BUSY)
def test_a_busy_server_is_waited_for_until_the_turn_is_cancelled(brokers, hosted, case):
    server = hosted(Hosted)
    server.fallback, seconds = BUSY[case]
    broker = asking(brokers)
    assert next_pause(broker) == seconds
    broker.channel.close()
    assert broker.process.wait(20) == 0 and len(server.completions) == 1


def test_the_pauses_grow_and_end_with_the_setting(brokers, hosted):
    server = hosted(Hosted, model_wait_seconds=6)
    server.fallback = page("", status=529)
    broker = asking(brokers)
    assert [next_pause(broker), next_pause(broker)] == [1, 2]
    assert "overloaded" in broker.answer().failure.message


def test_what_waiting_cannot_cure_is_not_waited_for(brokers, hosted):
    server = hosted(Hosted)
    broker = brokers.ready_model("web")
    for response, words in [
        (server.error("", 429, code="insufficient_quota"), "no credit"),
        (server.error("", 429, type="exceeded_current_quota_error"), "no credit"),
        (page("", status=429, Retry_After="Fri, 01 Jan 2100 00:00:00 GMT"), "rate limit"),
        (Response([chunk(content="Hi"), event({"error": {"code": 429}})]), "rate limit"),
    ]:
        server.script = [response]
        answer = broker.complete()
        assert words in answer.failure.message and len(answer.requests) == 1
