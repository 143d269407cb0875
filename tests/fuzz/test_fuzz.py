"""Runs each fuzzer: briefly and from a fixed seed, or for FUZZ_SECONDS, as `./run fuzz` does."""

import os
import re
import subprocess

import pytest
from seeds import SEEDS, cases
from support.build import ROOT

BUILD = ROOT / "build/fuzz"
SECONDS = int(os.environ.get("FUZZ_SECONDS", 0))
RUNS = 1500

pytestmark = pytest.mark.timeout(SECONDS + 900)


@pytest.fixture(scope="module", autouse=True)
def fuzzers():
    script = '. "$root/scripts/setup.sh"; targets=$1; shift; build "$@"'
    options = ["-DAIRLOCK_TESTS=ON", "-DAIRLOCK_SANITIZE=ON", "-DCMAKE_C_COMPILER=clang"]
    options.append("-DCMAKE_C_FLAGS=-w -fsanitize=fuzzer-no-link")
    options.append(f"-DAIRLOCK_TABLES_FROM={ROOT}/build/share/airlock/tables")
    targets = " ".join(f"fuzz_{name}" for name in SEEDS)
    command = ["sh", "-c", script, "sh", targets, BUILD, *options]
    subprocess.run(command, env={**os.environ, "root": str(ROOT)}, check=True)


@pytest.mark.parametrize("name", SEEDS)
def test_no_input_breaks_a_property(name, tmp_path):
    corpus = BUILD / "corpus" / name if SECONDS else tmp_path  # long runs build on each other
    corpus.mkdir(parents=True, exist_ok=True)
    found = [case["input"] for case in cases("fuzzed.jsonl") if case["target"] == name]
    for number, seed in enumerate([*SEEDS[name](), *found]):
        (corpus / f"seed{number}").write_bytes(seed.encode() if isinstance(seed, str) else seed)
    length = [f"-max_total_time={SECONDS}"] if SECONDS else [f"-runs={RUNS}", "-seed=1"]
    limits = ["-max_len=2048", "-timeout=60", f"-artifact_prefix={BUILD}/{name}-"]
    command = [BUILD / f"tests/fuzz/fuzz_{name}", *length, *limits, corpus]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    said = done.stderr.decode(errors="replace")
    assert done.returncode == 0, said[-6000:]
    runs = int(re.search(r"Done (\d+) runs", said)[1])
    print(f"{name}: {runs:,} runs")
    assert runs >= RUNS
