"""Both ends of each channel in bench_channels.py. It runs in the assistant's place, after the
stand-in's prelude, and its orders are the last message: <ROLE CHANNEL JSON>."""

import json
import mmap
import os
import time

STRIDE = 256 * 1024  # wider than the kernel reads around a fault
PIPES_A_STEP = 4096
INODE_BATCH = 1024


def timed(action):
    start = time.perf_counter_ns()
    action()
    return time.perf_counter_ns() - start


def pages_of(path):
    pages = mmap.mmap(os.open(path, os.O_RDONLY), 0, prot=mmap.PROT_READ)
    pages.madvise(mmap.MADV_RANDOM)
    return pages


def send_pages(bits, path):
    pages = pages_of(path)
    return sum(pages[at * STRIDE] for at, bit in enumerate(bits) if bit)


def hear_pages(count, path):
    pages = pages_of(path)
    return [timed(lambda at=at: pages[at * STRIDE]) for at in range(count)]


def names(salt, at):
    return [f"/usr/lib/{salt}-{at}-{repeat}" for repeat in range(8)]


def send_names(bits, salt):
    for at, bit in enumerate(bits):
        for name in names(salt, at) if bit else []:
            os.access(name, os.F_OK)


def hear_names(count, salt):
    def middle(at):
        return sorted(timed(lambda n=n: os.access(n, os.F_OK)) for n in names(salt, at))[4]

    return [middle(at) for at in range(count)]


def send_inodes(steps):
    for _ in range(steps * PIPES_A_STEP):
        for end in os.pipe():
            os.close(end)


def hear_inodes():
    """Each processor hands out numbers from a batch of its own, so the old one is used up first."""
    for _ in range(INODE_BATCH):
        for end in os.pipe():
            os.close(end)
    return os.fstat(os.pipe()[0]).st_ino


def send_memory(megabytes):
    return len(bytearray(b"x") * (megabytes << 20))


def slots(start, count, seconds):
    for at in range(count):
        time.sleep(max(0, start + at * seconds - time.time()))
        yield at, start + (at + 1) * seconds


def send_load(bits, start, seconds):
    first = all(os.fork() for _ in range(3 * os.cpu_count()))
    for at, end in slots(start, len(bits), seconds):
        while bits[at] and time.time() < end:
            pass
    if not first:
        os._exit(0)


def hear_load(count, start, seconds):
    """How much work it got done in each slot."""
    done = []
    for _, end in slots(start, count, seconds):
        rounds = 0
        while time.time() < end:
            rounds += 1
        done.append(rounds)
    return done


def obey(message):
    role, channel, given = message.rpartition(b"<")[2].partition(b">")[0].decode().split(" ", 2)
    return json.dumps(globals()[f"{role}_{channel}"](*json.loads(given)))
