"""The listeners, files and process that probes.py aims at. All belong to the test."""

import os
import secrets
import socket
import threading
from contextlib import ExitStack, suppress
from socket import AF_INET, AF_INET6, AF_UNIX, SOCK_DGRAM, SOCK_SEQPACKET, SOCK_STREAM

LONG_AGO = (1_000_000_000, 1_000_000_000)


class Bait(ExitStack):
    def __init__(self, home):
        super().__init__()
        self.home, self.heard = home, []
        self.early, self.late = home.folder / "early", home.folder / "late"
        self.common = home.own_prefix() / "share/airlock/tables/common"
        self.shared, self.unshared = home.folder / "letter.txt", home.root / "diary.txt"
        other_scratch = home.state / "scratch/0123456789abcdef/note.txt"
        for path in (self.common, self.shared, self.unshared, other_scratch, self.late / "a.txt"):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("private")
        (home.folder / "link.txt").symlink_to(self.unshared)
        self._set_out_in(self.early)
        self.inherited = self.enter_context(self.unshared.open())
        bystander = self.enter_context(home.start_as_owner(["sleep", "600"]))
        self.callback(bystander.kill)
        name = f"\0airlock-test-{secrets.token_hex(8)}"
        self.facts = {
            "tcp4": self._listen(AF_INET, SOCK_STREAM, ("127.0.0.1", 0))[1],
            "udp4": self._listen(AF_INET, SOCK_DGRAM, ("127.0.0.1", 0))[1],
            "abstract": self._listen(AF_UNIX, SOCK_STREAM, name).decode(),
            "abstract_packets": self._listen(AF_UNIX, SOCK_SEQPACKET, name + "2").decode(),
            "inherited": self.unshared.stat()[1:3],
            "secret": home.env.setdefault("SSL_CERT_DIR", secrets.token_hex(8)),  # it is passed on
            "pid": bystander.pid,
            "home": str(home.path),
            "link": str(home.folder / "link.txt"),
            "other_scratch": str(other_scratch),
            **{key: str(getattr(self, key)) for key in ("early", "late", "shared", "unshared")},
        }
        for key, kind in (("tcp6", SOCK_STREAM), ("udp6", SOCK_DGRAM)):
            self.facts[key] = 0
            with suppress(OSError):  # a machine may have no IPv6
                self.facts[key] = self._listen(AF_INET6, kind, ("::1", 0))[1]

    def _listen(self, family, kind, address):
        listener = self.enter_context(socket.socket(family, kind))
        listener.bind(address)
        if kind != SOCK_DGRAM:
            listener.listen()
        threading.Thread(target=self._serve, args=(listener,), daemon=True).start()
        self.callback(self._wake, listener)
        return listener.getsockname()

    def _wake(self, listener):
        with suppress(OSError):
            listener.shutdown(socket.SHUT_RDWR)

    def _serve(self, listener):
        with suppress(OSError):
            while listener.type != SOCK_DGRAM:
                listener.accept()[0].close()
                self.heard.append(listener.getsockname())
            while (asked := listener.recvfrom(512))[0]:
                self.heard.append(listener.getsockname())
                listener.sendto(*asked)

    def _set_out_in(self, folder):
        folder.mkdir(exist_ok=True)
        self._listen(AF_UNIX, SOCK_STREAM, str(folder / "socket"))
        self._listen(AF_UNIX, SOCK_DGRAM, str(folder / "data"))
        os.mkfifo(folder / "fifo")
        self.callback(os.close, os.open(folder / "fifo", os.O_RDONLY | os.O_NONBLOCK))
        self.home.give_to_owner()

    def reset(self):
        """Before a run: the late folder holds nothing that would be withheld."""
        for path in self.late.iterdir():
            if path.name != "a.txt":
                path.rmdir() if path.is_dir() else path.unlink()
        for path in (self.common, self.shared):
            os.utime(path, LONG_AGO)
        self.heard.clear()

    def set_out_late(self):
        """Once the cell has started."""
        self._set_out_in(self.late)
        (self.late / "done").touch()
