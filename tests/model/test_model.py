"""Has Spin try every order of events in each model, with all its guards and without each."""

import re
import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("name", "witness"), [("router", "crossed"), ("ladder", "in_full"), ("watches", "crossed_at")]
)
def test_no_order_of_events_breaks_a_promise_unless_a_guard_is_out(tmp_path, name, witness):
    model = Path(__file__).with_name(f"{name}.pml")

    def run(*command, **more):
        return subprocess.check_output(command, cwd=tmp_path, text=True, **more)

    def search(without):
        return run("./pan", "-m200000", "-w20", env={"WITHOUT": without})

    run("spin", "-a", model)
    run("cc", "-w", "-DSAFETY", "-o", "pan", "pan.c")
    said = search("0")
    assert "errors: 0" in said and "too small" not in said and "not completed" not in said, said

    text = model.read_text()
    assert witness in search(re.search(r"WITNESS (\d+)", text)[1]).splitlines()[0]
    guards = re.findall(r"#define (\w+) (\d+) +/\* (P\d+):", text)
    used = set(re.findall(r"has\(([A-Z_]+)", text)) - {"WITNESS"}
    assert {guard for guard, _, _ in guards} == used
    for guard, number, promise in guards:
        assert f"assertion violated {promise} " in search(number), guard
