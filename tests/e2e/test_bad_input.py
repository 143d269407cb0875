"""Failures say which they are, lose nothing, and can be retried; refusals exit 3."""

import json
import os
import signal
import threading

import pytest
from support.history import approve, draft_of
from support.home import wait_for
from support.servers import DONE, ModelServer, Response, chunk, page, say

TOO_LONG = {"error": {"type": "exceed_context_size_error", "message": "too long", "n_ctx": 4096}}
LOADING = {"error": {"type": "unavailable_error", "message": "Loading model"}}
FAILURES = {
    "model_cut_off": (Response([chunk(content="Half an")]), "Half an", "cut"),
    "model_slow": (Response([chunk(content="Half an"), threading.Event()]), "Half an", "slow"),
    "model_context": (page(TOO_LONG, status=400), "", "context"),
    "model_loading": (page(LOADING, status=503), "", "loading"),
}


def texts(home, talk):
    return [message["text"] for message in home.json("show", talk)["messages"]]


def prose(home):
    return draft_of(home, "Find a dentist")


@pytest.mark.parametrize("code", FAILURES)
def test_a_model_failure_is_named_kept_and_retried(home, local_model, code):
    local_model.fallback, partial, word = FAILURES[code]
    home.set("model.wait_seconds", 2 if code in ("model_slow", "model_loading") else 60)
    failed = home.json("ask", "--local", "My question", status=1)
    assert (failed["error"]["code"], failed["reply"]) == (code, partial)
    assert word in failed["error"]["message"]
    talk = failed["conversation"]
    kept = ["My question", partial] if partial else ["My question"]
    assert texts(home, talk) == kept

    home.set("model.wait_seconds", 60)
    local_model.fallback = say("Whole")
    assert home.json("retry", talk)["reply"] == "Whole"
    assert local_model.completions[-1]["messages"][1:] == [
        {"role": "user", "content": "My question"}
    ]
    assert texts(home, talk) == [*kept, "Whole"]
    home.run("retry", talk, status=1)


def test_a_retry_knows_the_links_that_the_person_gave(home, local_model):
    local_model.script = [Response([chunk(content="Half")]), say("a.example/mine a.example/new")]
    talk = home.json("ask", "--local", "See a.example/mine", status=1)["conversation"]
    assert home.run("retry", talk).stdout.startswith("a[.]example/mine a[.]example/new [made up")


def test_a_reply_at_the_length_limit_is_not_passed_off_as_whole(home, local_model):
    local_model.script = [Response([chunk(content="Half"), chunk("length"), DONE])]
    failed = home.json("ask", "--local", "Hello", status=1)
    assert (failed["error"]["code"], failed["reply"]) == ("model_cut_off", "Half")


def test_a_failed_turn_after_an_approval_needs_no_new_one(home, web_model):
    draft = prose(home)
    web_model.close()
    failed = approve(home, draft, status=1)
    assert failed["error"]["code"] == "model_down"
    assert [d["state"] for d in home.json("drafts", "--all")] == ["approved"]
    again = approve(home, draft, status=3)
    assert (
        f"airlock retry {failed['conversation']}"
        in again["error"]["message"] + again["error"]["detail"]
    )

    back = ModelServer(web_model.server_port)
    assert home.json("retry", failed["conversation"])["reply"] == "Done."
    back.close()
    assert [d["state"] for d in home.json("drafts", "--all")] == ["sent"]
    assert len(home.records("approve")) == 1


@pytest.mark.parametrize("then", ["move", "move --into", "forget"])
def test_retry_is_not_advised_once_the_web_side_cannot_answer(home, web_model, then):
    talk = home.json("ask", "--local", "Hello")["conversation"]
    draft = home.json("draft", "--from", talk, "Plan", "--level", "prose")
    web_model.close()
    failed = approve(home, draft, status=1)["conversation"]
    home.run(then.split()[0], failed, *(["--into", talk] if "--into" in then else []))

    told = approve(home, draft, status=3)["error"]
    assert "retry" not in told["message"] + told["detail"] and "new draft" in told["message"]
    assert len(home.records("approve")) == 1
    if then != "forget":
        refused = home.run("retry", talk if "--into" in then else failed, status=1).stderr
        assert "moved" in refused and "was finished" not in refused


