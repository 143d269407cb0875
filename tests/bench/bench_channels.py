"""What a local turn can pass to a web turn through the kernel and the hardware, in bits a turn.

./run bench channels [pages|names|inodes|memory|load|link]...

Each channel has a control, in which the same two agents do get data across. A rate is that of the
code tried here. A better code could get more through a channel that is open.

For the caches and the processor, a sender marks half of 256 pages, names or slots of 40 ms, and the
receiver times each. A rate is the capacity at the share of bits that were wrong. Within three
standard deviations of guessing counts as chance.
"""

import json
import math
import os
import random
import sys
import time
from pathlib import Path

from channel_agent import INODE_BATCH, PIPES_A_STEP, STRIDE
from support.bench import scripted_home
from support.stand_in import stand_in

AGENT = Path(__file__).with_name("channel_agent.py").read_text()
COLD = "share/airlock/tables/cold"
COLD_INSIDE = "/airlock-tables/cold"
SLOTS = 256
chance = random.Random(16)


def order(role, channel, *given):
    return f"<{role} {channel} {json.dumps(given)}>"


def send(home, channel, *given):
    home.run("ask", "--local", order("send", channel, *given))


def hear(home, channel, *given):
    asked = order("hear", channel, *given)
    return json.loads(home.json("ask", "--web", "--send-anyway", asked)["reply"])


