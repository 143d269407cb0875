"""A first sync from a real Dovecot on loopback, until its mail can be searched.

./run bench intake [MESSAGES]
The baseline is mbsync alone, with its usual settings, on the same mailbox. No embedder is set.
On a busy machine, give both real-time priority, as was done for the figure in the manual.
"""

import base64
import itertools
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support.accounts import add_mail, sync
from support.bench import report, scripted_home
from support.mail_servers import PASSWORD, Authority, Dovecot, letter

MBSYNC = """IMAPStore server
Host localhost
Port {port}
User {user}
Pass "{password}"
AuthMechs LOGIN
SSLType IMAPS
CertificateFile {authority}

MaildirStore here
Inbox {box}

Channel mail
Far :server:INBOX
Near :here:INBOX
Sync Pull
Create Near
SyncState *
"""


def letters(count):
    """Of 50 to 600 words. A third are HTML, and one in twenty has 100 kB attached."""
    rng = random.Random(1)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 9))) for _ in range(20_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def sentence():
        return " ".join(rng.choices(words, cum_weights=weights, k=10)) + "."

    for n in range(count):
        lines = [f"Reference zebra{n}.", *(sentence() for _ in range(rng.randint(5, 60)))]
        kind, body = "text/plain", "\n".join(lines)
        if n % 3 == 0:
            kind, body = "text/html", "\n".join(f"<p>{line}</p>" for line in lines)
        if n % 20 == 0:
            attached = base64.encodebytes(b"\x1f\x8b" + rng.randbytes(100_000)).decode()
            body = (
                f"--part\nContent-Type: {kind}\n\n{body}\n--part\n"
                "Content-Type: application/gzip; name=data.gz\n"
                f"Content-Transfer-Encoding: base64\n\n{attached}--part--"
            )
            kind = "multipart/mixed; boundary=part"
        yield letter(sentence(), body).replace(b"text/plain", kind.encode(), 1)


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def measure(mailbox, folder, count):
    server = mailbox.server
    password = PASSWORD.replace("\\", "\\\\").replace('"', '\\"')
    where = {"port": server.port, "authority": server.authority.file, "box": folder / "box"}
    (folder / "rc").write_text(MBSYNC.format(user=mailbox.user, password=password, **where))
    with mailbox.client() as client:  # so that neither pays for the server's first look
        client.select("INBOX", readonly=True)
        client.fetch("1:*", "(RFC822.SIZE INTERNALDATE)")
    command = ["mbsync", "-qq", "--config", folder / "rc", "mail"]
    alone = seconds(lambda: subprocess.run(command, check=True))
    assert len(list((folder / "box").glob("*/1*"))) == count

    with scripted_home() as (home, _, _):
        home.set("accounts.minutes", "0")

        def first_sync():
            assert add_mail(home, mailbox)["messages"] == count
            assert len(home.json("files", "search", f"zebra{count - 1}")) == 1

        began = time.time()
        ours = seconds(first_sync)
        fetching = (home.state / "fetched/school.state").stat().st_mtime - began
        index = home.json("status")["index"]
        assert (index["files"], index["files_waiting"]) == (count, 0)
        report(f"{count} messages, fetched and searchable", ours, alone, "s", 3)
        print(f"Of that, fetching: {fetching:.2f} s")
        print(f"A sync with nothing new: {seconds(lambda: sync(home)):.2f} s")
        print(f"A local turn: {seconds(lambda: home.run('ask', '--local', 'zebra7')):.2f} s")


def main(count="10000"):
    with tempfile.TemporaryDirectory() as folder:
        server = Dovecot(Authority(Path(folder)), listens_in=False)
        try:
            mailbox = server.new_mailbox()
            mailbox.deliver(*letters(int(count)))
            measure(mailbox, Path(folder), int(count))
        finally:
            server.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
