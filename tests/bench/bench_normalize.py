"""Prints the time of normalizing and metering 64 KiB, against `uconv -x nfkc | cmark-gfm`, and
how time grows on hostile input.

./run bench normalize
"""

import random
import resource
import subprocess
import time

from support.build import PROGRAM
from support.worker import cases, work

KIB = 1024
RUNS = ["> ", "- ", "[", "![[]()", "<div>", "<ul><li>", "a <?", "*a ", "a", "1,", ", ", '" ']
RUNS += ["\u0301", "\u200b", "\u043e", "&amp;", "- a\n", "[a]: b\n", "http://a.b/ ", "two "]


def cpu_seconds(job, text):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    job(text)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def wall_seconds(job, text):
    start = time.perf_counter()
    job(text)
    return time.perf_counter() - start


def ours(text):
    work("NORMALIZE", text)


def whole_command(text):
    """This also builds a cell and scans. Its CPU time is not counted to its caller."""
    command = [PROGRAM, "normalize", "--json"]
    subprocess.run(command, input=text.encode(), capture_output=True, check=True)


def baseline(text):
    command = "uconv -f utf-8 -t utf-8 -x nfkc | cmark-gfm"
    subprocess.run(command, shell=True, input=text.encode(), capture_output=True, check=True)


def cut(text, size):
    return text.encode()[:size].decode(errors="ignore")


def compare(name, pieces):
    text = cut("\n\n".join(random.Random(1).choices(pieces, k=8000)), 64 * KIB)
    for what, clock, job in (
        ("worker, CPU", cpu_seconds, ours),
        ("command, wall", wall_seconds, whole_command),
    ):
        times = [(clock(job, text), clock(baseline, text)) for _ in range(21)]
        mine, theirs = (1000 * min(column) for column in zip(*times, strict=True))
        print(f"{name}, {what}: {mine:.0f} ms against {theirs:.0f} ms, {mine / theirs:.1f} times")


def main():
    plans = [f"## {job['request']}\n\n- {job['document']}" for job in cases("briefs.jsonl")]
    compare("64 KiB of plans", plans)
    compare("64 KiB of disguises", [t for case in cases("normalize.jsonl") for t in case["texts"]])
    print("Run of          1 MiB   times 256 KiB (linear is 4)")
    for run in RUNS:
        small, large = (cpu_seconds(ours, cut(run * n * KIB, n * KIB)) for n in (256, 1024))
        print(f"{run!a:14} {large:5.2f} s {large / small:5.1f}")


if __name__ == "__main__":
    main()
