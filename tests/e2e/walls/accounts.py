"""A home that belongs to root or to an ordinary user, whoever runs the tests."""

import os
import shlex
import subprocess

from support.home import Home

NOBODY = 65534


class OwnedHome(Home):
    def __init__(self, root, account):
        super().__init__(root)
        self.become = []
        prefix = self.own_prefix()
        if account == "user" and os.getuid() == 0:
            self.become = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
            for folder, _, _ in os.walk(prefix):
                os.chmod(folder, 0o755)
            self.replace("as-user", f'#!/bin/sh\nexec {shlex.join(self.command())} "$@"\n')
            self.program = prefix / "as-user"
            self.give_to_owner()

    def borrow_copies(self, kind):
        if not self.become:
            super().borrow_copies(kind)

    def command(self):
        return [*self.become, str(self.own_prefix() / "bin/airlock")]

    def start_as_owner(self, command, **more):
        return subprocess.Popen([*self.become, *command], env=self.env, **more)

    def give_to_owner(self):
        """All but the installed files, which are links to the build's."""
        if self.become:
            files = ["(", "-type", "d", "-o", "-links", "1", "-o", "-type", "l", ")"]
            change = ["-exec", "chown", "-h", f"{NOBODY}:{NOBODY}", "{}", "+"]
            subprocess.run(["find", self.root, "-ignore_readdir_race", *files, *change], check=True)
