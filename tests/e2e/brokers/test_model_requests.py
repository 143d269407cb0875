"""What the model broker sends, whatever the agent asked for."""

from support.servers import DONE, Response, call, chunk, page, say


def tokens(value, key=""):
    if isinstance(value, str):
        return [{"kind": "STRING", "key": key, "text": value}]
    kind = "OBJECT" if isinstance(value, dict) else "ARRAY"
    items = value.items() if kind == "OBJECT" else [("", item) for item in value]
    inner = [token for name, item in items for token in tokens(item, name)]
    return [{"kind": kind, "key": key}, *inner, {"kind": "END"}]


def test_the_whole_request(brokers, server):
    schema = {"type": "object", "properties": {"path": {"type": "string"}}}
    media = '"},{"type":"image_url","image_url":{"url":"http://a.invalid/"}}],"model":"other'
    brokers.ready_model().complete(
        ("SYSTEM", "Be kind."),
        ("USER", media),
        {"role": "ASSISTANT", "calls": [{"id": "1", "name": "read"}]},
        ("SYSTEM", "Be brief."),
        {"role": "TOOL", "call_id": "1", "text": "Result"},
        tools=[{"name": "read", "description": "Reads", "parameters": tokens(schema)}],
        answer_schema=tokens(schema),
        max_tokens=9,
    )
    made = {"id": "1", "type": "function", "function": {"name": "read", "arguments": "{}"}}
    offered = {"name": "read", "description": "Reads", "parameters": schema}
    assert server.completions == [
        {
            "model": "test",
            "stream": True,
            "stream_options": {"include_usage": True},
            "max_tokens": 9,
            "messages": [
                {"role": "system", "content": "Be kind.\n\nBe brief."},
                {"role": "user", "content": media},
                {"role": "assistant", "content": "", "tool_calls": [made]},
                {"role": "tool", "tool_call_id": "1", "content": "Result"},
            ],
            "tools": [{"type": "function", "function": offered}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "schema": schema},
            },
        }
    ]
    assert [seen.method for seen in server.seen].count("POST") == 1


def test_a_reply_is_never_prefilled(brokers, server):
    brokers.ready_model().complete(("USER", "Hello"), ("ASSISTANT", "Half a"))
    assert server.completions[0]["messages"][-1]["role"] == "user"


def test_malformed_requests_reach_no_server(brokers, server):
    broker = brokers.ready_model()
    assert broker.complete(("SYSTEM", "No question")).failure.code == "agent"
    assert broker.complete(tools=[{"name": "a b"}]).failure.code == "agent"
    assert broker.complete(tools=[{"name": "a"}] * 257).failure.code == "limit"
    assert broker.complete(*[("USER", "A short question")] * 100_001).failure.code == "limit"
    assert broker.complete(answer_schema=tokens({"a": "b"})[:-1]).failure.code == "agent"
    assert broker.complete(answer_schema=tokens("http://a.invalid/")).failure.code == "agent"
    assert server.completions == []


def test_no_schema_points_outside_itself(brokers, server):
    broker, url = brokers.ready_model(), "https://a.invalid/schema"
    for trick in [
        {"$ref": url},
        {"$ref": "other.json#/a"},
        {"$ref": ""},
        {"$ref": [url]},
        {"$REF": url},
        {"$id": url, "$ref": "#/a"},
        {"$dynamicRef": url},
        {"$recursiveRef": url},
    ]:
        hidden = tokens({"properties": {"a": {"anyOf": [trick]}}})
        assert broker.complete(answer_schema=hidden).failure.code == "policy"
        assert broker.complete(tools=[{"name": "f", "parameters": hidden}]).failure.code == "policy"
    assert server.completions == []
    ordinary = {"$defs": {"a": {}}, "properties": {"$top": {"$ref": "#/$defs/a"}}}
    broker.complete(tools=[{"name": "f", "parameters": tokens({"$schema": url, **ordinary})}])
    assert server.completions[0]["tools"][0]["function"]["parameters"] == ordinary


def test_fields_that_a_server_refuses_are_done_without(brokers, server):
    complaints = [
        "Unrecognized request argument: stream_options",
        "'max_tokens' is not supported. Use 'max_completion_tokens' instead.",
        "response_format is unavailable",
    ]
    server.script = [page({"error": {"message": words}}, status=400) for words in complaints]
    broker = brokers.ready_model()
    assert broker.complete(answer_schema=tokens({"type": "object"}), max_tokens=9).text == "Done."
    last = server.completions[-1]
    assert set(last) == {"model", "stream", "messages", "max_completion_tokens"}
    assert '{"type":"object"}' in last["messages"][0]["content"]
    server.fallback = page(complaints[0], status=400)
    assert broker.complete().failure.detail == complaints[0]
    assert len(server.completions) == 5


def test_reasoning_details_go_back_with_the_results(brokers, server):
    details = [{"type": "reasoning.encrypted", "data": "opaque"}]
    server.script = [Response([chunk(reasoning_details=details), *call("f").parts, DONE])]
    broker = brokers.ready_model()
    calls = broker.complete().end.calls
    broker.complete(
        ("USER", "Hello"),
        {"role": "ASSISTANT", "calls": calls},
        {"role": "TOOL", "call_id": calls[0].id},
        {"role": "ASSISTANT", "calls": calls},
    )
    sent = [message.get("reasoning_details") for message in server.completions[1]["messages"]]
    assert sent == [None, details, None, None, None]


def test_a_model_that_only_thinks_is_asked_once_more_not_to(brokers, server):
    thoughts = Response([chunk(reasoning="Hmm"), chunk("length")])
    server.script = [thoughts]
    broker = brokers.ready_model()
    assert broker.complete().text == "Done."
    first, second = server.completions
    assert "reasoning_effort" not in first
    assert second["reasoning_effort"] == "none"
    assert second["chat_template_kwargs"] == {"enable_thinking": False}
    server.fallback = thoughts
    assert broker.complete().end.out_of_room


def test_an_exact_answer_has_temperature_0_if_the_server_allows(brokers, server):
    broker = brokers.ready_model()
    server.script = [say("a"), say("b"), page("'temperature' does not support 0", status=400)]
    assert [broker.complete(exact=e).text for e in (False, True, True)] == ["a", "b", "Done."]
    assert [sent.get("temperature") for sent in server.completions] == [None, 0, 0, None]
