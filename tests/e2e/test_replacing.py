"""Answering again, and changing an earlier message."""

import os
import signal

import pytest
from support.home import wait_for
from support.stand_in import answer_with, stand_in
from support.stored_bytes import files_with
from support.wire import pb

PRIVATE = "The spare key of the blue shed lies under the third flowerpot by the kitchen door."


def texts(home, chat):
    return [message["text"] for message in home.json("show", chat)["messages"]]


def ids(home, chat):
    return [message["id"] for message in home.json("show", chat)["messages"]]


def task_of(home, *command):
    stand_in(home, "say(task.hex()); done()")
    return pb.ToAgent.FromString(bytes.fromhex(home.json(*command)["reply"])).task


@pytest.fixture
def chat(home):
    answer_with(home, "Old")
    chat = home.json("ask", "--local", "One?")["conversation"]
    home.run("ask", "--in", chat, "Two?")
    home.run("ask", "--in", chat, "Three?")
    answer_with(home, "New", unsupported=["7"])
    return chat


BEFORE = ["One?", "Old", "Two?", "Old", "Three?", "Old"]


def test_again_replaces_the_last_answer_and_plain_retry_does_not(home, chat):
    assert "nothing to retry" in home.run("retry", chat, status=1).stderr
    old_ids = ids(home, chat)
    turn = home.json("retry", chat, "--again")
    assert (turn["reply"], turn["unsupported"]) == ("New", ["7"])
    assert texts(home, chat) == [*BEFORE[:-1], "New"]
    assert ids(home, chat)[-1] > old_ids[-1]
    task = task_of(home, "retry", chat, "--again")
    assert [message.text for message in task.transcript] == BEFORE[:-1]
    assert task.again


def test_an_edit_replaces_a_message_and_all_after_it(home, chat):
    second = ids(home, chat)[2]
    assert f"(message {second})" in home.run("show", chat).stdout
    done = home.run("ask", "--in", chat, "--edit", second, "-", input="Deux?")
    assert done.stdout == "New\n"
    assert "The 3 messages after that one will be dropped" in done.stderr
    assert texts(home, chat) == ["One?", "Old", "Deux?", "New"]
    task = task_of(home, "ask", "--in", chat, "--edit", "last", "Zwei?")
    assert [message.text for message in task.transcript] == ["One?", "Old", "Zwei?"]
    assert home.json("search", "Deux") == []
    assert home.json("audit", "verify")["ok"]


def test_the_title_follows_an_edit_of_the_message_that_it_was_made_from(home, chat):
    home.run("ask", "--in", chat, "--edit", "last", "Drei?")
    assert home.json("show", chat)["title"] == "One?"
    home.run("ask", "--in", chat, "--edit", ids(home, chat)[0], "Eins?")
    assert home.json("show", chat)["title"] == "Eins?"


@pytest.mark.parametrize("ending", ["fails", "stopped", "crash"])
@pytest.mark.parametrize("how", ["again", "edit"])
def test_an_unfinished_replacement_changes_nothing(home, chat, how, ending):
    stand_in(home, "say('Half of a new one\\n')" + "; time.sleep(600)" * (ending != "fails"))
    before = home.json("show", chat)
    edit = ["ask", "--in", chat, "--edit", ids(home, chat)[0], "Changed?"]
    asking = home.start(*(edit if how == "edit" else ["retry", chat, "--again"]))
    assert asking.stdout.readline() == "Half of a new one\n"
    if ending == "stopped":
        asking.send_signal(signal.SIGINT)
    if ending == "crash":
        (router,) = [pid for pid, name in home.processes() if name == "airlock-router"]
        os.kill(router, signal.SIGKILL)
    assert "The conversation is as it was" in asking.communicate()[1]
    assert asking.returncode == 1
    wait_for(lambda: home.json("show", chat, status=None) == before)


def test_again_after_a_failure_leaves_one_whole_answer(home, chat):
    stand_in(home, "say('Half')")
    home.run("ask", "--in", chat, "Four?", status=1)
    answer_with(home, "Whole")
    home.run("retry", chat, "--again")
    assert texts(home, chat) == [*BEFORE, "Four?", "Whole"]
    assert home.json("show", chat)["failure"] is None


def test_web_messages_are_never_replaced(home, chat):
    def refused(conversation, message):
        before = texts(home, conversation)
        home.run("retry", conversation, "--again", status=3)
        home.run("ask", "--in", conversation, "--edit", message, "Other", status=3)
        assert texts(home, conversation) == before

    web = home.json("ask", "--web", "Fares?")["conversation"]
    refused(web, "last")
    home.run("move", web, "--into", chat)
    refused(web, "last")
    refused(chat, "last")
    refused(chat, ids(home, chat)[0])  # it is local, but web messages stand below it

    home.run("ask", "--in", chat, "Does it fit?")
    home.run("ask", "--in", chat, "--edit", "last", "Is it too dear?")
    home.run("retry", chat, "--again")
    assert texts(home, chat) == [*BEFORE, "Fares?", "New", "Is it too dear?", "New"]
    assert home.json("audit", "verify")["ok"]


def test_a_wrong_edit_is_named_and_changes_nothing(home, chat):
    other = home.json("ask", "--local", "Elsewhere")["conversation"]
    for message in (ids(home, chat)[1], ids(home, other)[0], 0, 10**30):
        failed = home.json("ask", "--in", chat, "--edit", message, "Hm", status=1)
        assert failed["error"]["code"] == "not_found"
    home.run("ask", "--in", chat, "--edit", "second", "Hm", status=2)
    home.run("ask", "--local", "--edit", "last", "Hm", status=2)
    home.run("ask", "--in", chat, "--edit", "last", " ", status=2)
    assert texts(home, chat) == BEFORE


@pytest.mark.parametrize("how", ["replaced", "unfinished"])
def test_a_replaced_answer_is_still_scanned_for_until_it_is_forgotten(home, chat, how):
    if how == "replaced":
        answer_with(home, PRIVATE)
        home.run("retry", chat, "--again")
        answer_with(home, "New")
        home.run("retry", chat, "--again")
    else:
        stand_in(home, f"say({PRIVATE!r})")
        home.run("retry", chat, "--again", status=1)
        answer_with(home, "New")
    assert PRIVATE not in texts(home, chat)
    findings = home.json("ask", "--web", PRIVATE, status=3)["findings"]
    assert [finding["kind"] for finding in findings] == ["copied_from_conversation"]
    home.run("forget", chat)
    assert files_with(home.state / "store", "flowerpot") == []
    home.run("ask", "--web", PRIVATE)


def test_a_conversation_of_the_first_release_can_be_changed(stored, local_model, web_model):
    stored.set_up(local_model, web_model)
    chat = stored.json("search", "midwifequestion")[0]["conversation"]
    before = texts(stored, chat)
    answer_with(stored, "New")
    stored.run("ask", "--in", chat, "--edit", "last", "Changed?")
    assert texts(stored, chat) == [*before[:-2], "Changed?", "New"]
    assert stored.json("audit", "verify")["ok"]
