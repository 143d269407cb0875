"""What a real model picks for the ten jobs, each given as a local conversation.

./run bench picks URL NAME
"""

import json
import statistics
import sys

from support.bench import scripted_home
from support.worker import cases


def draft_for(home, job):
    said = [("user", job["document"]), ("assistant", "Noted.")]
    export = home.root / "export.json"
    export.write_text(json.dumps([{"role": role, "content": text} for role, text in said]))
    [talk] = home.json("import", export)["conversations"]
    return home.json("draft", "--from", talk, job["request"])


def main(home, web, url, model):
    home.run("init", "--model-url", url, "--model", model, "--web-model-url", web.url)
    home.set("airlock.brief_bits", 1000)  # to see also what would be refused
    bits = []
    for job in cases("briefs.jsonl"):
        draft = draft_for(home, job)
        picked = draft["text"].split("\n")[1:]
        missing = [need for need in job["needs"] if need not in " ".join(picked).lower()]
        flagged = [finding["text"] for finding in draft["findings"]]
        bits.append(draft["bits"])
        print(
            f"{job['request']} {draft['bits']} bits, {missing=}, {flagged=}\n  {picked}", flush=True
        )
    print(f"median {statistics.median(bits)} bits")


with scripted_home() as (home, _, web):
    main(home, web, *sys.argv[1:])
