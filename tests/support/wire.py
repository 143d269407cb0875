"""The protobuf messages and the channel framing, for tests that stand in for one of our parts."""

import subprocess

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from support.build import ROOT

PART = 64 * 1024


def _load():
    protos = sorted(ROOT.glob("schemas/*.proto"))
    command = ["protoc", f"-I{ROOT}", "-I/usr/include", "--include_imports", "-o/dev/stdout"]
    described = subprocess.run([*command, *protos], stdout=subprocess.PIPE, check=True).stdout
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(described).file:
        pool.Add(file)
    return pool


class _Messages:
    """`pb.Completion(...)` makes a message; enum fields take their names as strings."""

    pool = _load()

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        described = self.pool.FindMessageTypeByName(f"airlock.v1.{name}")
        return message_factory.GetMessageClass(described)


pb = _Messages()


def send(channel, message):
    rest = message.SerializeToString()
    while len(rest) > PART:
        channel.send(b"\1" + rest[:PART])
        rest = rest[PART:]
    channel.send(b"\0" + rest)


def receive(channel, kind):
    """The next message, or None when the peer has gone."""
    whole = b""
    while packet := channel.recv(PART + 1):
        whole += packet[1:]
        if packet[0] == 0:
            return kind.FromString(whole)
    return None
