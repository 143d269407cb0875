"""Secrets in shared folders are withheld under any name, and ordinary files are not.

The names are model-labelled."""

import ctypes
import os
import shutil
import sqlite3
import subprocess
import time
import unicodedata
from contextlib import closing

import pytest
from support.history import draft_of
from support.sharing import WholeHome

KEY = "-----BEGIN PRIVATE KEY-----\nzqsecret\n"
IN_ACCESS = 1
READ_ALL = "find . -type f -exec cat {} +"

SECRET_NAMES = """Passwords.xlsx|my_passwords 2024 (1).docx|PasswordList.txt|Bank logins.ods
Passwords for the invoice portal.txt|WiFi password.jpg|github-recovery-codes.txt
Backup-codes-anna.txt|BitLocker Recovery Key 1A2B.TXT|1Password Emergency Kit A3-XY.pdf
Emergency Kit.pdf|proton-recovery-kit.pdf|2FA export.json|aegis-export-plain.json|wg0.conf
seed phrase.txt|wallet.json|My PINs.txt|default_wallet|MetaMask seed.png|server.key.bak|a.pem~
Passwörter.ods|Passwoerter alt.txt|Bankpasswörter.doc|Zugangsdaten Bank.odt|TAN-Liste.pdf
Wiederherstellungscodes.txt|Mots de passe.xlsx|mes_mdp.txt|Codes de récupération.pdf|clé privée
Identifiants.ods|CONTRASEÑAS.xlsx|contrasenas banco.txt|códigos de recuperación.txt|Mis claves.txt
wachtwoorden.txt|Пароли.txt|密码.txt|anna.passwords|Passwords/bank.txt"""
ORDINARY_NAMES = """Wallet receipt.pdf|Keynote|Schlüsseldienst Rechnung|passport.jpg|keys.jpg
school passcode letter.pdf|Password policy.docx|How to reset your password.pdf|password.py
1Password invoice 2024.pdf|Tax return (password protected).pdf|Earthquake emergency kit.txt
Lost wallet police report.pdf|Florida Keys.txt|Seed order.csv|Knee recovery.txt|Pinterest.txt
Postal codes.csv|Boarding pass.pdf|Secret Santa.txt|Keys/piano.txt|Wallet/receipt.txt|Key dates.txt
Anleitung Passwort ändern.pdf|Reisepass.pdf|Schlüsselübergabe.pdf|Passfoto.png|wg-plan.txt
Guide des mots de passe.pdf|Passeport.pdf|Clés en main devis.pdf|Portefeuille actions.xlsx
Política de contraseñas.pdf|Claves del éxito.txt|Pasaporte.pdf|Room 2 family.txt|notes.txt.bak
~|---|etc.|1.2.3"""

SECRET_CONTENTS = [
    KEY,
    KEY.replace("\n", "\r\n").encode("utf-16"),
    "-----BEGIN CERTIFICATE-----\n" + "A" * 5000 + "\n" + KEY,
    '{"type": "service_account", "private_key": "-----BEGIN PRIVATE KEY-----\\nzqsecret"}',
    "-----BEGIN PGP PRIVATE KEY BLOCK-----\n\nzqsecret",
    "PuTTY-User-Key-File-3: zqsecret",
    "# created: today\nAGE-SECRET-KEY-1zqsecret",
    "# Home\n[Interface]\nPrivateKey = zqsecret\n",
    "[default]\naws_secret_access_key = zqsecret\n",
    "machine example.org login anna password zqsecret\n",
    "\ufeffname,url,username,password\nbank,,anna,zqsecret\n",
    '"url","username","password"\n"","","zqsecret"\n',
    '{\n "encrypted": false,\n "folders": [],\n "items": ["zqsecret"]}',
    "otpauth://totp/Bank?secret=zqsecret\n",
    '{"db": {"entries": [{"issuer": "Bank", "info": {"secret": "zqsecret"}}]}}',
    '{"crypto": {"ciphertext": "zqsecret", "kdfparams": {}}}',
    b"\x03\xd9\xa2\x9a\x67\xfb\x4b\xb5zqsecret",
]
ORDINARY_CONTENTS = [
    "A key starts with -----BEGIN PRIVATE KEY----- and must stay secret.\n",
    "-----BEGIN CERTIFICATE-----\nAAAA\n",
    "-----BEGIN PGP PUBLIC KEY BLOCK-----\nAAAA\n",
    "Bring your username, password and passport.\n",
    '{"recipe": "Secret sauce", "secret": "anise"}',
    "machine wash at 40 degrees\n",
    "Exactly thirty-two bytes of text",
    "Grüße an Müller, bis übermorgen!".encode("cp1252"),
    "Bis übermorgen!".encode("utf-16"),
]


