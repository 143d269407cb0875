"""Answers from an invented household's files, and what the index costs.

./run bench household [PART]... [--server LLAMA_SERVER] [--model GGUF] [--embedder GGUF]

The parts are evidence, answers, time, engine, million, change and photos. Without the options, it
uses the llama-server on PATH, and converts SmolLM2-1.7B and Granite's embedder.

`time` asks every seventh question, and stops the tool loop at 50 s, which favours that.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from bench_index import write_documents
from support import embedder, engine_speed, smollm2
from support.bench import medians, report, scripted_home
from support.build import BUILD, ROOT
from support.documents import pdf, png, scan, typeset
from support.home import Home, wait_for
from support.questions import HOUSEHOLDS, has_evidence, is_right, write_household
from support.servers import ModelServer

PROMPT_CHARACTERS = 10_000
TOOL_LOOP = "deece3e"  # the release whose assistant had only its tools to find things with


def at_least(work, ours, total, target):
    verdict = "met" if ours >= target else "MISSED"
    print(f"{work:<44} {ours:9.4g} {total:<13} {'':6} {target:6} {verdict}", flush=True)


@contextmanager
def household(options, name):
    """A home whose index is complete. With --keep, it is made only once."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(options.keep or scratch) / name)
        listed = home.root / "Documents.questions.jsonl"
        if not listed.exists():
            write_household(options.household, home.folder)
        try:
            yield home, [json.loads(line) for line in listed.read_text().splitlines()]
        finally:
            home.close()


def index_with_meaning(home, options):
    home.set("local.folders", home.folder)
    home.set("model.server", options.server)
    home.set("model.embedding_file", options.embedder)
    home.run("files")


def use_real_model(home, options):
    home.set("model.server", options.server)
    home.set("local.model_url", "")
    home.run("init", "--model-file", options.model, f"--folder={home.folder}")


def evidence(options):
    """With a scripted model, as a large one and as a small one would be asked."""
    with household(options, "ours") as (home, questions):
        model, unused = ModelServer(), ModelServer()
        home.set_up(model, unused)
        index_with_meaning(home, options)
        asked = [question for question in questions if question["evidence"]]
        for tools in ["off", "auto"]:
            home.set("model.tools", tools)
            found, sizes = 0, []
            for question in asked:
                before = len(model.completions)
                home.run("ask", "--local", question["question"])
                first = model.completions[before]
                prompt = "\n".join(message["content"] for message in first["messages"])
                sizes.append(len(prompt) + len(json.dumps(first.get("tools", ""))))
                held = has_evidence(question, prompt) and sizes[-1] <= PROMPT_CHARACTERS
                found += held
                if options.verbose and not held:
                    print(f"  not there: {question['question']}")
            kind = "a small model" if tools == "off" else "a model with tools"
            at_least(f"Evidence, {kind}", found, f"of {len(asked)}", 36)
            print(f"  characters: median {statistics.median(sizes):.0f}, most {max(sizes)}")
        model.close()
        unused.close()


def ask(home, question, options):
    start = time.perf_counter()
    turn = home.json("ask", "--local", question["question"], status=None)
    seconds = time.perf_counter() - start
    right = is_right(question, turn)
    if options.verbose:
        marks = turn.get("unsupported") or ""
        said = " ".join(turn.get("reply", "").split())[:300]
        print("+" if right else "-", f"{seconds:3.0f} s", question["question"])
        print(f"        {said} {marks}", flush=True)
    return right, seconds


def chosen(questions, options):
    return [q for q in questions if not options.only or q["id"][-2:] in options.only.split(",")]


def answers(options):
    with household(options, "ours") as (home, questions):
        use_real_model(home, options)
        index_with_meaning(home, options)
        questions = chosen(questions, options)
        results = [ask(home, question, options) for question in questions]
    kinds = Counter(question["kind"] for question in questions)
    right = Counter(q["kind"] for q, (ok, _) in zip(questions, results, strict=True) if ok)
    at_least("Right answers", right.total(), f"of {len(questions)}", 32)
    at_least("Right sums", right["sum"], f"of {kinds['sum']}", 4)
    print("  " + ", ".join(f"{kind} {right[kind]} of {count}" for kind, count in kinds.items()))
    print(f"  median {statistics.median(seconds for _, seconds in results):.1f} s")


def released_program():
    tree = BUILD / TOOL_LOOP
    if not tree.exists():
        tree.mkdir()
        archive = subprocess.check_output(["git", "archive", TOOL_LOOP], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=tree, check=True)
    subprocess.run([tree / "run", "build"], check=True)
    return tree / "build/bin/airlock"


def time_to_answer(options):
    """Only some questions, since the tool loop takes long. A greeting first loads the model.

    An answer that is given up on counts as taking --patience, which favours the tool loop.
    """
    medians_by_name = {}
    for name in ["ours", TOOL_LOOP]:
        with household(options, name) as (home, questions):
            if name == TOOL_LOOP:
                home.program = released_program()
            use_real_model(home, options)
            if name == "ours":
                index_with_meaning(home, options)
            home.run("files")
            home.set("local.turn_seconds", options.patience)
            home.run("ask", "--local", "Hello", status=None)
            times = [ask(home, question, options)[1] for question in questions[:: options.every]]
        medians_by_name[name] = statistics.median(times)
    report("Median answer, against the tool loop", *medians_by_name.values(), "s", 0.25)


