"""What the briefs of ten jobs and their follow-ups cost, for each way of writing the notes.

./run bench briefs [--drafts]

The picks are scripted, and hold what each job needs. A note that is a sentence costs more, since
each of its words could be picked.
"""

import statistics
import sys

from support import briefs
from support.bench import scripted_home


def figures(drafts):
    bits = [draft["bits"] for draft in drafts]
    return f"{statistics.median(bits):g} ({min(bits)} to {max(bits)})"


def measure(jobs, style):
    with scripted_home() as (home, local_model, web_model):
        if style != "none":
            briefs.add_notes(home, jobs, style)
        return [
            briefs.two_rounds(home, local_model, web_model, talk, job)
            for talk, job in zip(briefs.start_talks(home, jobs), jobs, strict=True)
        ]


def main(*options):
    print("| Language | Notes | Brief: median (range) | Follow-up | Picks held back |")
    print("|---|---|--:|--:|--:|")
    found = []
    for language, jobs in briefs.JOBS.items():
        for style in ["none", *briefs.STYLES]:
            rounds = measure(jobs, style)
            first, second = zip(*rounds, strict=True)
            held = sum(len(draft["held_back"]) for draft in first + second)
            print(f"| {language} | {style} | {figures(first)} | {figures(second)} | {held} |")
            for job, (brief, follow_up) in zip(jobs, rounds, strict=True):
                faults = [*briefs.faults(job, brief), *briefs.faults({}, follow_up)]
                found += [f"{language}, {style}, {job['request']}: {fault}" for fault in faults]
            if "--drafts" in options:
                for draft in first + second:
                    print(f"{draft['bits']:5}", draft["text"].split("\n")[1:])
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
