"""Imports a large ChatGPT export, and prints each process's peak memory.

./run bench import [MEGABYTES]
The baseline is Python's json.load() on the same file, which only parses it.
"""

import json
import random
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from support.bench import scripted_home
from support.exports import chatgpt


def write_export(path, size):
    rng = random.Random(1)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 9))) for _ in range(20_000)]
    pool = [" ".join(rng.choices(words, k=rng.randint(10, 300))) for _ in range(2000)]
    with path.open("w") as out:
        while out.tell() < size:
            turns = [(("user", "assistant")[i % 2], rng.choice(pool)) for i in range(20)]
            out.write("," if out.tell() else "[")
            out.write(json.dumps(chatgpt(str(out.tell()), "A chat", turns)))
        out.write("]")


def family(pid):
    yield pid
    with suppress(OSError):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            yield from family(child)


def measure(command, env, others=()):
    """Seconds, and the peak resident megabytes of each process by name."""
    peaks, start = {}, time.monotonic()
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            for pid in [*family(process.pid), *others]:
                with suppress(OSError, TypeError):
                    status = Path(f"/proc/{pid}/status").read_text()
                    peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6
                    peaks[pid] = status.split()[1], round(peak)
            time.sleep(0.05)
    assert process.returncode == 0
    return time.monotonic() - start, list(peaks.values())


def main(megabytes="500"):
    with scripted_home() as (home, _, _):
        export = home.root / "conversations.json"
        write_export(export, int(megabytes) * 10**6)
        parse = "import json, sys; json.load(open(sys.argv[1]))"
        results = {"json.load": measure([sys.executable, "-c", parse, export], home.env)}
        service = home.json("status")["pids"]
        for name in "import", "import again":
            results[name] = measure([home.program, "import", export], home.env, service)
    for name, (seconds, peaks) in results.items():
        ratio = seconds / results["json.load"][0]
        print(
            f"{name}: {seconds:.1f} s ({ratio:.1f}x), {sum(p for _, p in peaks)} MB in all: {peaks}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
