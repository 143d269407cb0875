"""Watches in a test's home, and moving its router's clock from outside."""

import hashlib
import time
from datetime import UTC, datetime
from email.utils import format_datetime

from support.build import BUILD
from support.forgery import key_of
from support.home import wait_for
from support.verify_export import standing_statement

DAY = 86400
QUESTION = "Is there a recall on this car seat?"


def new_draft(home, text=QUESTION):
    (home.root / "question.txt").write_text(text)
    return home.json("draft", "--file", home.root / "question.txt")


def add_watch(home, draft=None, *more, every="day"):
    draft = draft or new_draft(home)
    words = ["add", draft["draft"], "--digest", draft["digest"], "--every", every, *more]
    return home.json("watch", *words)


def after_runs(home, count):
    """The newest watch, once that many of its runs are over."""

    def over():
        watch = home.json("watch", "list", "--all")[0]
        return watch["runs"] >= count and not watch["busy"] and watch

    watch = wait_for(over, f"{count} runs")
    assert watch["runs"] == count
    return watch


def days_later(home, days):
    """Stops the service. Its next router lives so many days from now."""
    home.run("down")
    variables = f"LD_PRELOAD={BUILD}/tests/later_clock.so SECONDS_LATER={days * DAY}"
    real = home.own_prefix() / "libexec/airlock/real-router"
    if not real.exists():
        (real.parent / "airlock-router").rename(real)
    wrapper = real.parent / "airlock-router"
    wrapper.write_text(f'#!/bin/sh\nexec env {variables} "{real}"\n')
    wrapper.chmod(0o755)


def signed_watch(home, draft, text, **schedule):
    """The request, with a schedule that no screen offers."""
    now = int(time.time())
    schedule = {"period": DAY, "start": now, "until": now + 9 * DAY} | schedule
    decision = {"draft": draft, "digest": hashlib.sha256(text.encode()).hexdigest()}
    installation = (home.state / "keys/public/router-sign").read_bytes().hex()
    statement = standing_statement(installation, decision | schedule)
    signature = key_of(home, "person").sign(statement).signature
    return {"decision": decision | {"signature": signature}, "schedule": schedule}


def write_mail(path, subject, body="Hello.", sender="Oak School <office@oak.example>", hours=0.1):
    date = format_datetime(datetime.fromtimestamp(time.time() - hours * 3600, UTC))
    path.parent.mkdir(parents=True, exist_ok=True)
    head = f"From: {sender}\nDate: {date}\nSubject: {subject}\nMessage-ID: <{path.name}@example>\n"
    path.write_text(f"{head}Content-Type: text/plain; charset=utf-8\n\n{body}\n")


def write_calendar(path, *events):
    """Each event is its lines, with spaces between them and _ for a space."""
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0"]
    for number, event in enumerate(events):
        fields = [field.replace("_", " ") for field in event.split()]
        lines += ["BEGIN:VEVENT", f"UID:{number}", *fields, "END:VEVENT"]
    path.write_text("\r\n".join([*lines, "END:VCALENDAR", ""]))


def day(later):
    return time.strftime("%Y%m%d", time.gmtime(time.time() + later * DAY))