@pytest.fixture
def whole(tmp_path):
    return WholeHome(tmp_path)


def names_in(text):
    return text.replace("\n", "|").split("|")


def shared(report):
    return report["readable"].keys() | report["unreadable"].keys()


def test_names_are_judged_by_their_words(whole):
    secret = [*names_in(SECRET_NAMES), unicodedata.normalize("NFD", "Kennwörter.txt")]
    secret.append(os.fsdecode("Contraseñas.txt".encode("latin-1")))
    whole.write(dict.fromkeys(secret, "zqsecret\n"))
    whole.write(dict.fromkeys(names_in(ORDINARY_NAMES), "ordinary\n"))
    whole.write({"Talk.key": b"PK\3\4ordinary", "long " * 50: "ordinary"})
    report = whole.refresh()
    assert shared(report) == {*names_in(ORDINARY_NAMES), "Talk.key", "long " * 50}
    assert "its name suggests" in report["hidden"]["Passwords.xlsx"]
    seen = whole.shell(READ_ALL)
    assert "zqsecret" not in seen and seen.count("ordinary") == len(shared(report))


def test_keys_are_known_by_their_content(whole):
    whole.write({f"secret{n}x.txt": text for n, text in enumerate(SECRET_CONTENTS)})
    ordinary = {f"note{n}.txt": text for n, text in enumerate(ORDINARY_CONTENTS)}
    whole.write(ordinary)
    for algorithm in "RSA", "ed25519":
        made = ["openssl", "genpkey", "-algorithm", algorithm, "-outform", "DER"]
        whole.write({f"{algorithm}.bin": subprocess.check_output(made)})
    report = whole.refresh()
    assert shared(report) == ordinary.keys()
    assert report["hidden"]["secret0x.txt"] == "it seems to hold a key or passwords"
    assert "zqsecret" not in whole.shell(READ_ALL) and b"zqsecret" not in whole.index_bytes()


def test_what_a_hidden_link_leads_to_is_withheld(whole):
    links = {
        ".netrc": "Sync/first",
        ".ssh/config": "Sync/second",
        ".config/tool/settings": "Sync/third",
        ".aws": "Sync/cloud",
        "Sync/project/.env": "Sync/project/fourth",
        ".everything": "Sync",
        "Sync/shortcut": "Sync/note.txt",
    }
    secrets = ["first", "second", "third", "cloud/deep/file", "project/fourth"]
    whole.write({f"Sync/{name}": "zqsecret" for name in secrets})
    whole.write(dict.fromkeys(["Sync/note.txt", "Sync/project/z/note.txt"], "ordinary"))
    whole.share(whole.path / "Sync")
    assert whole.shell(READ_ALL).count("zqsecret") == len(secrets)
    for link, target in links.items():
        (whole.path / link).parent.mkdir(parents=True, exist_ok=True)
        (whole.path / link).symlink_to(whole.path / target)
    os.link(whole.path / "Sync/cloud/deep/file", whole.path / "Sync/twin")
    assert whole.shell(READ_ALL) == "ordinary" * 2
    assert "cloud" not in whole.shell("ls Sync")
    report = whole.refresh()
    assert report["hidden"]["Sync/first"] == f"a hidden link leads to it: {whole.path}/.netrc"
    assert "Sync/cloud/deep" not in report["hidden"]


def test_a_file_is_read_again_when_it_changes_and_only_then(whole):
    whole.write({f"notes/{n}.txt": "o" * len(KEY) for n in range(250)})
    time.sleep(3.1)  # a file that has only just changed is never taken on trust
    whole.refresh()
    changed = whole.path / "notes/7.txt"
    before = changed.stat()
    changed.write_text(KEY)
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))

    def files_read():
        libc = ctypes.CDLL(None)
        with open(libc.inotify_init(), "rb", buffering=0) as events:
            libc.inotify_add_watch(events.fileno(), bytes(changed.parent), IN_ACCESS)
            assert "zqsecret" not in whole.shell("cat notes/7.txt; true")
            return events.read(1 << 20).count(b".txt\0")

    assert files_read() == 1
    cleared = whole.index.parent / "index.cleared"
    cleared.write_bytes(cleared.read_bytes()[:8] + bytes(1001))
    assert files_read() == 250