def engine(options):
    speeds = engine_speed.compare(options.server, options.model)
    for work, target in [("writing", 0.9), ("reading", 1.0)]:
        ours, theirs = speeds["ours"][work], speeds["ollama"][work]
        at_least(
            f"Speed of {work}, against Ollama", ours / theirs, f"{ours:.1f}/{theirs:.1f}", target
        )


def million(_):
    subprocess.run(
        ["cmake", "--build", BUILD, "-t", "passages_bench"], check=True, capture_output=True
    )
    system = [f"/{name}" for name in ["usr", "lib", "lib64", "etc"] if Path(f"/{name}").exists()]
    with tempfile.TemporaryDirectory() as folder:
        mounts = [word for path in system for word in ["--ro-bind", path, path]]
        mounts += ["--dev", "/dev", "--bind", folder, "/index"]
        mounts += ["--ro-bind", BUILD / "share/airlock/tables", "/airlock-tables"]
        mounts += ["--ro-bind", BUILD / "bench/passages_bench", "/bench"]
        said = subprocess.check_output(["bwrap", *mounts, "/bench", "1000000"])
    finding, copying, found = map(float, said.split())
    report("A million passages, against a memcpy", finding, copying, "ms", 2)
    print(f"  the planted passage came first for {found:.0%} of the questions")


def change(_):
    """By an answer, which is what waits for the index, and by `airlock files`."""
    with scripted_home() as (home, _, _):
        write_documents(home.folder, 10_000)
        home.set("local.folders", home.folder)
        home.run("files")
        index = home.state / "index/index.db"
        inode = index.stat().st_ino
        files = sorted(home.folder.rglob("*.txt"))
        random.Random(13).shuffle(files)
        acts = {
            "none": lambda: None,
            "changed": lambda: files.pop().write_text(files[0].read_text()),
            "removed": lambda: files.pop().unlink(),
        }
        for name, command in [("an answer", ["ask", "--local", "Where?"]), ("files", ["files"])]:
            jobs = [lambda a=act, c=command: (a(), home.run(*c)) for act in acts.values()]
            none, changed, removed = medians(15, *jobs)
            report(f"One of 10,000 files changed: {name}", changed, none, "ms", 2)
            report(f"One of 10,000 files removed: {name}", removed, none, "ms", 2)
        assert index.stat().st_ino == inode, "the index was copied"


def photos(_):
    """Each turn interrupts the background, which is given time to take up its work again."""
    picture = png(scan(pdf(typeset(["A receipt that takes OCR a while to read."] * 30))))
    with scripted_home() as (plain, _, _), scripted_home() as (busy, _, _):
        for home in (plain, busy):
            write_household(HOUSEHOLDS / "england.py", home.folder)
            home.set("local.folders", home.folder)
            home.run("files")
        (busy.folder / "0.png").write_bytes(picture)
        for number in range(1, 2000):
            os.link(busy.folder / "0.png", busy.folder / f"{number}.png")
        times = {plain: [], busy: []}
        for _ in range(7):
            wait_for(lambda: "reader" in busy.programs(), "a photo in hand")
            time.sleep(2)
            for home in (busy, plain):
                times[home] += medians(
                    1, lambda h=home: h.run("ask", "--local", "Who is our dentist?")
                )
        assert busy.json("status")["index"]["files_waiting"] > 1000
    report(
        "A turn with 2,000 unread photos",
        *(statistics.median(times[h]) for h in (busy, plain)),
        "ms",
        4,
    )


PARTS = {
    "evidence": evidence,
    "answers": answers,
    "time": time_to_answer,
    "engine": engine,
    "million": million,
    "change": change,
    "photos": photos,
}


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--household", default=HOUSEHOLDS / "england.py", help="its script")
    parser.add_argument("--server", default=shutil.which("llama-server"))
    parser.add_argument("--model")
    parser.add_argument("--embedder")
    parser.add_argument("--keep", help="a folder to keep the homes in, for the next run")
    parser.add_argument("--only", help="questions, by the two digits that end their ids: 01,17")
    parser.add_argument("--every", type=int, default=5, help="which questions `time` asks")
    parser.add_argument("--patience", default=150, help="seconds for an answer, in `time`")
    parser.add_argument("--verbose", action="store_true", help="print each answer")
    options = parser.parse_args()
    parts = options.parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    if set(parts) & {"evidence", "answers", "time", "engine"}:
        if options.server is None:
            parser.error(
                "name a llama-server with --server; `airlock model` shows the built-in one"
            )
        options.embedder = options.embedder or embedder.model_file("granite")
    if set(parts) & {"answers", "time", "engine"}:
        options.model = options.model or smollm2.model_file("1.7B", "Q4_0")
    print(f"{'':44} {'Airlock':>9} {'baseline':>9}     {'ratio':>6} {'target':>6}")
    for part in parts:
        PARTS[part](options)


if __name__ == "__main__":
    main()
