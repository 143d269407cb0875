"""What a real model picks for ten jobs in English and ten in German.

./run bench picks URL NAME [--only english|german] [--where chat|files]

A job's facts are either told in the conversation, or are one of ten files in a shared folder,
named by number. It has no notes. A brief is whole if it holds all that its job needs.
"""

import argparse
import statistics
import time

from support import briefs
from support.bench import scripted_home


def talks_with_files(home, jobs):
    for number, job in enumerate(jobs):
        (home.folder / f"{number}.txt").write_text(job["document"])
    home.set("local.folders", home.folder)
    return briefs.start_talks(home, [{"document": job["request"]} for job in jobs])


def measure(options, language, where):
    jobs = briefs.JOBS[language]
    with scripted_home() as (home, _, web):
        models = ["--model-url", options.url, "--model", options.name, "--web-model-url", web.url]
        home.run("init", *models)
        if options.embedder:
            home.set("model.server", options.server)
            home.set("model.embedding_file", options.embedder)
        talks = talks_with_files(home, jobs) if where == "files" else briefs.start_talks(home, jobs)
        home.run("files")
        whole, private, bits, seconds = 0, 0, [], []
        for talk, job in zip(talks, jobs, strict=True):
            start = time.perf_counter()
            draft = home.json("draft", "--from", talk, job["request"])
            seconds.append(time.perf_counter() - start)
            faults = list(briefs.faults(job, draft))
            whole += not any(fault.startswith("it lacks") for fault in faults)
            private += any(fault.startswith("it holds") for fault in faults)
            bits.append(draft["bits"])
            held = [pick["value"] for pick in draft["held_back"]]
            print(
                f"  {draft['bits']:4}", draft["text"].split("\n"), f"{held=} {faults}", flush=True
            )
    print(
        f"{language}, {where}: {whole} of {len(jobs)} are whole, {private} hold a private value, "
        f"median {statistics.median(bits):g} bits and {statistics.median(seconds):.1f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("name")
    parser.add_argument("--only", choices=["english", "german"])
    parser.add_argument("--where", choices=["chat", "files"])
    parser.add_argument("--server", help="a llama-server, to run the embedder")
    parser.add_argument("--embedder", help="a GGUF file")
    options = parser.parse_args()
    for language in briefs.JOBS:
        for where in ["chat", "files"]:
            if options.only in (None, language.lower()) and options.where in (None, where):
                measure(options, language, where)


if __name__ == "__main__":
    main()
