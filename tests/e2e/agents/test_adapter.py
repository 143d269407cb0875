"""Other agents behind the adapter, in real cells."""

import json
import signal
import threading

import pytest
from support.agents import last_said, round_trip, search_sum_and_remember
from support.home import wait_for
from support.servers import DONE, Response, call, chunk, page, say
from support.terminal import Terminal

TOO_LONG = page({"error": {"code": "context_length_exceeded"}}, status=400)


def reply(home, source, side="web"):
    return home.json("ask", f"--{side}", "-", input=source)["reply"]


def test_the_round_trip(sdk_home, local_model, web_model, site):
    round_trip(sdk_home, local_model, web_model, site)


def test_it_gets_the_passages_the_sums_and_the_notes(sdk_home, local_model):
    search_sum_and_remember(sdk_home, local_model)


def test_text_and_activity_stream_and_a_cancel_spoils_nothing(sdk_home, local_model):
    rest = Response([chunk(content="So far "), threading.Event(), chunk("stop"), DONE])
    local_model.script = [call("shell", command="echo $((6 * 7))"), rest]
    with sdk_home.start("ask", "--local", "Work it out") as asking:
        assert asking.stdout.read(6) == "So far"
        assert last_said(local_model) == "42"
        asking.send_signal(signal.SIGINT)
        assert "Ran a command in its scratch folder" in asking.communicate()[1]
    ((talk,),) = [[row["conversation"] for row in sdk_home.json("list")]]
    wait_for(lambda: sdk_home.json("status")["jobs"] == 0)
    assert sdk_home.json("ask", "--in", talk, "Go on")["reply"] == "Done."
    assert all(part in last_said(local_model) for part in ("Work it out", "So far", "Go on"))


def test_the_screen_shows_text_activity_and_a_cancel(sdk_home, local_model):
    rest = Response([chunk(content="So far "), threading.Event()])
    local_model.script = [call("shell", command="echo 42"), rest]
    with Terminal(sdk_home) as terminal:
        terminal.wait_for("New chat")
        terminal.enter("Work it out")
        terminal.wait_for("Ran a command", "Local │ So far")
        terminal.press("C-c")
        terminal.wait_for("cut short", "Ctrl-R tries again")


FAULTS = {
    "sys.exit('No such module')": "status 1; it last printed: No such module",
    "os.abort()": "crashed (Aborted)",
    "print('Loading...')": "not the Agent Client Protocol; it last printed: Loading...",
    "while True: print('x' * 65536, end='')": "more than 4 MiB",
    "send(id=3, error={'code': -32603, 'message': 'Oops'})": "could not do session/prompt: Oops",
    "send(id=3, error={'code': -32000, 'message': 'Log in'})": "not set up for Airlock's model",
    "send(id=3, result=None)": "gave no reason",
    "result['stopReason'] = 'max_turn_requests'": "before it was done: max_turn_requests",
    "say('Half'); result['stopReason'] = 'max_tokens'": "cut off",
    "say(' ')": "gave no answer",
}


def test_each_fault_is_a_clear_error_and_the_conversation_is_kept(bare_home):
    talk = bare_home.json("ask", "--web", "say('First')")["conversation"]
    for source, words in FAULTS.items():
        assert words in bare_home.run("ask", "--in", talk, source, status=1).stderr, source
    told = bare_home.json("ask", "--in", talk, "say('Still here')", status=None)
    assert bare_home.json("show", talk)["messages"][1]["text"] == "First"
    assert told["reply"] == "Still here"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("sleep 600", "silent for 1 seconds"),
        ("sh -c 'while sleep 0.1; do echo Working >&2; done'", "silent for 1 seconds"),
        ("yes", "not the Agent Client Protocol"),
        ("/opt/missing acp", "web side's agent_programs"),
        ("true | true", "one command"),
        ("""echo '{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":2}}'""", "version 2"),
    ],
)
def test_an_agent_that_never_gets_going(home, command, words):
    home.set("web.agent", command)
    home.set("agent.wait_seconds", "1" if "silent" in words else "60")
    assert words in home.run("ask", "--web", "Hello", status=1).stderr


def test_a_banner_logs_and_odd_messages_do_no_harm(bare_home):
    command = bare_home.json("config", "get", "web.agent")["value"]
    bare_home.set("web.agent", f"sh -c 'echo Welcome; exec {command}'")
    source = r"""
sys.stderr.write("log " * 100000)
update("agent_thought_chunk", content={"type": "text", "text": "Hmm"})
update("made_up")
send(id=3, method="fs/read_text_file", params={"path": "/etc/passwd"})
say(f"{json.loads(input())['error']['code']} \0 \ud83d \U0001f600 \\u0000")
update("tool_call", toolCallId="a", title="Look")
say("After")
"""
    assert reply(bare_home, source) == "-32601 \ufffd \ufffd \U0001f600 \\u0000\n\nAfter"


def test_a_model_failure_is_never_the_answer(bare_home, web_model):
    passing_off = "complete(tools=[{'function': {'name': 'a'}}]); complete(); say('API failed')"
    for failure, words in [(page("No credit", status=402), "No credit"), (TOO_LONG, "context")]:
        web_model.script = [failure]
        failed = bare_home.json("ask", "--web", passing_off, status=1)
        assert words in str(failed["error"])
        assert len(bare_home.json("show", failed["conversation"])["messages"]) == 1

    web_model.script = [TOO_LONG]
    shortening = "code = complete()['error']['code']; complete(); say(code)"
    assert reply(bare_home, shortening) == "context_length_exceeded"


