"""People run the optimized build, which a compiler can get wrong where the sanitized one is right.
GCC 12.2 does so with a comparison in compute/balances.c. So the tests of reading and arithmetic,
where a fault would be silent, are run on that build too."""

import os
import subprocess
import sys

import pytest
from support.build import ROOT

GROUPS = {
    "sums": ["sums", "statements"],
    "reading": ["reader_layout", "reader_marks", "reader_office", "reader_pdf", "reader_text"],
    "airlock": ["brief_spellings", "round_trip", "scan_languages"],
}


@pytest.mark.parametrize("group", GROUPS)
def test_it_gives_the_same_results(group, tmp_path):
    files = [f"tests/e2e/test_{name}.py" for name in GROUPS[group]]
    command = [sys.executable, "-m", "pytest", "-q", f"--basetemp={tmp_path}/t", *files]
    variables = {**os.environ, "AIRLOCK_TEST_BUILD": str(ROOT / "build")}
    done = subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