def test_a_moved_conversation_that_was_answered_has_nothing_to_retry(home):
    talk = home.json("ask", "--web", "Hello")["conversation"]
    home.run("move", talk)
    assert "nothing to retry" in home.run("retry", talk, status=1).stderr


@pytest.mark.parametrize(("level", "other"), [("brief", "prose"), ("prose", "brief")])
def test_an_edit_cannot_change_the_level(home, local_model, level, other):
    talk = home.json("ask", "--local", "Hello")["conversation"]
    local_model.fallback = say("{}" if level == "brief" else "Find a plumber")
    draft = home.json("draft", "--from", talk, "Find a plumber", "--level", level)["draft"]
    edit = "draft", "--edit", draft, "Find a roofer", "--level"
    assert "Change the level by itself" in home.run(*edit, other, status=2).stderr
    assert "brief or prose" in home.run(*edit, "poem", status=2).stderr
    assert [waiting["draft"] for waiting in home.json("drafts")] == [draft]
    assert home.json(*edit, level)["level"] == level


def test_refusals_exit_3_and_send_nothing(home, web_model):
    local = home.json("ask", "--local", "Hello")["conversation"]
    home.run("move", local, status=3)
    draft = prose(home)
    home.run("approve", draft["draft"], "--digest", "0" * 64, status=3)
    home.run("deny", draft["draft"])
    approve(home, draft, status=3)
    assert web_model.seen == [] and len(home.records("refusal")) == 3
    first, second = (home.json("ask", "--web", "Hello")["conversation"] for _ in range(2))
    home.run("move", first, "--into", second, status=3)
    home.run("draft", "--from", first, "Plan", status=3)


def test_of_racing_approvals_one_crosses(home, web_model):
    draft = prose(home)
    racers = [home.start("approve", draft["draft"], "--digest", draft["digest"]) for _ in range(6)]
    for racer in racers:
        racer.communicate()
    assert sorted(racer.returncode for racer in racers) == [0, 3, 3, 3, 3, 3]
    assert len(web_model.completions) == 1


def test_the_limits_on_drafts_are_the_routers(home, local_model):
    talk = home.json("ask", "--local", "Hello")["conversation"]
    first, second = prose(home), prose(home)
    home.set("airlock.monthly_bits", first["bits"] + 1)
    approve(home, first)
    assert home.json("status")["monthly_bits"] == first["bits"]
    approve(home, second, status=3)
    home.set("airlock.monthly_bits", 0)

    (home.root / "long.txt").write_text("Find a good dentist near the park. " * 150)
    assert "shorter" in home.run("draft", "--file", home.root / "long.txt", status=3).stderr
    local_model.fallback = say(
        json.dumps({"keywords": ["zqxjkvw", "wvkjxqz", "qqzzxxj", "jxzqwvk"]})
    )
    brief = home.json("draft", "--from", talk, "Find it")
    takes = [f"--take={held['value']}" for held in brief["held_back"]]
    over = home.json("draft", "--edit", brief["draft"], *takes)
    assert "brief_bits" in approve(home, over, status=3)["error"]["detail"]

    home.set("airlock.prose", "off")
    home.run("draft", "--from", talk, "Plan", "--level", "prose", status=3)
    approve(home, second, status=3)


