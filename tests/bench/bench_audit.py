"""A million records: ./run bench audit

Of each hundred records, one is a draft, one its approval, nine are typed messages, and the rest
are searches and fetches. Times are the least CPU time of several runs.
"""

import hashlib
import json
import os
import subprocess
import tempfile
import time
from contextlib import closing

from support.forgery import COLUMNS, IN_HEX, Log, key_of, new_record
from support.history import open_stored_home
from support.home import Home
from support.verify_export import approval_statement, content_hash, head_statement, record_hash

TEXT = "Find flights and a hotel in Lisbon for two adults, from 16 to 23 May, for about 3,000 USD"


def hundred_records(number, person, installation):
    talk = f"{number:016x}"
    facts = {"draft": talk, "level": "prose", "bits": 300, "person_bits": 0, "word_list": "0" * 16}
    draft = new_record("draft", facts | {"replaces": ""}) | {"salt": "11" * 16}
    frozen = hashlib.sha256(b"frozen").hexdigest()
    draft["content"] = json.dumps({"text": TEXT, "original": TEXT, "frozen": frozen})
    yield draft | {"content_hash": content_hash(draft)}
    facts |= {"text": TEXT, "digest": hashlib.sha256(TEXT.encode()).hexdigest()}
    facts["signature"] = person.sign(approval_statement(installation, facts)).signature.hex()
    yield new_record("approve", facts, talk)
    for i in range(98):
        url = f"https://hotels.example/portugal/lisbon/alfama/{number}?page={i}"
        if i % 11 == 1:
            yield new_record("web_message", {"text": TEXT, "despite": []}, talk)
        elif i % 11 < 5:
            yield new_record("search", {"url": url, "query": "hotel alfama lisbon may"}, talk)
        else:
            yield new_record("fetch", {"url": url}, talk)


def store(db, record):
    row = [bytes.fromhex(record[name]) if name in IN_HEX else record[name] for name in COLUMNS]
    db.execute("INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?)", row[:7])
    kind, talk = record["kind"], [record["conversation"]]
    if kind == "draft":
        db.execute("INSERT INTO audit_content VALUES (?, ?, ?)", [row[0], *row[7:]])
        draft = json.loads(record["facts"])["draft"]
        db.execute("INSERT INTO drafts VALUES (?, 2, NULL, NULL, ?)", [draft, b"frozen"])
    if kind == "approve":
        db.execute(
            "INSERT INTO conversations (id, side, title, created, updated, topic) "
            "VALUES (?, 'web', 'Lisbon', 1, 1, '')",
            talk,
        )
    if kind in ("approve", "web_message"):
        db.execute(
            "INSERT INTO messages (conversation, role, side, time, text) "
            "VALUES (?, 'user', 'web', 1, ?)",
            [*talk, TEXT],
        )


def grow(home, count):
    router, person, head = key_of(home, "router"), key_of(home, "person"), Log(home).head
    seq, previous = head["head"], head["hash"]
    with home.database() as db:
        db.execute("BEGIN")
        for number in range(count // 100):
            for record in hundred_records(number, person, bytes(router.verify_key).hex()):
                record["seq"] = seq = seq + 1
                record["hash"] = previous = record_hash(previous, record)
                store(db, record)
        signature = router.sign(head_statement(seq, previous)).signature
        db.execute(
            "REPLACE INTO audit_head VALUES (1, ?, ?, ?)", [seq, bytes.fromhex(previous), signature]
        )
        db.execute("COMMIT")


def peak_kib(pid):
    with open(f"/proc/{pid}/status") as status:
        return max((int(line.split()[1]) for line in status if "VmHWM" in line), default=0)


def measure(home, *command, runs=3):
    """Seconds and megabytes. Memory is polled, since a child's own figure includes Python's."""
    times, peak = [], 0
    for _ in range(runs):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        child = subprocess.Popen(command, env=home.env, **quiet)
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            peak = max(peak, peak_kib(child.pid))
            time.sleep(0.005)
        child.returncode = ended[1]
        assert child.returncode == 0, command
        times.append(ended[2].ru_utime + ended[2].ru_stime)
    return min(times), peak / 1024


pages = {}
for count in 1000, 100_000, 1_000_000:
    with tempfile.TemporaryDirectory() as root, closing(open_stored_home(Home(root))) as home:
        grow(home, count)
        export, audit = home.root / "log.jsonl", (home.program, "audit")
        home.run("audit", "export", export)
        page, _ = measure(home, *audit, "list", runs=20)
        pages[count] = page
        baseline, _ = measure(home, "sha256sum", export)
        print(f"{count} records, {export.stat().st_size / 1e6:.0f} MB, sha256sum {baseline:.2f} s")
        print(f"  first page     {page * 1000:.1f} ms, {page / pages[1000]:.2f} x a thousand's")
        for name, words, runs in [
            ("verify", ["verify"], 3),
            ("verify export", ["verify", export], 3),
            ("search", ["search", "548 210 937"], 1),
        ]:
            seconds, megabytes = measure(home, *audit, *words, runs=runs)
            ratio = seconds / baseline
            print(
                f"  {name:14} {seconds:.2f} s, {ratio:.1f} x sha256sum, {megabytes:.0f} MB",
                flush=True,
            )
