"""A channel through CPU load, from a local cell to a web cell, with the interlock off and on."""

import math
import random
import time

from support.bench import scripted_home
from support.stand_in import stand_in

SLOT, SLOTS = 0.04, 400

# Both read the same clock. The sender spins on every core in the slots of its 1 bits, and the
# receiver reports what share of each slot it was given.
AGENT = f"""
    role, start, bits = task.partition(b"<")[2].partition(b">")[0].split()
    def slots():
        for n in range({SLOTS}):
            begin = float(start) + n * {SLOT}
            time.sleep(max(0, begin - time.time()))
            yield n, begin + {SLOT}
    if role == b"send":
        first = all(os.fork() for _ in range(3 * os.cpu_count()))
        for n, end in slots():
            while bits[n] == ord("1") and time.time() < end:
                pass
        say("sent") if first else sys.exit()
    else:
        shares = []
        for n, end in slots():
            before = time.process_time()
            while time.time() < end:
                pass
            shares.append(time.process_time() - before)
        middle = sorted(shares)[len(shares) // 2]
        say("".join("01"[share < middle] for share in shares))
    done()
"""


def capacity(error):
    """Of a binary symmetric channel, in bits for each slot."""
    return 1 + sum(p * math.log2(p) for p in (error, 1 - error) if p > 0)


def measure(home, interlock):
    bits = list("01" * (SLOTS // 2))
    random.Random(7).shuffle(bits)
    home.set("interlock.enabled", interlock)
    start = time.time() + 3
    sender = home.start("ask", "--local", f"<send {start} {''.join(bits)}>")
    time.sleep(1)
    heard = home.json("ask", "--web", "--send-anyway", f"<hear {start} ->")["reply"]
    sender.communicate()
    error = sum(a != b for a, b in zip(bits, heard, strict=True)) / SLOTS
    print(f"Interlock {interlock}: {error:.1%} wrong, {capacity(error) / SLOT:.2f} bits a second")


if __name__ == "__main__":
    with scripted_home() as (home, _, _):
        stand_in(home, AGENT)
        measure(home, "off")
        measure(home, "on")
    print(f"Guessing is 50% wrong, give or take {100 / math.sqrt(SLOTS):.0f} points.")
