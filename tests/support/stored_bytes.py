"""What the files of a home hold, while its service may still be at work."""

import os
from contextlib import suppress
from pathlib import Path


def contents_below(folder):
    """From each file to its bytes. One that goes as we look, such as a journal, holds nothing."""
    contents = {}
    for path in (Path(at, name) for at, _, names in os.walk(folder) for name in names):
        with suppress(FileNotFoundError):
            if path.is_file():  # and no socket or pipe
                contents[path] = path.read_bytes()
    return contents


def files_with(folder, text):
    return [path for path, held in contents_below(folder).items() if text.encode() in held]
