"""Mail comes from a real Dovecot, whole and once, whatever goes wrong on the way."""

import os
import socket
import sqlite3
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from support.accounts import add_mail, files_holding, subjects, sync
from support.home import wait_for
from support.mail_servers import PASSWORD, Authority, letter
from support.small_disk import SmallDisk


def many(count, size):
    return [letter(f"Letter {n:03}", os.urandom(size // 2).hex("\n", 38)) for n in range(count)]


def named(count):
    return [f"Letter {n:03}" for n in range(count)]


def test_mail_comes_in_is_answered_from_and_is_erased(home, mailbox, wire, local_model):
    mailbox.deliver(letter("Museum trip", "Bring a quokka costume on Friday."), letter("Поездка"))
    recorded = []
    wire.on_connection = lambda: recorded.append(len(home.records("intake")))
    account = add_mail(home, mailbox, port=wire.port)
    assert (account["messages"], account["problem"]) == (2, None)
    assert recorded == [1]
    facts = {"account": "school", "of": "mail", "host": "localhost", "port": wire.port}
    assert home.records("intake") == [("intake", "", {**facts, "by_clock": False})]
    assert files_holding(home, PASSWORD) == ["secrets/account-school"]

    answer = home.json("ask", "--local", "Which costume for the museum trip?")
    source = answer["sources"][0]
    assert "/school/mail/" in source["path"] and "quokka" in local_model.received()
    shown = home.run("show", answer["conversation"], "--sources").stdout
    assert "Museum trip" in shown and "Your mail: school" in shown
    assert home.run("exec", "--local", "--", "cat", source["path"]).stdout.count("quokka") == 1
    assert home.run("exec", "--web", "--", "cat", source["path"], status=1).stdout == ""

    next((mailbox.home / "Maildir/cur").glob("1700000002.*")).unlink()
    mailbox.deliver(letter("Lunch"))
    assert sync(home)["messages"] == 2 and subjects(home.state) == ["Lunch", "Museum trip"]

    home.run("backup", home.root / "backup")
    with closing(sqlite3.connect(home.root / "backup")) as backup:
        carried = "\n".join(backup.iterdump())
    assert "secrets/account-school" in carried and "state/fetched" not in carried
    assert home.json("audit", "summary")["account_fetches"] == 2

    home.run("forget", answer["conversation"])
    assert "--yes" in home.run("accounts", "remove", "school", status=2).stderr
    assert "index/index.db" in files_holding(home, "quokka")
    home.run("accounts", "remove", "school", "--yes")
    assert files_holding(home, "quokka") == files_holding(home, PASSWORD) == []
    assert home.json("accounts", "list") == {"accounts": []}


def test_the_limits_say_what_they_leave_out(home, mailbox, dovecot):
    mailbox.deliver(*(letter("Old") for _ in range(3)), days_ago=40)
    mailbox.deliver(letter("Recent"), days_ago=20)
    mailbox.deliver(letter("Film", "zebra\n" * 200_000))
    words = "--days", "30", "--megabytes", "1", "--starttls"
    account = add_mail(home, mailbox, *words, port=dovecot.starttls_port)
    assert account["left_out"] == {"too_old": 3, "too_large": 1, "too_many": 0}
    assert subjects(home.state) == ["Recent", "[placeholder] Film"]
    assert sync(home)["messages"] == 2
    said = home.run("accounts", "list").stdout
    assert "3 messages from before" in said and "1 message over 1 MB" in said


def test_a_wrong_password_is_named_and_can_be_put_right(home, mailbox):
    mailbox.deliver(letter("Hello"))
    assert add_mail(home, mailbox, password="wrong", status=1)["problem"]["code"] == "login"
    assert "app password" in home.run("accounts", "list").stdout
    assert "Failing          | school has never been fetched" in home.run("today").stdout
    home.run("accounts", "password", "school", input=PASSWORD + "\n")
    assert subjects(home.state) == ["Hello"]


def test_no_password_goes_to_a_server_that_is_not_proved(home, mailbox, tmp_path):
    stranger = Authority(tmp_path)
    for words, more in (["--ca", stranger.file], {}), ([], {"host": "127.0.0.1"}):
        account = add_mail(home, mailbox, *words, **more, status=1)
        assert account["problem"]["code"] == "certificate"
    assert mailbox.heard() == []

    heard = []

    def serve_without_tls():
        connection, _ = listener.accept()
        with connection, connection.makefile("rwb", 0) as stream:
            stream.write(b"* OK ready\r\n")
            for line in stream:
                heard.append(line.split()[1])
                stream.write(b"* CAPABILITY IMAP4rev1\r\n%s OK done\r\n" % line.split()[0])

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve_without_tls, daemon=True).start()
        account = add_mail(home, mailbox, "--starttls", port=listener.getsockname()[1], status=1)
    assert account["problem"]["code"] == "no_encryption" and b"LOGIN" not in heard
    account = add_mail(home, mailbox, "--mailbox", "Nowhere", status=1)
    assert account["problem"]["code"] == "no_mailbox"


def test_a_cut_connection_and_new_numbers_lose_and_double_nothing(home, mailbox, wire):
    mailbox.deliver(*many(30, 20_000))
    wire.allowance = 200_000
    # A cut may take with it all that is still on its way, so it waits until something has arrived.
    stored = "fetched/school/boxes/*/new/*"
    wire.before_cut = lambda: wait_for(lambda: any(home.state.glob(stored)), "a first message")
    assert add_mail(home, mailbox, port=wire.port, status=1)["problem"]["code"] == "cut_off"
    assert 0 < len(subjects(home.state)) < 30
    wire.allowance = None
    assert not sync(home)["renumbered"] and subjects(home.state) == named(30)

    mailbox.renumber()
    wire.allowance = 200_000
    assert sync(home, status=1)["problem"]["code"] == "cut_off"
    assert subjects(home.state) == named(30)
    wire.allowance = None
    assert "UIDVALIDITY" in home.run("accounts", "sync").stdout
    assert subjects(home.state) == named(30)
    assert len(home.json("files", "search", "Letter", "007")) == 1


def test_mail_can_be_searched_while_the_rest_is_coming(home, mailbox, wire):
    mailbox.deliver(*many(30, 20_000))
    searched = threading.Event()

    def trickle_and_then_hold():
        if subjects(home.state):
            searched.wait(60)
        else:
            time.sleep(0.02)

    wire.on_bytes = trickle_and_then_hold
    with ThreadPoolExecutor() as pool:
        adding = pool.submit(add_mail, home, mailbox, port=wire.port)
        indexed = wait_for(lambda: (home.json("status")["index"] or {}).get("files"), "the index")
        searched.set()
    assert indexed < adding.result()["messages"] == 30
    index = home.json("status")["index"]
    assert (index["files"], index["files_waiting"]) == (30, 0)
    for number in "000", "015", "029":
        (found,) = home.json("files", "search", "Letter", number)
        assert found["path"].endswith(f"-{int(number) + 1}.eml")


def test_a_restored_account_is_behind_and_keeps_its_name(home, mailbox):
    mailbox.deliver(letter(""))
    add_mail(home, mailbox)
    home.run("backup", home.root / "backup")
    assert "airlock accounts" in home.run("restore", home.root / "backup").stdout
    assert "Behind           | school" in home.run("today").stdout
    again = "accounts", "add", "mail", "school", "other", "--host", "localhost:1"
    assert "has that name" in home.run(*again, status=2).stderr
    sync(home)
    today = home.run("today").stdout
    assert "No subject (Office)" in today and "Behind" not in today


def test_a_full_disk_loses_and_doubles_nothing(home, mailbox):
    mailbox.deliver(*many(30, 100_000))
    disk = SmallDisk(home)

    def resize(size):
        enter = f"nsenter --target {disk.holder.pid} --user --mount --preserve-credentials"
        subprocess.run([*enter.split(), "mount", f"-oremount,size={size}", home.state], check=True)

    try:
        resize("66m")  # fetching leaves 64 MiB free
        assert add_mail(home, mailbox, status=1)["problem"]["code"] == "disk_full"
        assert 0 < len(list(disk.filler.parent.glob("fetched/school/boxes/*/*/1*"))) < 30
        resize("200m")
        assert sync(home)["problem"] is None and subjects(disk.filler.parent) == named(30)
    finally:
        disk.close()


def test_the_clock_fetches_with_nobody_asking(home, mailbox):
    add_mail(home, mailbox)
    mailbox.deliver(letter("Hello"))
    home.run("down")
    home.set("accounts.minutes", "30")
    home.run("up")
    wait_for(lambda: subjects(home.state) == ["Hello"], "the clock")
    assert home.records("intake")[-1][2]["by_clock"]


def test_bad_accounts_are_refused_before_any_connection(home):
    here = "--host", "localhost:1"
    for words, cure in [
        (("mail", "a", "someone@outlook.com"), "OAuth"),
        (("mail", "a", "someone@home.example"), "--host"),
        (("mail", "../a", "someone", *here), "short name"),
        (("mail", "a", "someone\nTunnel sh", *here), "one line"),
        (("mail", "a", "someone", *here, "--mailbox", 'a" b'), "no quote"),
        (("mail", "a", "someone", *here, "--days", "-1"), "--days"),
        (("mail", "a", "someone", "--host", "localhost:70000"), "port"),
        (("mail", "a", "someone", *here), "standard input"),
        (("calendar", "a", "http://localhost:1/s3cret"), "https://"),
        (("calendar", "a", "https://me:s3cret@localhost:1/"), "no user name"),
    ]:
        done = home.run("accounts", "add", *words, status=None)
        assert done.returncode != 0 and cure in done.stderr and "s3cret" not in done.stderr
    assert not (home.state / "accounts").exists()
