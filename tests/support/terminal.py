"""The real program in a real terminal: a tmux server of the test's own."""

import os
import re
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

from support.build import ROOT

SCREENS = ROOT / "tests/cases/screens"
CHANGING = [(r" *\d+ [A-Z][a-z]{2}( \d{4})? \d\d:\d\d", " DATE"), (r"═+$", "═"), (r" +$", "")]


class Terminal:
    """Use it in a `with`. When the program ends, the screen says how, and if the tty is sound."""

    def __init__(self, home, width=80, height=24, shell=False, words=(), **env):
        """`words` are its arguments. With `shell`, it is typed into a shell with job control."""
        self.folder = tempfile.TemporaryDirectory(prefix="tmux")
        self.path = Path(self.folder.name)
        self.env = home.env
        settings = [f"{name}={value}" for name, value in env.items()]
        program = shlex.join(["env", *settings, str(home.program), *map(str, words)])
        errors = "" if words else f"2>{self.path}/errors"  # a command's remarks are on the screen
        (self.path / "errors").touch()
        script = f"""before=$(stty -g); read -r go
            sh -c 'echo $$ >{self.path}/pid; exec "$@"' sh {program} {errors}
            status=$?; [ "$before" = "$(stty -g)" ] && tty=restored
            cat {self.path}/errors; echo "ended with $status, tty $tty"; exec sleep 600"""
        if shell:
            script = "read -r go; exec bash --norc -i"
        self.tmux("new-session", "-d", "-x", width, "-y", height, "sh", "-c", script)
        self.tmux("pipe-pane", f"cat >{self.path}/output", ";", "send-keys", "Enter")
        if shell:
            started = f"""sh -c 'echo $$ >{self.path}/pid; exec "$@"' sh {program}"""
            self.enter(f"{started} 2>{self.path}/errors")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        errors = (self.path / "errors").read_text(errors="replace")
        self.tmux("kill-server")
        self.folder.cleanup()
        assert "Sanitizer" not in errors and "runtime error" not in errors, errors

    def tmux(self, *words, input=None):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self.path / "socket", *map(str, words)]
        done = subprocess.run(command, env=self.env, input=input, capture_output=True, check=True)
        return done.stdout.decode()

    @property
    def pid(self):
        return int((self.path / "pid").read_text())

    @property
    def pids(self):
        """The monitor, and the programs that it has started."""
        children = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text()
        return [self.pid, *map(int, children.split())]

    def program(self, name):
        """The id of talk, review, audit or admin."""
        for pid in self.pids:
            if Path(f"/proc/{pid}/comm").read_text() == f"airlock-{name}\n":
                return pid
        raise AssertionError(f"{name} is not running")

    def output(self):
        """Every byte that the program has written to the terminal."""
        return (self.path / "output").read_bytes()

    def screen(self, colours=False):
        return self.tmux("capture-pane", "-p", *(["-e", "-N"] if colours else []))

    def press(self, *keys):
        """Keys by tmux's names: Enter, Escape, C-o, PageDown. Several arrive as one burst."""
        self.tmux("send-keys", *keys)

    def paste(self, text, bracketed=True):
        words = ["paste-buffer", *(["-p"] if bracketed else [])]
        self.tmux("load-buffer", "-", ";", *words, input=text.encode())

    def type(self, text):
        self.paste(text, bracketed=False)

    def enter(self, text):
        self.type(text + "\n")

    def resize(self, width, height):
        self.tmux("resize-window", "-x", width, "-y", height)

    def _later(self):
        time.sleep(0.04)
        return self.screen()

    def wait_until(self, condition, what, seconds=40):
        deadline, pause = time.monotonic() + seconds, 0.01
        # Twice, since one look can catch a screen that is half drawn.
        while not (condition(screen := self.screen()) and condition(screen := self._later())):
            assert time.monotonic() < deadline, f"gave up waiting for {what}:\n{screen}"
            time.sleep(pause := min(pause * 1.5, 0.2))
        return screen

    def wait_for(self, *texts, without=None):
        def shown(screen):
            return all(text in screen for text in texts) and not (without and without in screen)

        return self.wait_until(shown, texts)

    def go_to(self, label):
        """Moves down a menu to that entry, wherever it stands."""

        def chosen(screen):
            return re.findall(r"› .*", screen)

        for _ in range(30):
            before = chosen(self.wait_for("› "))
            if any(line.startswith(f"› {label}") for line in before):
                return
            self.press("Down")
            self.wait_until(lambda screen, was=before: chosen(screen) != was, label)
        raise AssertionError(f"no entry {label}")

    def expect(self, name):
        """Waits for the stored screen. UPDATE_SCREENS=1 stores what is shown instead."""
        path = SCREENS / f"{name}.txt"
        if os.environ.get("UPDATE_SCREENS"):
            path.write_text(_steady(self.screen()))
        self.wait_until(lambda screen: _steady(screen) == path.read_text(), path)


def _steady(screen):
    for pattern, replacement in CHANGING:
        screen = re.sub(pattern, replacement, screen, flags=re.M)
    return screen
