"""Airlock's own cost, each figure beside a baseline from the same run."""

import os
import pty
import random
import statistics
import subprocess
import sys
import time

import zmq
from support.bench import fill, medians, pss_kib, report, scripted_home
from support.build import BUILD
from support.servers import DONE, Response, chunk, say

TOKENS = 100
RELAY = """
import sys, zmq
context = zmq.Context()
ends = [context.socket(zmq.DEALER) for _ in range(2)]
for end, address in zip(ends, sys.argv[2:]):
    end.curve_server, end.curve_secretkey = True, sys.argv[1].encode()
    end.bind(address)
zmq.proxy(*ends)
"""


def quietly(*command, env=None):
    subprocess.run(
        command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True
    )


def curl(model):
    return ["curl", "-sN", "--noproxy", "*", "-d", "{}", f"{model.url}/chat/completions"]


def ask(home, side):
    return [home.program, "ask", side, "Hello"]


def turn(home, local, web):
    def bare():
        quietly("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true")
        quietly(*curl(local))

    jobs = [lambda s=side: quietly(*ask(home, s), env=home.env) for side in ("--local", "--web")]
    baseline, on_local, on_web = medians(40, bare, *jobs)
    report("A turn in a new conversation, local", on_local, baseline, "ms", 2.5)
    report("A turn in a new conversation, web", on_web, baseline, "ms", 2.5)


def token_delay(model, command, env=None):
    """From the server's write of a token to our read of it."""
    sent, parts = [], []
    for _ in range(TOKENS):
        parts += [lambda: time.sleep(0.005), lambda: sent.append(time.perf_counter())]
        parts.append(chunk(content="~"))
    model.script = [Response([*parts, chunk("stop"), DONE])]
    reader = subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    arrived = []
    while piece := os.read(reader.stdout.fileno(), 65536):
        arrived += [time.perf_counter()] * piece.count(b"~")
    reader.wait()
    return statistics.median(b - a for a, b in zip(sent, arrived, strict=True)) * 1000


def relay_delay(folder):
    public, secret = zmq.curve_keypair()
    addresses = [f"ipc://{folder}/{name}" for name in "ab"]
    relay = subprocess.Popen([sys.executable, "-c", RELAY, secret.decode(), *addresses])
    contexts = [zmq.Context() for _ in addresses]
    ends = [context.socket(zmq.DEALER) for context in contexts]
    for end, address in zip(ends, addresses, strict=True):
        end.curve_serverkey = public
        end.curve_publickey, end.curve_secretkey = zmq.curve_keypair()
        end.connect(address)
    delays = []
    for _ in range(TOKENS):
        time.sleep(0.005)
        start = time.perf_counter()
        ends[0].send(b"~")
        ends[1].recv()
        delays.append(time.perf_counter() - start)
    relay.kill()
    relay.wait()
    for context in contexts:
        context.destroy(linger=0)
    return statistics.median(delays) * 1000


def streaming(home, web):
    def added():
        return token_delay(web, ask(home, "--web"), home.env) - token_delay(web, curl(web))

    rounds = [(added(), relay_delay(home.root)) for _ in range(9)]
    ours, baseline = map(statistics.median, zip(*rounds, strict=True))
    report("Delay added to a streamed token", ours, baseline, "ms", 1.5)
    web.fallback = say(*["word "] * 20000)
    ours, baseline = medians(
        7, lambda: quietly(*ask(home, "--web"), env=home.env), lambda: quietly(*curl(web))
    )
    web.fallback = say("Done.")
    report("Streaming a 20,000-chunk reply", ours, baseline, "ms", 2)


def move(home):
    talks = [home.json("ask", "--web", "Hello")["conversation"] for _ in range(9)]
    home.run("down")
    with home.database() as db:
        db.execute("BEGIN")
        db.executemany(
            "INSERT INTO messages (conversation, role, side, time, text) "
            "VALUES (?, 'user', 'web', 0, ?)",
            [(talk, "word " * 800) for talk in talks for _ in range(1000)],
        )
        db.execute("COMMIT")
    home.run("up")
    same_bytes, other = home.root / "bytes", home.root / "other.db"
    same_bytes.write_text("word " * 800_000)
    quietly("sqlite3", other, "PRAGMA journal_mode = WAL; CREATE TABLE t (x)")

    def bare():
        quietly("sha256sum", same_bytes)
        quietly("sqlite3", other, "PRAGMA synchronous = FULL; INSERT INTO t VALUES (1)")

    ours, baseline = medians(
        9, lambda: quietly(home.program, "move", talks.pop(), env=home.env), bare
    )
    report("Moving 1,000 messages, 4 MB", ours, baseline, "ms", 2)


def normalize(home):
    chance = random.Random(9)
    words = open("/usr/share/dict/scowl/english-words.20", encoding="latin-1").read().split()
    lines = (
        "- **Find** " + " ".join(chance.choices(words, k=9)) + " for $1,200" for _ in range(900)
    )
    plan = home.root / "plan.md"
    plan.write_text("\n".join(lines)[: 64 * 1024])
    ours, baseline = medians(
        15,
        lambda: quietly(home.program, "normalize", plan, env=home.env),
        lambda: quietly("sh", "-c", 'uconv -x nfkc "$0" | cmark-gfm', plan, env=home.env),
    )
    report("Normalizing and metering 64 KiB", ours, baseline, "ms", 3)


def idle_memory(home):
    nats = subprocess.Popen(
        [BUILD / "nats/usr/sbin/nats-server", "-a", "127.0.0.1", "-p", "-1"],
        stderr=subprocess.DEVNULL,
    )
    home.run("down")
    for side in ("--web", "--local"):
        home.run("ask", side, "Hello")
    time.sleep(2)
    ours, baseline = pss_kib(home.json("status")["pids"]), pss_kib([nats.pid])
    nats.kill()
    nats.wait()
    report("Idle memory (PSS)", ours / 1024, baseline / 1024, "MiB", 1)


def open_screens(home):
    """Until the chat is drawn, and then its list of conversations."""
    ours, theirs = pty.openpty()
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    chat = subprocess.Popen([home.program], env={**home.env, "TERM": "xterm-256color"}, **ends)
    os.close(theirs)
    for keys, awaited in (b"", b"New chat"), (b"\f", b"The long one"):
        os.write(ours, keys)
        shown = b""
        while awaited not in shown:
            shown += os.read(ours, 65536)
    chat.kill()
    chat.wait()
    os.close(ours)


def opening():
    with scripted_home() as (large, *_), scripted_home() as (small, *_):
        fill(large, 10_000, 1)
        fill(small, 10, 1)
        ours, baseline = medians(25, lambda: open_screens(large), lambda: open_screens(small))
    report("Opening the screens, 10,000 conversations", ours, baseline, "ms", 1.5)


if __name__ == "__main__":
    print(f"{'Work':<44} {'Airlock':>9} {'Baseline':>9}      Ratio Target")
    with scripted_home() as (home, local, web):
        turn(home, local, web)
        streaming(home, web)
        normalize(home)
        idle_memory(home)
        move(home)
    opening()
