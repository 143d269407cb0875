"""Rewriting a test's own audit log, as someone with its files, or its keys too, could."""

import json

from nacl.signing import SigningKey

from support.verify_export import head_statement, record_hash

COLUMNS = "seq time kind conversation facts content_hash hash salt content".split()
IN_HEX = {"content_hash", "hash", "salt"}


def key_of(home, owner):
    return SigningKey((home.state / "keys" / owner / "sign").read_bytes())


def new_record(kind, facts, conversation="", time=1_800_000_000):
    fields = dict.fromkeys(COLUMNS, "") | {"time": time, "kind": kind}
    return fields | {"conversation": conversation, "facts": json.dumps(facts, separators=",:")}


class Log:
    """Records and a head, in the form of an export."""

    def __init__(self, home):
        self.home = home
        with home.database() as db:
            rows = db.execute(
                f"SELECT {', '.join(COLUMNS)} FROM audit LEFT JOIN audit_content USING (seq)"
            ).fetchall()
            seq, hash, signature = db.execute(
                "SELECT seq, hash, signature FROM audit_head"
            ).fetchone()
        self.records = [
            {
                n: v.hex() if isinstance(v, bytes) else v or ""
                for n, v in zip(COLUMNS, row, strict=True)
            }
            for row in rows
        ]
        self.head = {"head": seq, "hash": hash.hex(), "signature": signature.hex()}

    def first(self, kind):
        return next(record for record in self.records if record["kind"] == kind)

    def rechain(self, key=None):
        """Makes the numbers and hashes agree. Only with the log's key does the head agree too."""
        previous = "00" * 32
        for seq, record in enumerate(self.records, 1):
            record["seq"] = seq
            previous = record["hash"] = record_hash(previous, record)
        self.head |= {"head": len(self.records), "hash": previous}
        if key:
            self.head["signature"] = key.sign(head_statement(seq, previous)).signature.hex()

    def append(self, *records):
        self.records += records
        self.rechain(key_of(self.home, "router"))
        self.store()

    def store(self):
        rows = [
            [bytes.fromhex(r[name]) if name in IN_HEX else r[name] for name in COLUMNS]
            for r in self.records
        ]
        seq, hash, signature = self.head.values()
        with self.home.database() as db:
            db.executescript(
                "PRAGMA synchronous = OFF; BEGIN; DELETE FROM audit; DELETE FROM audit_content"
            )
            db.executemany("INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?)", [r[:7] for r in rows])
            private = [(r[0], *r[7:]) for r in rows if r[8]]
            db.executemany("INSERT INTO audit_content VALUES (?, ?, ?)", private)
            head = (seq, bytes.fromhex(hash), bytes.fromhex(signature))
            db.execute("REPLACE INTO audit_head VALUES (1, ?, ?, ?)", head)
            db.execute("COMMIT")

    def export(self, path):
        lines = [*self.records, self.head | {"public_only": False}]
        path.write_text("".join(json.dumps(line, separators=",:") + "\n" for line in lines))
        return path