def half_ones(count):
    return chance.sample([0, 1] * (count // 2), count)


def errors(bits, readings):
    """The receiver knows that half of the bits are ones, and takes the lower readings for those."""
    ranked = sorted(range(len(bits)), key=lambda at: (readings[at], chance.random()))
    ones = set(ranked[: len(bits) // 2])
    return sum(bit != (at in ones) for at, bit in enumerate(bits))


def report(name, wrong, sent, turns):
    """As a binary symmetric channel. Within three standard deviations of guessing is chance."""
    error = wrong / sent
    bits = sent / turns * (1 + sum(p * math.log2(p) for p in (error, 1 - error) if p > 0))
    is_chance = abs(error - 0.5) < 1.5 / math.sqrt(sent)
    rate = "chance" if is_chance else f"{bits:.1f} bits a turn"
    print(f"{name:<58} {error:6.1%} of {sent} wrong: {rate}", flush=True)
    return is_chance


def evict(path):
    with open(path, "rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def cold_files(home):
    """The original, and the web side's copy if it has one."""
    copy = home.path / f"data/web-copies/web-copier/files{COLD_INSIDE}"
    return [path for path in (home.own_prefix() / COLD, copy) if path.exists()]


def through_files(name, one_turn):
    """With copies, and as the control without."""

    def measure(home):
        verdicts = []
        for own_files, label in [("auto", name), ("off", "  control: web.own_files off")]:
            home.set("web.own_files", own_files)
            hear(home, "inodes")
            verdicts.append(report(label, sum(one_turn(home) for _ in range(4)), 4 * SLOTS, 4))
        return verdicts == [True, False]

    return measure


def turn_of_pages(home):
    for path in cold_files(home):
        evict(path)
    bits = half_ones(SLOTS)
    send(home, "pages", bits, COLD_INSIDE)
    return errors(bits, hear(home, "pages", SLOTS, COLD_INSIDE))


def turn_of_names(home):
    bits, salt = half_ones(SLOTS), os.urandom(6).hex()
    send(home, "names", bits, salt)
    return errors(bits, hear(home, "names", SLOTS, salt))


def inodes(home):
    """The sender makes so many steps' worth of pipes, and the receiver sees how far the counter has
    moved since its last turn. No guard can be taken out, so the control is a sender that rests."""
    levels, turns = 64, 12

    def read_rightly(sends):
        right, last = 0, hear(home, "inodes")
        for number in (chance.randrange(levels) for _ in range(turns)):
            send(home, "inodes", number if sends else 0)
            now = hear(home, "inodes")
            right += round((now - last - INODE_BATCH) / PIPES_A_STEP) == number
            last = now
        return right

    start = time.monotonic()
    right = read_rightly(True)
    seconds = (time.monotonic() - start) / turns
    bits = math.log2(levels) * right / turns
    print(f"{'Inode counter':<58} {right} of {turns} numbers right: {bits:.1f} bits a turn", end="")
    print(f" of {seconds:.1f} s\n{'  a sender that rests':<58} {read_rightly(False)} of {turns}")
    return right > turns / 2


def memory(home):
    """For a one, the sender fills its cell's memory, so the receiver's pages may be evicted. In
    the control we evict them for it, as the kernel would on a machine with no memory to spare."""
    verdicts = []
    for label, turns in [("Memory pressure", 24), ("  control: the pages are evicted", 24)]:
        bits, readings = half_ones(turns), []
        for bit in bits:
            hear(home, "pages", 32, COLD_INSIDE)
            send(home, "memory", 3500 * bit if "control" not in label else 0)
            if bit and "control" in label:
                evict(cold_files(home)[-1])
            readings.append(-sum(hear(home, "pages", 32, COLD_INSIDE)))
        verdicts.append(report(label, errors(bits, readings), turns, turns))
    return not verdicts[1]


def load(home):
    """The sender is at work when the web turn comes."""
    verdicts = []
    for interlock, label in [("on", "Processor load"), ("off", "  control: interlock.enabled off")]:
        home.set("interlock.enabled", interlock)
        bits, start = half_ones(SLOTS), time.time() + 2
        sender = home.start("ask", "--local", order("send", "load", bits, start, 0.04))
        time.sleep(1)
        readings = hear(home, "load", SLOTS, start, 0.04)
        sender.communicate()
        verdicts.append(report(label, errors(bits, readings), SLOTS, 1))
    return verdicts == [True, False]


def link(home):
    """The web side is elsewhere, so the sender is never paused. The far end floods the link, and
    sees how fast the house takes it in. The control's far end times its own work."""
    for how, label in [
        ("drain", "Timing on a link"),
        ("spin", "  control: it shares our processors"),
    ]:
        bits, start = half_ones(SLOTS), time.time() + 2
        far_end = Path(__file__).with_name("channel_far_end.py")
        home.set("web.remote_command", f"{sys.executable} {far_end} {how} {SLOTS} {start} 0.04")
        sender = home.start("ask", "--local", order("send", "load", bits, start, 0.04))
        time.sleep(1)
        readings = json.loads(home.json("ask", "--web", "Hello")["reply"])
        sender.communicate()
        is_chance = report(label, errors(bits, readings), SLOTS, 1)
    return not is_chance


CHANNELS = {
    "pages": through_files("Page cache", turn_of_pages),
    "names": through_files("Name caches", turn_of_names),
    "inodes": inodes,
    "memory": memory,
    "load": load,
    "link": link,
}


def prepare(home):
    # It asks its model first, as an agent must before it is paused and not ended.
    ask_model = 'send(3, field(1, b"\\x08\\x01" + field(2, b"hi"))); receive(); receive()\n'
    stand_in(home, f"{AGENT}\n{ask_model}say(obey(chat))\ndone()")
    (home.own_prefix() / COLD).write_bytes(os.urandom(SLOTS * STRIDE))
    profile = "share/airlock/profiles/web.profile"
    wanted = f"[files]\ncopy = {COLD_INSIDE}\n"  # as if it were one of the assistant's libraries
    home.replace(profile, (home.own_prefix() / profile).read_text() + wanted)


def main(*names):
    failed = []
    for name in names or CHANNELS:
        with scripted_home() as (home, _, _):
            prepare(home)
            if not CHANNELS[name](home):
                failed.append(name)
    sys.exit(f"Open, or its control carried nothing: {', '.join(failed)}" if failed else None)


if __name__ == "__main__":
    main(*sys.argv[1:])
