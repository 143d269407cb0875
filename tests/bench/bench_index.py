"""The index against ripgrep and find, on 1,000 and 10,000 documents.

./run bench index [walk]

With `walk`, it times only the walk through the shared folders, at 100,000 files.
"""

import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support.build import PROGRAM

ROUNDS = 15


def write_documents(folder, count):
    """Each has 500 words, drawn from 30,000 by Zipf's law. Gives the words, commonest first."""
    chance = random.Random(6)
    letters = "abcdefghijklmnopqrstuvwxyz"
    words = ["".join(chance.choices(letters, k=chance.randint(3, 9))) for _ in range(30000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in range(count):
        path = folder / f"folder{number // 100}/document{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = (" ".join(chance.choices(words, cum_weights=weights, k=10)) for _ in range(50))
        path.write_text("\n".join(lines))
    return words


def measure(root, count):
    folder = root / "documents"
    words = write_documents(folder, count)
    env = os.environ | {"AIRLOCK_HOME": str(root / "airlock")}

    def seconds(*command):
        start = time.perf_counter()
        subprocess.run(command, env=env, check=True, capture_output=True)
        return time.perf_counter() - start

    seconds(PROGRAM, "config", "set", "local.folders", folder)
    times = {"first index": seconds(PROGRAM, "files")}
    commands = {
        "update, no change": [PROGRAM, "files"],
        "find": ["find", folder, "-type", "f", "-printf", "%s %T@\n"],
        "start a local cell": [PROGRAM, "exec", "--local", "--", "true"],
    }
    for name, word in [("rare", words[2000]), ("common", words[20])]:
        commands[f"search, {name} word"] = [PROGRAM, "files", "search", word]
        commands[f"ripgrep, {name} word"] = ["rg", "-i", word, folder]
    rounds = [{name: seconds(*line) for name, line in commands.items()} for _ in range(ROUNDS)]
    times |= {name: statistics.median(each[name] for each in rounds) for name in commands}
    (folder / "folder0/document0.txt").write_text("changed")
    times["update, one changed"] = seconds(PROGRAM, "files")
    (folder / "folder0/document0.txt").unlink()
    times["update, one removed"] = seconds(PROGRAM, "files")
    return times


def measure_walk(root):
    """The launcher and the index each walk the shared folders before a local answer."""
    folder = root / "documents"
    for number in range(100_000):
        path = folder / f"folder{number // 100}/Letter to the school {number}.dat"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(range(256)) * 4)
    env = os.environ | {"AIRLOCK_HOME": str(root / "airlock")}

    def seconds(*command):
        start = time.perf_counter()
        subprocess.run(command, env=env, check=True, capture_output=True)
        return time.perf_counter() - start

    seconds(PROGRAM, "config", "set", "local.folders", folder)
    cell = [PROGRAM, "exec", "--local", "--", "true"]
    times = {"first local cell": seconds(*cell), "first index": seconds(PROGRAM, "files")}
    commands = {
        "start a local cell": cell,
        "update, no change": [PROGRAM, "files"],
        "find": ["find", folder, "-type", "f", "-printf", "%s %T@\n"],
    }
    rounds = [{name: seconds(*line) for name, line in commands.items()} for _ in range(7)]
    times |= {name: statistics.median(each[name] for each in rounds) for name in commands}
    for name, took in times.items():
        print(f"{name:24}{took * 1000:7.0f} ms{took / times['find']:7.1f} of find")


def main():
    if sys.argv[1:] == ["walk"]:
        with tempfile.TemporaryDirectory() as root:
            return measure_walk(Path(root))
    with tempfile.TemporaryDirectory() as root:
        small, large = (measure(Path(root) / str(count), count) for count in [1000, 10000])
    print(f"{'':24}{'1,000':>10}{'10,000':>10}  growth")
    for name, took in large.items():
        print(
            f"{name:24}{small[name] * 1000:7.0f} ms{took * 1000:7.0f} ms{took / small[name]:7.1f}x"
        )
    for ours, baseline in [
        ("search, rare word", "ripgrep, rare word"),
        ("search, common word", "ripgrep, common word"),
        ("update, no change", "find"),
    ]:
        print(f"{ours}: {large[ours] / large[baseline]:.2f} of the time of {baseline}")


if __name__ == "__main__":
    main()
