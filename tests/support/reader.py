"""Runs the reader by itself, outside a cell."""

import os
import shutil
import subprocess
import tempfile

import pytest

from support.build import LIBEXEC
from support.wire import pb

needs_tesseract = pytest.mark.skipif(
    shutil.which("tesseract") is None, reason="tesseract is not installed"
)


def reading(content, *options, name="", **environment):
    with tempfile.TemporaryFile() as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.seek(0)
        done = subprocess.run(
            [LIBEXEC / "cell/reader", "--name", name, *options],
            stdin=file,
            stdout=subprocess.PIPE,
            env={**os.environ, "TZ": "UTC", **environment},
            check=True,
        )
    return pb.Reading.FromString(done.stdout)


def text_of(*arguments, **named):
    found = reading(*arguments, **named)
    assert found.problem == 0, found
    return found.text


def problem_of(*arguments, **named):
    found = reading(*arguments, **named)
    assert found.text == ""
    return pb.Reading.Problem.Name(found.problem)
