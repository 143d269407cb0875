"""How a real model does on the example household's five jobs: ./run bench jobs URL NAME"""

import re
import sys
import time

from support.bench import scripted_home
from support.household import FOLDER


def main(home, web, url, model):
    listed = re.findall(r"^\d\. (.*(?:\n   .*)*)", (FOLDER / "README.md").read_text(), re.M)
    home.run("init", "--model-url", url, "--model", model, "--web-model-url", web.url)
    home.set("local.folders", FOLDER)
    home.run("files")
    for question in (" ".join(text.split()) for text in listed):
        start = time.monotonic()
        turn = home.json("ask", "--local", question, status=None)
        print(f"\n{question} ({time.monotonic() - start:.0f} s)")
        for step in turn["activity"]:
            print(f"  {step['kind']}: {step['subject']} {step['note']}")
        print(turn["reply"], turn.get("error", ""), flush=True)


with scripted_home() as (home, _, web):
    main(home, web, *sys.argv[1:])
