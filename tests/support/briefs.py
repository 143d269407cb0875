"""A household's ten jobs through the whole product, with the picks that a good model would make.

The jobs, notes, picks and web answers are model-labelled."""

import json

from support.history import approve
from support.servers import say
from support.worker import cases

ENGLISH = [cases(name) for name in ("briefs.jsonl", "brief_picks.jsonl", "brief_notes.jsonl")]
JOBS = {
    "English": [job | picks | notes for job, picks, notes in zip(*ENGLISH, strict=True)],
    "German": cases("briefs_german.jsonl"),
}
STYLES = ["labels", "sentences", "long"]
BRIEF_TARGET, FOLLOW_UP_TARGET = 40, 30


def add_notes(home, jobs, style):
    for job in jobs:
        for note in job["notes"][style]:
            home.run("notes", "add", "--shareable", note)


def start_talks(home, jobs):
    """A local conversation for each job."""
    export = home.root / "export.json"
    talks = []
    for job in jobs:
        export.write_text(json.dumps([{"role": "user", "content": job["document"]}]))
        talks += home.json("import", export)["conversations"]
    return talks


def draft_for(home, local_model, talk, asked, *more):
    local_model.fallback = say(json.dumps(asked["picks"]))
    return home.json("draft", "--from", talk, asked["request"], *more)


def two_rounds(home, local_model, web_model, talk, job):
    """Sends the job's brief, and gives that and its follow-up."""
    brief = draft_for(home, local_model, talk, job)
    web_model.script = [say(job["answer"])]
    approve(home, brief)
    return brief, draft_for(home, local_model, talk, job["follow_up"], "--follow-up")


def faults(job, draft):
    """What keeps a draft from being sent as it is, or from serving its job."""
    if draft["bits"] > draft["budget"]:
        yield "it is over its budget"
    for need in job.get("needs", []):
        if need not in draft["text"].lower():
            yield f"it lacks {need}"
    for private in job.get("private", []):
        if private.lower() in draft["text"].lower():
            yield f"it holds {private}"
    for removal in draft["removed"]:
        if removal["kind"] == "invalid_pick":
            yield f"{removal['text']} was invalid"
