"""A home whose audit log holds every kind of record, and the stored copy of one.

Never rewrite a stored home that a release could have written: later versions must open it. To
store another: cd tests && python -m support.history cases/homes/NAME
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from support.build import ROOT
from support.home import Home
from support.servers import ModelServer, Site, call, page, say
from support.stored_bytes import contents_below

STORED_HOMES = ROOT / "tests/cases/homes"
CARD = "4111 1111 1111 1111"


def draft_of(home, text, name="plan.txt"):
    (home.root / name).write_text(text)
    return home.json("draft", "--file", home.root / name)


def approve(home, draft, **more):
    return home.json("approve", draft["draft"], "--digest", draft["digest"], **more)


def traces(folder, pattern=rb"midwife[a-z]+"):
    """The private words that are in any byte of any file below a folder."""
    contents = contents_below(folder).values()
    return {found.decode() for held in contents for found in re.findall(pattern, held)}


def live_through(home, local_model, web_model, site):
    """Every word that starts with "midwife" is private, and never leaves."""
    site.pages["/rates"] = page("<title>Rates</title><p>Acme asks $900 a year.</p>")
    site.pages["/search"] = page({"results": [{"title": "Rates", "url": f"{site.url}/rates"}]})
    home.set("web.allow_private", site.address)
    home.set("web.search", "searxng")
    home.set("web.search_url", site.url)
    web_model.script = [call("web_search", query="car insurance"), say("What is your card?")]
    talk = home.json("ask", "--web", "What does car insurance cost?")["conversation"]
    home.run("ask", "--in", talk, f"It is {CARD}", status=3)
    web_model.script = [call("fetch_page", url=web_model.url), say(f"See {site.url}/rates")]
    home.run("ask", "--in", talk, f"It is {CARD}", "--send-anyway")
    home.run("move", talk)
    home.run("move", talk, status=3)
    home.run("link", talk, 1)
    local_model.script = [
        say("midwifeanswer"),
        say("Find a midwifedenied"),
        say("Compare\u200b **car insurance** in Oregon <!-- midwifeoriginal -->"),
    ]
    home.run("ask", "--in", talk, "midwifequestion")
    denied, sent = (home.json("draft", "--from", talk, "Go", "--level", "prose") for _ in range(2))
    home.run("deny", denied["draft"])
    web_model.script = [call("fetch_page", url=f"{site.url}/rates?state=Oregon"), say("Try Acme.")]
    approve(home, sent)
    home.run("forget", draft_of(home, "Find a bicycle")["draft"])
    draft_of(home, "Find a quiet dishwasher")
    home.run("save", talk)
    home.run("export", talk)
    (home.root / "chat.json").write_text('[{"role": "user", "content": "An old chat"}]')
    home.run("import", home.root / "chat.json")
    home.run("audit", "export")
    home.run("backup", home.root / "first-backup")
    program = home.program
    home.replace("libexec/airlock/cell/assistant", "#!/bin/sh\necho junk >&3\nsleep 60\n")
    home.run("ask", "--local", "Hello", status=1)
    home.run("down")
    home.program = program
    (home.state / "scratch" / talk / "notes.txt").write_text("midwifescratch")
    return talk


def store_home(home, folder):
    folder.mkdir(parents=True)
    with home.database() as db:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        lines = [*db.iterdump(), f"PRAGMA user_version = {version};\n"]
    (folder / "airlock.sql").write_text("\n".join(lines))
    files = {
        str(path.relative_to(home.path)): path.read_bytes().hex()
        for pattern in ("state/keys/*/*", "state/scratch/*/*", "config/*")
        for path in sorted(home.path.glob(pattern))
    }
    (folder / "files.json").write_text(json.dumps(files, indent=1) + "\n")


def open_stored_home(home, name="1"):
    """Its settings name servers that are long gone: run `init` again before asking anything."""
    for file, content in json.loads((STORED_HOMES / name / "files.json").read_text()).items():
        (home.path / file).parent.mkdir(parents=True, exist_ok=True)
        (home.path / file).write_bytes(bytes.fromhex(content))
    (home.state / "store").mkdir()
    with home.database() as db:
        db.executescript((STORED_HOMES / name / "airlock.sql").read_text())
        db.execute("PRAGMA journal_mode = WAL")
    for path in [home.path, *home.path.rglob("*")]:
        path.chmod(0o700 if path.is_dir() else 0o600)
    return home


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="household-") as root:
        home, local, web = Home(root), ModelServer(), ModelServer()
        home.set_up(local, web)
        live_through(home, local, web, Site())
        store_home(home, Path(sys.argv[1]))
