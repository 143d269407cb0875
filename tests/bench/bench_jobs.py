"""How a real model does on the example household's five jobs: ./run bench jobs URL NAME"""

import re
import sys
import tempfile
import time

from support.build import ROOT
from support.home import Home
from support.servers import ModelServer

EXAMPLE = ROOT / "examples/household"


def main(home, url, model):
    listed = re.findall(r"^\d\. (.*(?:\n   .*)*)", (EXAMPLE / "README.md").read_text(), re.M)
    unused = ModelServer()  # a server that both sides share has its prompt cache turned off
    home.run(
        "init",
        "--model-url",
        url,
        "--model",
        model,
        "--web-model-url",
        unused.url,
        "--folder",
        EXAMPLE,
    )
    home.run("files")
    for question in (" ".join(text.split()) for text in listed):
        start = time.monotonic()
        turn = home.json("ask", "--local", question, status=None)
        print(f"\n{question} ({time.monotonic() - start:.0f} s)")
        for step in turn["activity"]:
            print(f"  {step['kind']}: {step['subject']} {step['note']}")
        print(turn["reply"], turn.get("error", ""), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        home = Home(folder)
        try:
            main(home, *sys.argv[1:])
        finally:
            home.close()