def test_airlocks_own_things_are_withheld_under_any_name(home):
    folder = home.folder
    home.run("forget", draft_of(home, "Find a vet")["draft"])  # which rewrites the database
    draft_of(home, "Find a zqsecret")
    home.run("backup", folder / "holiday.jpg")
    for kind in "jsonl", "csv", "html":
        home.run("audit", "export", folder / f"{kind}.txt", "--format", kind)
    home.run("audit", "export", folder / "public.html", "--public")
    home.run("files")
    home.run("down")
    shutil.copytree(home.state, folder / "old", ignore=shutil.ignore_patterns("run"))
    shutil.copytree(home.state / "keys", folder / "things")
    shutil.copy(home.state / "keys/person/sign", folder / "a.txt")
    shutil.copy(home.state / "store/airlock.db", folder / "b.txt")
    shutil.copy(home.state / "index/index.db", folder / "c.txt")
    (folder / "d.txt").write_bytes(b"\1" + bytes(range(100, 188)))  # a key with a passphrase
    report = home.json("files")
    assert [file["path"] for file in report["readable"]] == [str(folder / "public.html")]
    assert report["unreadable"] == []
    for name in "holiday.jpg", "old", "old/keys/person/sign":
        assert "never shown" in home.run("files", "show", folder / name, status=3).stderr
    home.set("local.shown", folder / "holiday.jpg")
    seen = home.run("exec", "--local", "--", "find", folder, "-type", "f", "-readable").stdout
    assert seen.split() == [str(folder / "public.html")]


def test_so_is_a_database_that_does_not_list_its_tables_at_its_start(stored):
    """The list moves to the end if a table is added to a database that has grown."""
    with closing(sqlite3.connect(stored.folder / "other.db")) as db:
        db.execute("CREATE TABLE recipes (name)")
    stored.set("local.folders", stored.folder)
    stored.run("backup", stored.root / "backup")
    stored.run("down")
    backup = (stored.root / "backup").read_bytes()
    database = (stored.state / "store/airlock.db").read_bytes()
    (stored.folder / "a.jpg").write_bytes(backup[:100] + bytes(len(backup) - 100))
    (stored.folder / "b.jpg").write_bytes(database.replace(b"CREATE TABLE", bytes(12)))
    assert [file["path"][-5:] for file in stored.json("files")["hidden"]] == ["a.jpg", "b.jpg"]


def test_a_file_that_was_withheld_wrongly_can_be_shown(home):
    def readable():
        return {os.path.relpath(f["path"], home.folder) for f in home.json("files")["readable"]}

    def change(action, name, status=0):
        return home.run("files", action, home.folder / name, status=status).stderr

    files = {"Password.txt": "A game show", "lesson.txt": KEY, ".secret": "x", "a.log": "x"}
    files |= {"Logins/rota.txt": "Rota", "Logins/key.txt": KEY, ".airlockignore": "*.log"}
    (home.folder / "Logins").mkdir()
    for name, text in files.items():
        (home.folder / name).write_text(text)
    assert readable() == set() and "files show PATH" in home.run("files").stdout
    assert "Show that first" in change("show", "Logins/rota.txt", 3)
    for name in "Password.txt", "lesson.txt", "Logins":
        change("show", name)
    assert "starts with a dot" in change("show", ".secret", 3)
    assert ".airlockignore" in change("show", "a.log", 3)
    assert "not found" in change("show", "missing", 1)
    assert "not in a shared folder" in change("show", "..", 1)
    assert readable() == {"Password.txt", "lesson.txt", "Logins/rota.txt"}
    assert "game" in home.run("exec", "--local", "--", "cat", home.folder / "Password.txt").stdout

    (home.folder / "lesson.txt").unlink()
    for name in "Password.txt", "lesson.txt":
        change("hide", name)
    assert ".airlockignore" in change("hide", "Logins/rota.txt", 1)
    assert readable() == {"Logins/rota.txt"}
