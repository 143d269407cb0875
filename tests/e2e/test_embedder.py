"""The embedder as a local agent meets it: at its door, with a scripted server and a real one."""

import threading

import pytest
from support.servers import Response, bag_of_words
from support.stand_in import stand_in
from support.wire import pb


def asks(*texts):
    return f"send_bytes({pb.FromAgent(embed={'texts': texts}).SerializeToString()!r})\n"


def embed(home, *texts):
    """The task that a local agent was given, and the answer to its request."""
    stand_in(home, asks(*texts) + "say(task.hex() + ' ' + receive().hex())\ndone()")
    said = home.json("ask", "--local", "Hello")["reply"]
    first, second = (pb.ToAgent.FromString(bytes.fromhex(part)) for part in said.split())
    return first.task, second.model


def test_a_local_agent_gets_vectors_from_its_own_sides_server(home, local_model, web_model):
    task, event = embed(home, "boiler")
    assert task.embedder == "" and event.failure.code == "model_down"
    home.set("local.embedding_model", "near")
    task, event = embed(home, "boiler")
    assert task.embedder == f"near at {local_model.url}"
    assert event.embeddings.values == bag_of_words("boiler")
    assert web_model.embedded == []


def test_a_web_agent_is_told_of_no_embedder_and_may_not_ask_it(home, local_model):
    home.set("local.embedding_model", "near")
    stand_in(home, "say(task.hex())\ndone()")
    task = pb.ToAgent.FromString(bytes.fromhex(home.json("ask", "--web", "Hello")["reply"])).task
    assert task.embedder == ""
    stand_in(home, asks("a") + "time.sleep(600)")
    assert "asked for the embedder" in home.run("ask", "--web", "Hello", status=1).stderr
    assert len(home.records("violation")) == 1 and local_model.embedded == []


@pytest.mark.parametrize(
    ("then", "reason"), [(asks("b"), "asked again"), ("say('Hi')\ndone()", "finished before")]
)
def test_an_agent_must_wait_for_its_vectors(home, local_model, then, reason):
    home.set("local.embedding_model", "near")
    local_model.pages["/v1/embeddings"] = Response([threading.Event()])
    stand_in(home, asks("a") + then + "\ntime.sleep(600)")
    assert reason in home.run("ask", "--local", "Hello", status=1).stderr


def test_an_embedder_that_is_missing_or_dies_fails_no_turn_and_is_not_waited_for(home):
    file, server = home.root / "embedder.gguf", home.root / "llama-server"
    server.write_text("#!/bin/sh\nsleep 0.3\nexit 1\n")
    server.chmod(0o755)
    home.set("model.server", server)
    file.write_text("GGUF")
    home.set("model.embedding_file", file)
    file.unlink()
    assert embed(home, "a")[1].failure.code == "model_down"  # a wait would end in model_slow
    file.write_text("GGUF")
    task, event = embed(home, "a")
    assert event.failure.code == "model_down"
    file.write_text("Another")
    assert embed(home, "a")[0].embedder not in ("", task.embedder)
