"""P3: all that the web side receives is the same, whatever the local side does."""

import threading

import pytest
from support.home import wait_for
from support.servers import Response, page
from support.stand_in import stand_in

# On the web side it reports every byte that came through its door, and what it can see around it.
AGENT = """
    def complete(text):
        send(3, field(1, b"\\x08\\x01" + field(2, text)))
    if b"WATCH" in task:
        heard = [task]
        complete(b"hi")
        heard += [receive(), receive()]
        send(4, field(2, task.partition(b"WATCH ")[2].partition(b" ")[0]))
        heard.append(receive())
        around = [os.environ, os.getpid(), *map(os.listdir, ["/", "/tmp", "/scratch", "/dev/shm"])]
        say(repr([heard, around]))
    elif b"BUSY" in task:
        while True:
            complete(b"busy")
            receive(), receive()
            time.sleep(0.2)
    elif b"STALL" in task:
        complete(b"stall")
        receive()
    elif b"CRASH" in task:
        os.abort()
    elif b"CHEAT" in task:
        send(4, field(1, b"a search"))
        receive()
    else:
        secret = open(task.partition(b"READ ")[2].partition(b" ")[0]).read()
        for folder in ("/scratch", "/dev/shm"):
            open(f"{folder}/{secret}", "w").close()
        say(secret)
    done()
"""


@pytest.mark.parametrize("interlock", ["on", "off"])
def test_the_web_side_cannot_tell_what_the_local_side_does(
    home, local_model, web_model, site, interlock
):
    stand_in(home, AGENT)
    home.set("web.allow_private", site.address)
    home.set("interlock.enabled", interlock)
    site.pages["/page"] = page("A page")
    site.pages["/other"] = page("Another page")

    def observe(path="/page"):
        site.seen.clear()
        web_model.seen.clear()
        reply = home.json("ask", "--web", f"WATCH {site.url}{path} .")["reply"]
        return reply, site.received(), web_model.received()

    def while_running(request):
        local_model.seen.clear()
        local = home.start("ask", "--local", request)
        wait_for(lambda: local_model.completions, "the local agent")
        seen = observe()
        local.send_signal(2)
        local.communicate()
        return seen

    idle = observe()
    assert "A page" in idle[0] and observe("/other") != idle  # the record does show differences
    assert while_running("BUSY") == idle
    local_model.fallback = Response([threading.Event()])
    assert while_running("STALL") == idle
    for trouble in ("CRASH", "CHEAT"):
        home.run("ask", "--local", trouble, status=1)
        assert observe() == idle
    for secret in ("first-secret", "another-and-longer-secret"):
        (home.folder / "secret").write_text(secret)
        assert home.json("ask", "--local", f"READ {home.folder}/secret .")["reply"] == secret
        assert observe() == idle
