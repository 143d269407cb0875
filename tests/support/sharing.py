"""A home folder that is shared, with the real indexer and real cells over it."""

import os
import socket
import sqlite3
import subprocess
from contextlib import closing, contextmanager

from support import wire
from support.build import LIBEXEC
from support.stored_bytes import contents_below
from support.wire import pb

# The launcher takes its door as descriptor 3, and the command's standard error as 4.
PLACE_DOOR = ["bash", "-c", 'exec "$@" 3<&"$0" 4>&2']


class WholeHome:
    def __init__(self, root):
        self.path = root.resolve() / "home"
        self.index = self.path / ".local/state/airlock/index"
        self.env = {"HOME": str(self.path), "PATH": os.environ["PATH"]}
        self.wrapper = []
        self.share(self.path)

    def share(self, *folders, **settings):
        lines = "".join(f"folders = {folder}\n" for folder in folders)
        lines += "".join(f"{name} = {value}\n" for name, value in settings.items())
        self.write({".config/airlock/airlock.conf": f"[local]\n{lines}"})

    def write(self, files):
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def name(self, path):
        return os.path.relpath(path, self.path)

    @contextmanager
    def start(self, program, *words, **streams):
        """Gives the process, and our end of its door."""
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        ours.settimeout(120)
        with theirs:
            command = [*self.wrapper, *PLACE_DOOR, str(theirs.fileno()), LIBEXEC / program, *words]
            process = subprocess.Popen(command, env=self.env, pass_fds=[theirs.fileno()], **streams)
        with process, ours:
            try:
                yield process, ours
            finally:
                process.kill()

    def cell(self, profile, *command, conversation=""):
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return self.start("airlock-cell", profile, conversation, *command, **streams)

    def run(self, profile, *command, input=b""):
        with self.cell(profile, *command) as (process, _):
            output, errors = process.communicate(input, timeout=120)
        assert errors.startswith(b"\0"), errors
        return output

    def shell(self, script):
        """What a script prints in a local cell, in the home folder."""
        output = self.run("local", "sh", "-c", f'cd "$0" && {script}', self.path)
        return output.decode(errors="replace")

    def refresh(self, seconds=0):
        with self.start("airlock-index", str(seconds), "report") as (_, door):
            return self.await_report(door)

    def await_report(self, door):
        """Each group of the report as {name: reason}, and the progress that came before it."""
        progress = []
        while (event := wire.receive(door, pb.IndexEvent)).HasField("progress"):
            progress.append((event.progress.done, event.progress.total))
        assert event.HasField("report"), event
        return {"progress": progress} | {
            field.name: {self.name(note.path): note.reason for note in group.files}
            for field, group in event.report.ListFields()
        }

    def hits(self, text):
        return pb.FileHits.FromString(self.run("searcher", "/airlock/searcher", "50", text)).hits

    def search(self, text):
        return [self.name(hit.path) for hit in self.hits(text)]

    def index_bytes(self):
        return b"".join(contents_below(self.index).values())

    def document(self, path, passage):
        words = ["/airlock/searcher", "--document", path]
        return self.run("searcher", *words, input=passage.encode()).decode()

    def query(self, sql):
        """Only while no update runs."""
        with closing(sqlite3.connect(f"file:{self.index}/index.db?immutable=1", uri=True)) as index:
            return index.execute(sql).fetchall()

    def status(self):
        return pb.IndexStatus.FromString((self.index.parent / "index.status").read_bytes())