def test_a_rewrite_sees_only_the_plan_and_earns_no_discount(home, local_model):
    talk = home.json("ask", "--local", "My secret is swordfish")["conversation"]
    home.set("airlock.rewrite", "on")
    local_model.script = [say("Locate a tooth doctor"), say("Find a dentist")]
    draft = home.json("draft", "--from", talk, "Plan", "--level", "prose")
    fresh = local_model.completions[-1]
    assert "tools" not in fresh and "Locate a tooth doctor" in json.dumps(fresh)
    assert "swordfish" not in json.dumps(fresh) and str(home.folder) not in json.dumps(fresh)
    assert (draft["text"], draft["bits"]) == ("Find a dentist", prose(home)["bits"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_comes_in_any_usual_encoding(home, local_model, encoding):
    text = "Book a café in Köln".encode(encoding)
    (home.root / "plan.txt").write_bytes(text)
    wanted = "book a café in köln"
    assert home.json("draft", "--file", home.root / "plan.txt")["text"].lower() == wanted
    assert home.json("normalize", input=text)["text"].lower() == wanted
    home.run("ask", "--local", "-", input=text)
    assert local_model.completions[-1]["messages"][-1]["content"].strip().lower() == wanted


def test_what_cannot_go_out_is_refused_with_the_reason(home):
    (home.root / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(100))
    assert "unknown kind" in home.run("draft", "--file", home.root / "photo.png", status=3).stderr
    home.run("draft", "--file", home.root / "missing", status=1)
    home.run("normalize", input="a " * (1 << 19) + "b", status=3)
    home.run("ask", "--local", "-", input="a" * (1 << 20) + "b", status=3)


def test_ctrl_c_stops_the_turn_and_keeps_it(home, local_model):
    local_model.script = [Response([chunk(content="Half "), threading.Event()])]
    asking = home.start("ask", "--local", "Hello")
    assert asking.stdout.read(5) == "Half "
    talk = home.json("list")[0]["conversation"]
    assert home.json("ask", "--in", talk, "More", status=1)["error"]["code"] == "busy"
    asking.send_signal(signal.SIGINT)
    assert "Stopped" in asking.communicate()[1]
    assert texts(home, talk) == ["Hello", "Half "]
    wait_for(home.is_idle, "the cell to end")


def test_a_killed_router_comes_back_with_the_persons_text(home, local_model):
    local_model.script = [Response([chunk(content="Half "), threading.Event()])]
    asking = home.start("ask", "--local", "Hello")
    assert asking.stdout.read(5) == "Half "
    supervisor, router, *_ = home.json("status")["pids"]
    os.kill(router, signal.SIGKILL)
    assert "airlock retry" in asking.communicate()[1]
    talk = home.json("list")[0]["conversation"]
    assert home.json("retry", talk)["reply"] == "Done."
    assert home.json("status")["pids"][0] == supervisor


def test_a_warden_that_dies_while_it_waits_costs_no_turn(home):
    home.run("ask", "--local", "Hello")
    wait_for(home.is_idle, "the cell to end")
    (spare,) = (pid for pid, program in home.processes() if program == "airlock-warden")
    os.kill(spare, signal.SIGKILL)
    wait_for(lambda: not os.path.exists(f"/proc/{spare}"), "the supervisor to see it")
    assert home.json("ask", "--web", "Hello")["reply"] == "Done."


def test_output_that_cannot_be_written_is_an_error(home):
    with open("/dev/full", "w") as full, home.start("audit", "list", stdout=full) as command:
        assert "could not be written" in command.stderr.read() and command.wait() == 1


def test_a_link_in_a_file_s_name_is_dead_in_an_error(home):
    said = home.run("draft", "--file", "http://example.com/?secret", status=1).stderr
    assert "http[:]//example[.]com/?secret" in said


def test_a_detail_that_cannot_be_read_says_how_to_write_it(home):
    talk = home.json("ask", "--local", "Hello")["conversation"]
    draft = home.json("draft", "--from", talk, "Find a hotel")["draft"]
    said = home.run("draft", "--edit", draft, "--add", "money=lots", status=1).stderr
    assert "That detail could not be read" in said and "$180 a night" in said
