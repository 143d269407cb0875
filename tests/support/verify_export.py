"""Verifies an export of the audit log, from docs/audit.md alone: verify_export.py FILE"""

import hashlib
import json
import sys

from nacl.signing import VerifyKey


def number(value):
    return value.to_bytes(8, "big", signed=True)


def blake(start, *fields):
    framed = b"".join(number(len(field)) + field for field in fields)
    return hashlib.blake2b(start + framed, digest_size=32).hexdigest()


def content_hash(record):
    return blake(b"", bytes.fromhex(record["salt"]), record["content"].encode())


def record_hash(previous, record):
    start = bytes.fromhex(previous) + number(record["seq"]) + number(record["time"])
    texts = (record[name].encode() for name in ("kind", "conversation", "facts"))
    return blake(start, *texts, bytes.fromhex(record["content_hash"]))


def head_statement(seq, hash):
    return f"airlock audit head 1\n{seq}\n{hash}\n".encode()


def approval_statement(installation, facts):
    return f"airlock approval 1\n{installation}\n{facts['draft']}\n{facts['digest']}\n".encode()


def standing_statement(installation, facts):
    names = ("draft", "digest", "period", "start", "until")
    lines = ["airlock standing approval 1", installation, *(facts[name] for name in names)]
    return "".join(f"{line}\n" for line in lines).encode()


def check_run(watch, run, time):
    assert run["text"] == watch["text"] and run["run"] > watch.get("last", -1)
    assert watch["start"] + run["run"] * watch["period"] <= time < watch["until"]
    watch["last"] = run["run"]


def check_signature(key, statement, signature):
    VerifyKey(bytes.fromhex(key)).verify(statement, bytes.fromhex(signature))


def verify(lines):
    *records, head = map(json.loads, lines)
    keys, previous, approved, missing = json.loads(records[0]["facts"]), "00" * 32, set(), set()
    statements, watches = {"approve": approval_statement, "watch": standing_statement}, {}
    for seq, record in enumerate(records, 1):
        previous, facts = record_hash(previous, record), json.loads(record["facts"])
        assert (record["seq"], record["hash"]) == (seq, previous) and record["kind"] != "damage"
        if record["content"]:
            assert content_hash(record) == record["content_hash"]
        elif record["content_hash"]:
            missing.add(record["conversation"] or facts.get("draft"))
        if record["kind"] == "forget":
            missing.discard(record["conversation"])
        if record["kind"] in statements:
            assert hashlib.sha256(facts["text"].encode()).hexdigest() == facts["digest"]
            statement = statements[record["kind"]](keys["installation"], facts)
            check_signature(keys["person_key"], statement, facts["signature"])
            assert facts["draft"] not in approved
            approved.add(facts["draft"])
        if record["kind"] == "watch":
            watches[facts["draft"]] = facts
        if record["kind"] == "watch_run":
            assert facts["watch"] in watches
            check_run(watches[facts["watch"]], facts, record["time"])
        if record["kind"] == "watch_end":
            assert watches.pop(facts["watch"], None)
    assert head["public_only"] or not missing
    check_signature(keys["installation"], head_statement(len(records), previous), head["signature"])
    return len(records)


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as export:
        print(verify(export), "records verify")
