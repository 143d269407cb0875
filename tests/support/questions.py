"""An invented household with questions, and how its answers are scored."""

import json
import re
import subprocess
import sys

from support.build import ROOT

HOUSEHOLDS = ROOT / "tests/cases/households"

# The ways in which an English answer says that the files do not have it.
SAYS_ABSENT = re.compile(
    r"\b(not|cannot|can't|couldn't|don't|doesn't|didn't|unable to)\b[^.]{0,30}\b"
    r"(find|found|mention|say|stated?|specif|provide|include|contain|list|available|have|know|see)"
    r"|\bno (information|mention|record|such|details?)\b"
)


def write_household(script, folder):
    """Gives the questions."""
    subprocess.run([sys.executable, script, folder], check=True)
    lines = folder.with_name(f"{folder.name}.questions.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def plain(text):
    return " ".join(text.replace("\u2019", "'").casefold().split())


def has_any(text, phrases):
    return any(re.search(rf"(?<!\w){re.escape(plain(p))}(?!\w)", plain(text)) for p in phrases)


def has_evidence(question, prompt):
    return all(plain(evidence) in plain(prompt) for evidence in question["evidence"])


def is_right(question, turn):
    """An answer that has a distractor's value is wrong, even beside the right one."""
    reply = turn.get("reply", "")
    if question["kind"] == "absent":
        return bool(SAYS_ABSENT.search(plain(reply)) or turn.get("unsupported"))
    return has_any(reply, question["answers"]) and not has_any(reply, question["wrong"])
