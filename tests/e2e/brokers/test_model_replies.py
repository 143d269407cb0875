"""The ways in which real model servers stream, fail and differ. One broker serves every case."""

import json
import threading
from contextlib import closing

import pytest
from support import wire
from support.brokers import Brokers
from support.servers import DONE, ModelServer, Response, chunk, event, page, say
from support.wire import pb

HI, STOP = chunk(content="Hi"), chunk("stop")


@pytest.fixture(scope="module")
def reply_to(tmp_path_factory):
    brokers = Brokers(tmp_path_factory.mktemp("home"))
    with closing(ModelServer()) as server, closing(brokers):
        brokers.configure(local_model_url=server.url, local_model="test")
        broker = brokers.ready_model()

        def complete(response, prompt="Hello"):
            server.fallback = Response(response) if isinstance(response, list) else response
            return broker.complete(("USER", prompt))

        yield complete


def piece(index=0, id=None, **function):
    fragment = {"index": index, "id": id, "function": function}
    return chunk(tool_calls=[{key: value for key, value in fragment.items() if value is not None}])


def usage(prompt_tokens):
    return event({"choices": [], "usage": {"prompt_tokens": prompt_tokens}})


def error(status, **fields):
    return page({"error": fields}, status=status)


WHOLE = {
    "usage in a last chunk without choices": [HI, STOP, usage(3), DONE],
    "unknown fields": [event({"obfuscation": "x", "choices": [{"delta": {"x": 1}}]}), HI, STOP],
    "keep-alives and empty events": [b": ping\n\n\n\ndata:\n\nevent: x\nid: 1\n\n", HI, STOP, DONE],
    "finish with the last content": [chunk("stop", content="Hi"), DONE],
    "CRLF": [(HI + STOP + DONE).replace(b"\n", b"\r\n")],
    "no space after data": [(HI + STOP).replace(b"data: ", b"data:")],
    "an event over two lines": [HI.replace(b"[", b"\ndata: ["), STOP],
    "a byte at a time": [bytes([byte]) for byte in HI + STOP],
    "nulls": [
        event({"choices": None, "error": None, "usage": None}),
        event({"choices": [{"delta": None, "finish_reason": ""}]}),
        chunk(content=None, tool_calls=None, reasoning=None),
        HI,
        STOP,
    ],
    "no last blank line": [HI, STOP.strip()],
    "content in parts": [chunk(content=[{"type": "text", "text": "Hi"}]), STOP],
    "left open after DONE": [HI, STOP, DONE, threading.Event()],
    "left open after the finish": [HI, STOP, threading.Event()],
    "not streamed": page({"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]}),
}


@pytest.mark.parametrize("case", WHOLE)
def test_framing(reply_to, case):
    answer = reply_to(WHOLE[case])
    assert (answer.text, answer.end) == ("Hi", pb.CompletionEnd())


A, B = {"name": "read", "arguments": '{"a":1}'}, {"name": "list", "arguments": '{"b":2}'}
TWO_CALLS = {
    "fragments with only an index, interleaved": [
        piece(0, "a", name="read"),
        piece(1, "b", name="list"),
        piece(0, arguments='{"a"'),
        piece(1, arguments='{"b":2}'),
        piece(0, arguments=":1}"),
    ],
    "whole calls, all at index 0": [piece(0, "a", **A), piece(0, "b", **B)],
    "whole calls with no index": [piece(None, "a", **A), piece(None, "b", **B)],
    "no index and no id": [piece(None, **A), piece(None, "", **B)],
    "one id for both": [piece(0, "a", **A), piece(1, "a", **B)],
    "both in one delta": [chunk(tool_calls=[{"function": A}, {"index": 1, "function": B}])],
    "the name in pieces, digits for ids": [
        piece(0, "123", name="re"),
        piece(0, name="ad", arguments=""),
        piece(0, arguments='{"a":1}'),
        piece(1, "456", **B),
    ],
    "id and name repeated": [
        piece(0, "a", name="read", arguments='{"a"'),
        piece(0, "a", name="read", arguments=":1}"),
        piece(1, "b", **B),
    ],
    "arguments as an object": [piece(0, "a", name="read", arguments={"a": 1}), piece(1, "b", **B)],
}


@pytest.mark.parametrize("case", TWO_CALLS)
def test_tool_calls_are_joined(reply_to, case):
    for finish in "tool_calls", "stop":
        answer = reply_to([*TWO_CALLS[case], chunk(finish), DONE])
        calls = [(name, json.loads(arguments)) for name, arguments in answer.calls]
        assert calls == [("read", {"a": 1}), ("list", {"b": 2})]
        assert len({call.id for call in answer.end.calls} - {""}) == 2


def test_broken_arguments_are_left_for_the_agent_to_judge(reply_to):
    answer = reply_to([piece(0, name="f", arguments="{oops"), piece(1, name="g"), STOP])
    assert answer.calls == [("f", "{oops"), ("g", "{}")]


def test_no_call_is_given_after_the_token_limit(reply_to):
    answer = reply_to([HI, piece(0, "a", **A), chunk("length"), STOP, DONE])
    assert (answer.text, answer.end) == ("Hi", pb.CompletionEnd(out_of_room=True))


@pytest.mark.parametrize(
    "thought",
    [
        {"reasoning_content": "hidden"},
        {"reasoning": "hidden"},
        {"reasoning_details": [{"text": "hidden"}]},
        {"content": "<think>hidden"},
    ],
    ids=lambda thought: next(iter(thought)),
)
def test_reasoning_is_not_passed_on(reply_to, thought):
    closing_tag = [chunk(content="</think>\n\n")] if "content" in thought else []
    assert reply_to([chunk(**thought), *closing_tag, HI, STOP]).text == "Hi"
    assert reply_to([chunk(**thought), chunk("length")]).progress == ["MODEL_THINKING"]


def test_deltas_of_one_read_are_one_event(reply_to):
    assert reply_to([HI * 5 + STOP]).pieces == ["Hi" * 5]


BOOM = {"message": "boom", "code": 500}
BROKEN_OFF = {
    "end of file": ([], "model_cut_off", ""),
    "DONE without a finish": ([DONE], "model_cut_off", ""),
    "half an event": ([STOP[:30]], "model_cut_off", ""),
    "an empty chunk, as Ollama ends on an error": ([chunk(content="")], "model_cut_off", ""),
    "calls without a finish": ([piece(0, "a", **A), DONE], "model_cut_off", ""),
    "aborted": ([chunk("abort"), DONE], "model_cut_off", ""),
    "filtered": ([chunk("content_filter"), DONE], "model", ""),
    "garbled": ([b"data: {oops\n\n", STOP], "model", ""),
    "an error object": ([event({"error": BOOM})], "model", "boom"),
    "an error field": ([b"error: " + json.dumps(BOOM).encode() + b"\n\n", DONE], "model", "boom"),
    "an error, then DONE": ([event({"error": BOOM}), DONE], "model", "boom"),
    "an error after the finish": ([STOP, event({"error": BOOM})], "model", "boom"),
    "an error as a string": ([event({"error": "boom"})], "model", "boom"),
    "an error with no wrapper": ([event({"object": "error", **BOOM})], "model", "boom"),
    "an error beside a finish": (
        [event({"error": {**BOOM, "code": "503"}, "choices": [{"finish_reason": "error"}]})],
        "model_loading",
        "boom",
    ),
}


@pytest.mark.parametrize("case", BROKEN_OFF)
def test_half_a_reply_is_kept_and_not_called_whole(reply_to, case):
    parts, code, detail = BROKEN_OFF[case]
    answer = reply_to([HI, *parts])
    assert (answer.text, answer.failure.code, answer.failure.detail) == ("Hi", code, detail)


LLAMA = {"type": "exceed_context_size_error", "n_prompt_tokens": 9000, "n_ctx": 4096}
VLLM = "This model's maximum context length is 4096 tokens. Lower max_completion_tokens."
OVERFLOW = {
    "llama-server": error(400, **LLAMA),
    "inside a 200": [event({"error": LLAMA})],
    "as a plain 200": error(200, **LLAMA),
    "LM Studio's empty stream": [chunk(role="assistant"), DONE],
    "OpenRouter": error(400, metadata={"error_type": "context_length_exceeded"}),
    "OpenAI": error(400, code="context_length_exceeded"),
}


@pytest.mark.parametrize("case", OVERFLOW)
def test_overflow(reply_to, case):
    assert reply_to(OVERFLOW[case]).failure.code == "model_context"


IN_PROSE = {
    "old llama-server": error(500, message="the request exceeds the available context size"),
    "vLLM": error(400, message=VLLM),
    "old vLLM": page({"object": "error", "message": VLLM}, status=400),
    "Ollama": page({"error": "the input length exceeds the context length"}, status=400),
    "in German": error(400, message="Die Eingabe ist zu lang"),
    "inside a 200": Response([event({"error": "zu lang"})]),
}


@pytest.mark.parametrize("case", IN_PROSE)
@pytest.mark.parametrize("prompt", ["word " * 7000, "保険" * 4000], ids=["English", "Japanese"])
def test_overflow_without_a_code_is_found_by_asking_with_less(reply_to, case, prompt):
    def refuses_long(seen):
        return IN_PROSE[case] if len(seen.body) > 1000 else say("Hi")

    answer = reply_to(refuses_long, prompt)
    assert (answer.text, answer.failure.code) == ("", "model_context")
    assert reply_to(IN_PROSE[case], prompt).failure.code == "model", "it refuses short ones too"
    assert reply_to(IN_PROSE[case]).failure.code == "model", "its words decide nothing"


@pytest.mark.parametrize("status", [400, 404, 422, 500])
def test_a_lack_of_tools_is_found_by_asking_without(brokers, server, status):
    broker, tools = brokers.ready_model(), [{"name": "look"}]
    refusal = error(status, message="Keine Werkzeuge")
    server.fallback = lambda seen: refusal if "tools" in seen.json else say("Hi")
    failure = broker.complete(("USER", "word " * 7000), tools=tools).failure
    assert "cannot call tools" in failure.message and failure.detail == "Keine Werkzeuge"
    server.fallback = error(status, message="does not support tools")
    assert "cannot call tools" not in broker.complete(tools=tools).failure.message


def test_an_empty_reply_means_overflow_only_for_a_long_prompt(reply_to):
    assert reply_to([STOP, DONE], "word " * 20000).failure.code == "model_context"
    assert reply_to([STOP, DONE]).end == pb.CompletionEnd()


def test_a_silently_cut_prompt_is_noticed(reply_to):
    prompt = "word " * 8000
    assert reply_to([HI, STOP, usage(4096), DONE], prompt).end.prompt_was_cut
    assert not reply_to([HI, STOP, usage(8000), DONE], prompt).end.prompt_was_cut
    assert not reply_to([HI, STOP, DONE], prompt).end.prompt_was_cut


REFUSALS = {
    "refused the key": error(401, message="Incorrect API key"),
    "no credit": error(402, message="Insufficient credits"),
    "Add credit": error(429, code="insufficient_quota"),
    "rate limit": page("Slow down", status=429, Retry_After="3600"),
    "refused access": page("", status=403),
    "no model of that name": error(404, message="model 'test' not found"),
    "server's log": page(b"std::bad_alloc \xff", "text/plain", status=500),
    "made no sense": page("<html>Welcome</html>"),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_each_refusal_names_its_cause(reply_to, words):
    failure = reply_to(REFUSALS[words]).failure
    assert failure.code == "model"
    assert words in failure.message


def test_text_arrives_before_the_reply_ends(brokers, server):
    seen = threading.Event()
    server.script = [Response([HI, seen, STOP])]
    broker = brokers.ready_model()
    wire.send(broker.channel, pb.Completion(messages=[{"role": "USER"}]))
    assert broker.receive().text.text == "Hi"
    seen.set()
    assert broker.answer().end == pb.CompletionEnd()


def test_a_server_that_is_down(brokers, server):
    broker = brokers.ready_model()
    server.close()
    assert broker.complete().failure.code == "model_down"
    assert brokers.model("local").answer().failure.code == "model_down"


def test_a_silent_model_is_slow_and_can_be_retried(brokers, server):
    brokers.configure(local_model_url=server.url, model_wait_seconds=2)
    server.script = [Response([b": keep-alive\n\n", threading.Event()])]
    broker = brokers.ready_model()
    answer = broker.complete()
    assert (answer.progress, answer.failure.code) == (["MODEL_SLOW"], "model_slow")
    assert broker.complete().text == "Done."


def test_a_loading_model_is_waited_for_a_little(brokers, server):
    loading = error(503, type="unavailable_error", message="Loading model")
    server.script = [loading, say("Up")]
    answer = brokers.ready_model().complete()
    assert (answer.progress, answer.text) == (["MODEL_LOADING"], "Up")
    brokers.configure(local_model_url=server.url, model_wait_seconds=1)
    server.fallback = loading
    assert brokers.ready_model().complete().failure.code == "model_loading"


def test_a_short_retry_after_is_obeyed(brokers, server):
    server.script = [page("", status=429, Retry_After="1")]
    answer = brokers.ready_model().complete()
    assert (answer.progress, answer.text) == (["WAITING_FOR_MODEL"] * 2, "Done.")
