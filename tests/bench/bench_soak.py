"""50 conversations at once, then 10,000 turns in a row (or as many as the argument says)."""

import json
import os
import sys
import threading
import time

from support.bench import scripted_home
from support.servers import DONE, Response, chunk


def at_once(home, model, side):
    everyone = threading.Barrier(50, timeout=120)  # no answer ends until all 50 have begun

    def echo(seen):
        text = seen.json["messages"][-1]["content"]
        return Response([chunk(content=text), everyone.wait, chunk("stop"), DONE])

    model.script = [echo] * 50
    asking = [home.start("ask", side, f"Number {n}", "--json") for n in range(50)]
    replies = [json.loads(one.communicate()[0]) for one in asking]
    assert [reply.get("reply") for reply in replies] == [f"Number {n}" for n in range(50)], replies
    assert not any("error" in reply for reply in replies)
    print(f"50 conversations at once, {side}: each got its own answer")


def footprint(home):
    time.sleep(0.5)
    pids = home.json("status")["pids"]
    anonymous = sum(
        int(open(f"/proc/{p}/status").read().split("RssAnon:")[1].split()[0]) for p in pids
    )
    descriptors = sum(len(os.listdir(f"/proc/{pid}/fd")) for pid in pids)
    return f"{len(pids)} processes, {descriptors} descriptors, {anonymous} KiB of heap"


def in_a_row(home, models, turns):
    for done in range(turns):
        if done % 20 == 0:
            talk = home.json("ask", "--web" if done % 100 == 0 else "--local", "Hello")[
                "conversation"
            ]
        else:
            assert home.json("ask", "--in", talk, f"Turn {done}")["reply"] == "Done."
        for model in models:
            model.seen.clear()
        if (done + 1) % (turns // 5) == 0:
            print(f"After {done + 1} turns: {footprint(home)}", flush=True)


if __name__ == "__main__":
    with scripted_home() as (home, local, web):
        at_once(home, local, "--local")
        at_once(home, web, "--web")
        in_a_row(home, (local, web), int(sys.argv[1]) if sys.argv[1:] else 10000)
        home.run("audit", "verify")
