"""A model that cannot call tools still answers."""

import pytest
from support.servers import page, say
from support.stand_in import stand_in
from support.wire import pb


def refuses_tools(seen):
    if "tools" in seen.json:
        return page({"error": {"message": "gemma:2b does not support tools"}}, status=400)
    return say("It is blue.")


@pytest.mark.parametrize("side", ["local", "web"])
def test_the_task_says_so(home, side):
    stand_in(home, "say(task.hex())\ndone()")
    for setting, without in ("auto", False), ("off", True):
        home.set("model.tools", setting)
        said = home.json("ask", f"--{side}", "Hello")["reply"]
        assert pb.ToAgent.FromString(bytes.fromhex(said)).task.without_tools == without


@pytest.mark.parametrize("side", ["local", "web"])
def test_a_server_that_refuses_tools_is_asked_without(home, local_model, web_model, site, side):
    (home.folder / "car.txt").write_text("The car is blue.\n")
    for key, value in {"allow_private": site.address, "search_url": site.url}.items():
        home.set(f"web.{key}", value)
    home.set("web.search", "searxng")
    site.pages["/search"] = page({"results": [{"title": "Car", "url": f"{site.url}/car"}]})
    site.pages["/car"] = page("<p>The car is blue.</p>")
    model = local_model if side == "local" else web_model
    model.fallback = refuses_tools
    assert home.json("ask", f"--{side}", "What colour is the car?")["reply"] == "It is blue."
    assert "tools" in model.completions[0] and "tools" not in model.completions[-1]


def test_doctor_says_what_such_a_model_cannot_do(home, local_model):
    local_model.fallback = refuses_tools
    checks = {check["id"]: check for check in home.json("doctor")["checks"]}
    assert "answers" in checks["model.local"]["message"]
    assert "cannot look further" in checks["model.local.tools"]["message"]


def test_another_agent_still_needs_tools(home, local_model):
    local_model.fallback = refuses_tools
    request = pb.FromAgent(complete={"messages": [{"role": "USER"}], "tools": [{"name": "look"}]})
    stand_in(home, f"send_bytes({request.SerializeToString()!r})\nreceive()\nsay('Hi')\ndone()")
    failure = home.json("ask", "--local", "Hello", status=1)["error"]
    assert failure["code"] == "model" and "cannot call tools" in failure["message"]
