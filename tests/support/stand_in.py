"""Small Python programs that take the assistant's place behind a real door."""

import textwrap

from support.wire import pb

PRELUDE = """#!/usr/bin/python3 -IS
import os, socket, sys, time
def field(number, payload):
    size, length = len(payload), b""
    while size > 127:
        length, size = length + bytes([size & 127 | 128]), size >> 7
    return bytes([number << 3 | 2]) + length + bytes([size]) + payload
def send_bytes(message):
    while len(message) > 65536:
        os.write(3, b"\\1" + message[:65536])
        message = message[65536:]
    os.write(3, b"\\0" + message)
def send(number, payload=b""):
    send_bytes(field(number, payload))
def receive():
    whole = b""
    while (packet := os.read(3, 70000))[:1] == b"\\1":
        whole += packet[1:]
    return whole + packet[1:]
def say(text):
    send(1, field(1, text.encode()))
def done():
    send(5)
    time.sleep(600)
def fields(message):
    def number():
        nonlocal message
        size = next(at for at, byte in enumerate(message) if byte < 128) + 1
        digits, message = message[:size], message[size:]
        return sum((digit & 127) << 7 * place for place, digit in enumerate(digits))
    while message:
        tag, size = number(), number()
        if tag & 7 == 2:
            yield tag >> 3, message[:size]
            message = message[size:]
task = receive()
chat = b"".join(part for number, part in fields(dict(fields(task))[1]) if number == 4)
"""


def stand_in(home, source):
    """`source` starts with the packed Task in `task`, and this conversation's part of it in `chat`.
    It has send(), receive(), say() and done()."""
    home.replace("libexec/airlock/cell/assistant", PRELUDE + textwrap.dedent(source))


def answer_with(home, text, steps=(), **grounds):
    """An assistant that always gives this answer, with these fields of Grounds if there are any."""
    messages = [pb.FromAgent(activity=step) for step in steps]
    messages.append(pb.FromAgent(text={"text": text}))
    if grounds:
        messages.append(pb.FromAgent(grounds=grounds))
    sends = "".join(f"send_bytes({message.SerializeToString()!r})\n" for message in messages)
    stand_in(home, sends + "done()\n")
