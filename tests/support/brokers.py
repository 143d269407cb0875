"""Stands in for a warden: starts a real broker and speaks to it over its channel."""

import os
import socket
import subprocess
from dataclasses import dataclass, field

from support import wire
from support.build import LIBEXEC
from support.wire import pb


@dataclass
class Answer:
    """All that a broker sent for one request. `last` is the event that ended it."""

    last: object = None
    pieces: list = field(default_factory=list)
    progress: list = field(default_factory=list)
    visits: list = field(default_factory=list)
    requests: list = field(default_factory=list)

    def __getattr__(self, kind):
        """`.info`, `.end`, `.page` or `.failure`, which must be how it ended."""
        assert self.last.WhichOneof("body") == kind, self.last
        return getattr(self.last, kind)

    @property
    def text(self):
        return "".join(self.pieces)

    @property
    def calls(self):
        return [(call.name, call.arguments) for call in self.end.calls]


class Broker:
    def __init__(self, argv, environment, event):
        self.event, self.failed = event, False
        self.channel, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.channel.settimeout(60)
        with theirs:
            move_to_3 = ["/bin/sh", "-c", 'exec "$@" 3<&0 </dev/null', "sh"]
            self.process = subprocess.Popen([*move_to_3, *argv], stdin=theirs, env=environment)

    def receive(self):
        event = wire.receive(self.channel, self.event)
        self.failed = event is not None and event.HasField("failure")
        return event

    def answer(self):
        answer = Answer()
        while answer.last is None:
            event = self.receive()
            assert event is not None, "the broker died"
            kind = event.WhichOneof("body")
            if kind == "text":
                answer.pieces.append(event.text.text)
            elif kind == "progress":
                answer.progress.append(pb.Progress.State.Name(event.progress.state))
            elif kind == "visit":
                answer.visits.append((pb.Visit.Kind.Name(event.visit.kind), event.visit.url))
                wire.send(self.channel, pb.Empty())
            elif kind == "request":
                answer.requests.append(event.request)
                wire.send(self.channel, pb.Empty())
            else:
                answer.last = event
        return answer

    def ask(self, request):
        wire.send(self.channel, request)
        return self.answer()

    def complete(self, *messages, **fields):
        """Each message is (role, text) or a dict of its fields."""
        messages = messages or [("USER", "Hello")]
        messages = [m if isinstance(m, dict) else {"role": m[0], "text": m[1]} for m in messages]
        return self.ask(pb.Completion(messages=messages, **fields))

    def embed(self, *texts):
        return self.ask(pb.Embed(texts=texts))

    def fetch(self, url):
        return self.ask(pb.WebRequest(fetch=url))

    def search(self, query):
        return self.ask(pb.WebRequest(search=query))


class Brokers:
    """One home, and the brokers started in it."""

    def __init__(self, home):
        self.home, self.started, self.wrapper = home, [], []
        self.environment = {"AIRLOCK_HOME": str(home), "PATH": os.environ["PATH"]}

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def configure(self, **settings):
        """Replaces the settings. A name's first underscore stands for its dot."""
        lines = []
        for name, value in settings.items():
            section, key = name.split("_", 1)
            if key.endswith("_key"):
                self.write(f"state/secrets/{section}.{key}", value)
            else:
                lines.append(f"[{section}]\n{key} = {value}\n")
        self.write("config/airlock.conf", "".join(lines))

    def _start(self, argv, event):
        self.started.append(Broker([*self.wrapper, *argv], self.environment, event))
        return self.started[-1]

    def model(self, *arguments):
        return self._start([LIBEXEC / "airlock-model-broker", *arguments], pb.ModelEvent)

    def ready_model(self, side="local"):
        broker = self.model(side)
        assert broker.answer().info.context_tokens > 0
        return broker

    def web(self):
        return self._start([LIBEXEC / "airlock-web-broker"], pb.WebEvent)

    def close(self):
        """A broker ends by itself when its channel does."""
        for broker in self.started:
            broker.channel.close()
        for broker in self.started:
            assert broker.process.wait(30) == 0 or broker.failed
