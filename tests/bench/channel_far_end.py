"""A hostile far end for bench_channels.py: channel_far_end.py drain|spin SLOTS START SECONDS

It runs on the house's processors only for want of others, and with a priority that keeps the sender
from slowing it down. So with `drain` it feels the house's reading, over a link with no delay.
"""

import json
import os
import socket
import sys
import time

from channel_agent import hear_load, slots

PADDING = 100_000  # more than the link holds, and in all just under what a turn may send


def field(tag, body):
    size, length = len(body), b""
    while size > 127:
        length, size = length + bytes([size & 127 | 128]), size >> 7
    return tag + length + bytes([size]) + body


def write(body):
    sys.stdout.buffer.write(len(body).to_bytes(4, "big") + body)
    sys.stdout.buffer.flush()


def drain(count, start, seconds):
    link = socket.socket(fileno=os.dup(1))
    link.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    os.nice(-20 if os.getuid() == 0 else 0)
    activity = field(b"\xf2\x03", field(b"\x12", b"x" * PADDING))
    speeds = []
    for _ in slots(start + seconds / 4, count, seconds):
        before = time.perf_counter()
        write(activity)
        speeds.append(before - time.perf_counter())
    return speeds


how, count, start, seconds = sys.argv[1], int(sys.argv[2]), *map(float, sys.argv[3:])
write(b"\x08\x01")
sys.stdin.buffer.read(int.from_bytes(sys.stdin.buffer.read(4), "big"))
readings = (drain if how == "drain" else hear_load)(count, start, seconds)
write(field(b"\xea\x03", field(b"\x0a", json.dumps(readings).encode())))
write(field(b"\x8a\x04", b""))
