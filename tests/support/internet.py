"""A made-up internet in a network namespace that has only loopback, so nothing can leave it.

One site answers on port 80 of every address there, and a name server answers from a dict."""

import ipaddress
import socket
import struct
import subprocess
import sys
import threading

from support.servers import ModelServer

PUBLIC, PUBLIC_6 = "11.0.0.1", "2600::1"
HOUSE, OWN, NEIGHBOUR, OWN_6 = "192.168.7.2", "12.0.0.1", "12.0.0.2", "2a00::1"

SET_UP = f"""
PATH=$PATH:/usr/sbin:/sbin
ip link set lo up
ip address add 192.168.7.1/24 dev lo
ip address add {OWN}/24 dev lo
ip address add {OWN_6}/64 dev lo nodad
ip route add local {PUBLIC} dev lo
ip route add local {PUBLIC_6} dev lo
echo 'nameserver 127.0.0.1' >resolv.conf
echo 'hosts: dns' >nsswitch.conf
mount --bind resolv.conf /etc/resolv.conf
mount --bind nsswitch.conf /etc/nsswitch.conf
exec "$@"
"""
HAND_OVER_SOCKETS = """
from socket import *
channel = socket(fileno=0)
site = create_server(("::", 80), family=AF_INET6, dualstack_ipv6=True)
names = socket(type=SOCK_DGRAM)
names.bind(("127.0.0.1", 53))
send_fds(channel, [b"."], [site.fileno(), names.fileno()])
channel.recv(1)
"""


class Unavailable(Exception):
    pass


class Internet(ModelServer):
    """`names` gives each name its addresses, or a function that returns them."""

    def __init__(self, folder):
        self.channel, theirs = socket.socketpair()
        command = ["unshare", "-rnm", "sh", "-ec", SET_UP, "sh", sys.executable, "-Sc"]
        with theirs:
            self.holder = subprocess.Popen(
                [*command, HAND_OVER_SOCKETS], stdin=theirs, stderr=subprocess.PIPE, cwd=folder
            )
        _, descriptors, _, _ = socket.recv_fds(self.channel, 1, 2)
        if not descriptors:
            raise Unavailable(self.holder.communicate()[1].decode())
        self.listener, self.name_server = (socket.socket(fileno=fd) for fd in descriptors)
        self.names, self.asked, self.reached = {}, [], []
        self.enter = f"nsenter -U -n -m --preserve-credentials -t {self.holder.pid}".split()
        threading.Thread(target=self._serve_names, daemon=True).start()
        super().__init__()

    def server_bind(self):
        self.socket.close()
        self.socket, self.server_port = self.listener, 80

    def verify_request(self, request, _):
        self.reached.append(request.getsockname()[0].removeprefix("::ffff:"))
        return True

    def _serve_names(self):
        while True:
            query, client = self.name_server.recvfrom(512)
            labels, at = [], 12
            while query[at]:
                labels.append(query[at + 1 : at + 1 + query[at]].decode())
                at += 1 + query[at]
            records = self._records(".".join(labels).lower(), query[at + 2])
            header = query[:2] + struct.pack("!5H", 0x8180, 1, len(records), 0, 0)
            self.name_server.sendto(header + query[12 : at + 5] + b"".join(records), client)

    def _records(self, name, kind):
        self.asked.append(name)
        found = self.names.get(name, [])
        packed = [ipaddress.ip_address(a).packed for a in (found() if callable(found) else found)]
        size = 4 if kind == 1 else 16
        start = struct.pack("!3HIH", 0xC00C, kind, 1, 0, size)
        return [start + address for address in packed if len(address) == size]

    def close(self):
        super().close()
        self.channel.close()
        self.holder.communicate()
