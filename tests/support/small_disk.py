"""A disk that a test can fill."""

import subprocess
from pathlib import Path

import pytest


class SmallDisk:
    """Puts the home on a tmpfs that only its own commands see."""

    def __init__(self, home):
        self.home = home
        home.run("down")
        script = (
            'cp -a "$0" "$0.copy" && mount -t tmpfs -o size=4m,mode=700 none "$0" && '
            'cp -a "$0.copy/." "$0" && echo ready && exec cat'
        )
        self.holder = subprocess.Popen(
            [
                "unshare",
                "--map-current-user",
                "--keep-caps",
                "--mount",
                "sh",
                "-c",
                script,
                home.state,
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.holder.stdout.readline() == b"ready\n"
        enter = f"nsenter --target {self.holder.pid} --user --mount --preserve-credentials"
        self.program, home.program = home.program, home.root / "airlock-on-the-small-disk"
        home.program.write_text(f'#!/bin/sh\nexec {enter} {self.program} "$@"\n')
        home.program.chmod(0o755)
        self.filler = Path(f"/proc/{self.holder.pid}/root{home.state}/filler")

    def fill(self):
        with pytest.raises(OSError, match="No space"):
            self.filler.write_bytes(bytes(8 << 20))

    def close(self):
        self.home.run("down")
        self.home.program = self.program
        self.holder.communicate()
