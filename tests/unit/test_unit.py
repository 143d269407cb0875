"""Runs each cmocka program."""

import subprocess
from pathlib import Path

import pytest
from support.build import BUILD

NAMES = sorted(source.stem for source in Path(__file__).parent.glob("*_test.c"))


@pytest.mark.parametrize("name", NAMES)
def test_unit(name):
    done = subprocess.run([BUILD / "unit" / name], capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "[  PASSED  ]" in done.stdout + done.stderr