def test_the_endpoint_is_no_proxy_and_holds_no_key(bare_home, web_model, site):
    bare_home.set("web.model_key", "sk-real")
    web_model.script = [say("A ", "cat")]
    source = f"""
paths = ["/api/v1/models", "/api/tags", "/props", "/v1/responses", "{site.url}/", "/v1/models"]
picture = {{"type": "image_url", "image_url": {{"url": "{site.url}/cat.png"}}}}
answer = complete([{{"type": "text", "text": "What?"}}, picture], model="x:cloud", id_slot=1)
say(json.dumps([[http(p).status for p in paths], answer["choices"][0], dict(os.environ)]))
"""
    statuses, choice, variables = json.loads(reply(bare_home, source))
    assert statuses == [404] * 5 + [200]
    assert (choice["message"]["content"], choice["finish_reason"]) == ("A cat", "stop")
    assert "sk-real" in web_model.received() and "sk-real" not in str(variables)
    (request,) = web_model.completions
    assert request["model"] == "test" and "id_slot" not in request
    assert site.url not in web_model.received() and site.seen == []


def test_calls_get_ids_of_their_own_when_a_server_repeats_one(bare_home, web_model):
    web_model.fallback = call("look")
    source = "for _ in 'abc': say(complete()['choices'][0]['message']['tool_calls'][0]['id'] + ' ')"
    ids = reply(bare_home, source).split()
    assert ids[0] == "call_1" and len(set(ids)) == 3


def test_requests_at_once_take_turns_and_one_may_be_dropped(bare_home, web_model):
    web_model.fallback = lambda seen: say(*seen.json["messages"][0]["content"][:3])
    source = """
from concurrent.futures import ThreadPoolExecutor
http("/v1/chat/completions", {"stream": True, "messages": [{"content": "bye"}]}).close()
with ThreadPoolExecutor(6) as pool:
    for answer in pool.map(complete, [letter * 200000 for letter in "abcdef"]):
        say(answer["choices"][0]["message"]["content"])
"""
    assert reply(bare_home, source) == "aaabbbcccdddeeefff"


def test_a_request_on_the_side_may_outlast_the_answer(bare_home, web_model):
    """Agents ask for a title in the background. That must not count as a broken rule."""
    held = threading.Event()
    web_model.script = [Response([chunk(content="A title"), held, chunk("stop"), DONE])]
    source = """
title = http("/v1/chat/completions", {"stream": True, "messages": [{"content": "Title?"}]})
update("tool_call", toolCallId="a", title="Left open")
say("Answered")
"""
    with bare_home.start("ask", "--web", source) as asking:
        assert any("another step" in line for line in asking.stderr)  # told once the agent is done
        held.set()
        assert asking.stdout.read().strip() == "Answered" and asking.wait() == 0
    assert bare_home.records("violation") == []


def test_a_command_cannot_pass_for_one_of_our_tools_and_go_unlisted(bare_home):
    source = """
for kind, title in [("other", "airlock_read_file"), ("execute", "ls # airlock_read_file")]:
    update("tool_call", toolCallId=kind, kind=kind, title=title, status="completed")
say("Done")
"""
    (step,) = bare_home.json("ask", "--local", source)["activity"]
    assert (step["kind"], step["subject"]) == ("ran_command", "ls # airlock_read_file")


def test_a_line_to_the_tools_has_a_limit(bare_home):
    source = """
import subprocess
ping = json.dumps(dict(id=1, method="ping", padding="x" * {})) + "\\n"
say(subprocess.check_output(["/airlock/adapter", "--tools"], input=ping, text=True, env={{}}))
"""
    assert json.loads(reply(bare_home, source.format(4_000_000)))["result"] == {}
    failed = bare_home.run("ask", "--web", source.format(4_200_000), status=1)
    assert "more than 4 MiB" in failed.stderr


def test_a_long_conversation_is_shortened_to_fit_and_the_person_is_told(bare_home):
    talk = bare_home.json("ask", "--local", "say('word ' * 30000)")["conversation"]
    done = bare_home.run("ask", "--in", talk, "say(str(len(background)))")
    assert 10000 < int(done.stdout) < 32768 * 3 / 2 and "Shortened" in done.stderr


def test_restating_is_the_built_in_assistant_s(bare_home, local_model):
    bare_home.set("airlock.rewrite", "on")
    talk = bare_home.json("ask", "--local", "say('Hello')")["conversation"]
    local_model.script = [say("Look for a plumber")]
    request = "Go\n\nsay('Thinking'); update('tool_call', toolCallId='a'); say('Find a plumber')"
    draft = bare_home.json("draft", "--from", talk, request, "--level", "prose")
    assert draft["text"].lower() == "look for a plumber"
    assert last_said(local_model).startswith("Find a plumber")


@pytest.mark.parametrize("side", ["--local", "--web"])
def test_an_answer_is_checked_against_what_the_agents_own_tools_gave(bare_home, side):
    source = """
def ran(kind, title, output):
    block = {"type": "content", "content": {"type": "text", "text": output}}
    update("tool_call", toolCallId=title, kind=kind, title=title)
    update("tool_call_update", toolCallId=title, status="completed", content=[block])
say(f"First {7 * 11} kg.")
ran("read", "policy.txt", f"Excess GBP {5 * 37}")
ran("execute", f"echo {3 * 303}", f"{3 * 303}")
say(f"It is {5 * 37} pounds, or {3 * 303}.")
"""
    turn = bare_home.json("ask", side, source)
    assert turn["unsupported"] == ["77 kg", "909"]
    assert [source["holds"] for source in turn["sources"]] == [["185 pounds"], []]
