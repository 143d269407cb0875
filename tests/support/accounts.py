"""Adding a test's own servers to a home, and looking at what came."""

import re

from support.mail_servers import PASSWORD
from support.stored_bytes import files_with


def add_mail(home, mailbox, *words, port=None, host="localhost", password=PASSWORD, **more):
    server = mailbox.server
    where = ["--host", f"{host}:{port or server.port}", "--ca", server.authority.file]
    words = ["add", "mail", "school", mailbox.user, *where, *words]
    return home.json("accounts", *words, input=password + "\n", **more)["accounts"][0]


def add_calendar(home, authority, url, *words, **more):
    words = ["add", "calendar", "family", url, "--ca", authority.file, *words]
    return home.json("accounts", *words, **more)["accounts"][0]


def sync(home, *words, **more):
    return home.json("accounts", "sync", *words, **more)["accounts"][0]


def subjects(folder):
    texts = (path.read_text() for path in folder.glob("fetched/school/mail/*"))
    return sorted(re.search(r"^Subject: (.*)", text, re.M)[1] for text in texts)


def files_holding(home, text):
    return sorted(str(path.relative_to(home.state)) for path in files_with(home.path, text))
