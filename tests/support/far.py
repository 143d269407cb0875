"""A second machine: another home behind a real sshd, in a network namespace of the test's."""

import ctypes
import os
import shlex
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from support.build import ROOT
from support.home import Home, wait_for
from support.servers import ModelServer, Site, page

HOUSE, FAR = "10.77.0.1", "10.77.0.2"
UNPACKED = ROOT / "build/sshd"  # installed, it would listen on the network from every boot
CLONE_NEWNET = 0x40000000
libc = ctypes.CDLL(None)


@contextmanager
def network(path=None):
    """This thread, and all that it starts, is in that network or in a new one."""
    with open("/proc/thread-self/ns/net") as before:
        if path is None:
            assert libc.unshare(CLONE_NEWNET) == 0
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        else:
            with open(path) as wanted:
                assert libc.setns(wanted.fileno(), CLONE_NEWNET) == 0
        try:
            yield
        finally:
            assert libc.setns(before.fileno(), CLONE_NEWNET) == 0


def set_up_web_side(home):
    """Gives its model and its one site, which is its search service too."""
    unused, model, site = ModelServer(), ModelServer(), Site()
    home.set_up(unused, model)
    site.pages["/rates"] = page("<title>Rates</title><p>Acme asks $900 a year.</p>")
    site.pages["/search"] = page({"results": [{"title": "Rates", "url": f"{site.url}/rates"}]})
    home.set("web.allow_private", site.address)
    home.set("web.search", "searxng")
    home.set("web.search_url", site.url)
    home.run("down")
    return model, site


def direct_command(home):
    """A link with no SSH in it."""
    variables = [f"{name}={value}" for name, value in home.env.items()]
    return shlex.join(["env", *variables, str(home.program), "serve-web"])


def new_key(path):
    path.unlink(missing_ok=True)
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return path.with_suffix(".pub").read_text()


class FarMachine(ExitStack):
    """While it is entered, this thread is in the house's network, which reaches only the far one.
    It takes root."""

    def __init__(self, root):
        super().__init__()
        self.home = Home(root)
        self.root = self.home.root
        self.target = f"root@{FAR}"
        self.authorized = self.root / ".ssh/authorized_keys"
        self.program = self.root / "bin/airlock"

    def __enter__(self):
        super().__enter__()
        with network():
            self.net = f"/proc/{os.getpid()}/fd/{self._hold()}"
            self.model, self.site = set_up_web_side(self.home)
        self.callback(self.home.close)
        self.enter_context(network())
        self._ip(f"link add house type veth peer name far netns {self.net}")
        self._bring_up("house", HOUSE)
        with network(self.net):
            self._bring_up("far", FAR)
        self._write_files()
        self.start_sshd()
        self.callback(self.stop_sshd)
        return self

    def _hold(self):
        return self.enter_context(open("/proc/thread-self/ns/net")).fileno()

    def _ip(self, words):
        subprocess.run(["ip", *words.split()], check=True)

    def _bring_up(self, name, address):
        self._ip(f"address add {address}/24 dev {name}")
        self._ip(f"link set {name} up")

    def _write_files(self):
        for folder in (".ssh", "bin", "person"):
            (self.root / folder).mkdir()
        self.authorized.write_text(new_key(self.root / "person/key").strip())
        (self.root / "person/known_hosts").write_text(f"{FAR} {new_key(self.root / 'host_key')}")
        (self.root / "passwd").write_text(
            f"root::0:0::{self.root}:/bin/sh\nsshd:*:99:99::/:/bin/false\n"
        )
        (self.root / "shadow").write_text("root:*:20000::::::\n")
        self.program.symlink_to(self.home.program)
        variables = self.home.env | {"PATH": f"{self.root}/bin:/usr/bin:/bin"}
        helpers = [
            f"Sshd{name.title()}Path {path}"
            for name in ("session", "auth")
            if (path := UNPACKED / f"usr/lib/openssh/sshd-{name}").exists()
        ]
        lines = [
            f"ListenAddress {FAR}",
            f"HostKey {self.root}/host_key",
            "StrictModes no",
            "PidFile none",
        ]
        lines += ["SetEnv " + " ".join(f"{k}={v}" for k, v in variables.items()), *helpers]
        (self.root / "sshd_config").write_text("\n".join(lines) + "\n")

    def introduce(self, house):
        """Gives the house's `ssh` the person's own key and known hosts, as their settings would."""
        person = self.root / "person"
        (person / "config").write_text(
            f"IdentityFile {person}/key\nUserKnownHostsFile {person}/known_hosts\nBatchMode yes\n"
        )
        (person / "ssh").write_text(f'#!/bin/sh\nexec /usr/bin/ssh -F {person}/config "$@"\n')
        (person / "ssh").chmod(0o755)
        house.run("down")
        house.env["PATH"] = f"{person}:{house.env['PATH']}"

    def start_sshd(self):
        script = f"""mount -t tmpfs none /run && mkdir -m 755 /run/sshd &&
            mount --bind {self.root}/passwd /etc/passwd &&
            mount --bind {self.root}/shadow /etc/shadow &&
            exec {UNPACKED}/usr/sbin/sshd -D -f {self.root}/sshd_config -E {self.root}/sshd.log"""
        with network(self.net):
            self.sshd = subprocess.Popen(["unshare", "--mount", "sh", "-c", script])

        def listens():
            assert self.sshd.poll() is None, Path(self.root / "sshd.log").read_text()
            with socket.socket() as probe:
                return probe.connect_ex((FAR, 22)) == 0

        wait_for(listens, "sshd")

    def stop_sshd(self):
        self.sshd.terminate()
        self.sshd.wait()
