"""Sharing a whole home folder: neither the shell nor the index gets what is withheld."""

import os
import random
import socket
import subprocess

import pytest
from support.sharing import WholeHome

KEY = "-----BEGIN OPENSSH PRIVATE KEY-----\n"
SECRETS = {
    ".ssh/id_rsa": "",
    ".bash_history": "",
    ".local/state/airlock/keys/person": "",
    "Documents/.env": "",
    "Documents/.notes/diary.txt": "",
    "Documents/prod.env": "",
    "Documents/Server.PEM": "",
    "Documents/backup/id_ed25519": "",
    "Documents/backup/nas-login": KEY,
    "Documents/vault.kdbx": "",
    "Downloads/Chrome Passwords.csv": "",
    "Downloads/anna_accessKeys.csv": "",
    "old-laptop/firefox/x1.default/key4.db": "",
    "old-laptop/firefox/x1.default/places.sqlite": "",
    "old-laptop/chrome/Local State": "",
    "old-laptop/chrome/Default/History": "",
    "snap/firefox/common/profile.txt": "",
    "snap/bitwarden/104/data.json": "",
    "project/build/out.txt": "",
    "project/run.log": "",
    "project/deploy.key": "",
    "project/private/plan.txt": "",
    "Private/lawyer.txt": "",
}
ORDINARY = [
    "todo.txt",
    "Documents/Credentials/diploma.txt",
    "Documents/backup/README",
    "project/keep.log",
    "project/src/build",
    "--odd $(name)\n*.txt",
]
RULES = {
    ".airlockignore": "[Pp]rivate/\n",
    "project/.gitignore": "build/\n*.log\n!keep.log\n!*.key\n!private/\n!.*\n",
}
READ_ALL = "find . -type f -exec cat {} +"


@pytest.fixture
def home(tmp_path):
    return WholeHome(tmp_path)


def crowd(home, folder):
    """So many files that the withheld names beside them cannot be mounted away."""
    home.write({f"{folder}/filler{n}.txt": "filler\n" for n in range(140)})


@pytest.mark.parametrize("crowded", [False, True])
def test_a_whole_home_shows_only_its_ordinary_files(home, crowded):
    home.write({name: start + "zqsecret\n" for name, start in SECRETS.items()})
    home.write(dict.fromkeys(ORDINARY, "ordinary\n") | RULES)
    for folder in [".", "Documents", "project"] if crowded else []:
        crowd(home, folder)
    for n, name in enumerate(SECRETS):
        (home.path / f"link{n}").symlink_to(name)
    (home.path / "keys").symlink_to(home.path / ".ssh")
    (home.path / "good-link").symlink_to("todo.txt")

    assert {name for name in home.refresh()["readable"] if "filler" not in name} == set(ORDINARY)
    assert b"ordinary" in home.index_bytes()
    assert b"zqsecret" not in home.index_bytes()
    seen = home.shell(
        f"{READ_ALL}; cat link* keys/id_rsa good-link /proc/*/root$PWD/.ssh/*; ls -AR"
    )
    assert seen.count("ordinary") == len(ORDINARY) + 1
    assert "zqsecret" not in seen
    for name in ["id_rsa", "diary.txt", "lawyer.txt", "places.sqlite", "out.txt", "airlock.conf"]:
        assert name not in seen
    assert crowded or not any(name in seen for name in [".ssh", ".env", "Private", "run.log"])


def test_the_report_says_why(home):
    home.write(dict.fromkeys([".cache/a", "a.pem", "a.log", "tax.txt", "shut/a", "shut.txt"], "x"))
    home.write(
        {".gitignore": "*.log", ".airlockignore": "tax*", "odd/.gitignore/a": "", "empty": ""}
    )
    (home.path / "elsewhere").symlink_to(home.path.parent)
    os.mkfifo(home.path / "pipe")
    (home.path / "shut").chmod(0)
    (home.path / "shut.txt").chmod(0)
    home.share(home.path, home.path / "unplugged")
    report = home.refresh()
    (home.path / "shut").chmod(0o700)
    assert report["folders"] == {".": "", "unplugged": "not found"}
    assert (
        report["hidden"].items()
        >= {
            ".cache": "name starts with a dot",
            "a.pem": "keys or passwords",
            "a.log": "named in .gitignore",
            "tax.txt": "named in .airlockignore",
            "pipe": "socket, pipe or device",
            "elsewhere": "link to something that is not shared",
        }.items()
    )
    assert report["unreadable"] == {
        "shut": "no permission",
        "shut.txt": "no permission",
        "odd": "its .gitignore or .airlockignore cannot be read, or is not saved as UTF-8",
        "empty": "holds no text",
        "unplugged": "not found",
    }


def test_airlocks_own_folders_are_withheld_whatever_their_names(home):
    home.env["XDG_STATE_HOME"] = str(home.path / "plain")
    home.write({"plain/airlock/log.txt": "zqsecret", "plain/other/log.txt": "ordinary"})
    assert home.refresh()["hidden"]["plain/airlock"] == "Airlock's own"
    assert home.shell(READ_ALL) == "ordinary"


def test_a_hard_link_is_withheld_only_if_its_other_name_is(home):
    home.write({".ssh/work": "zqsecret", "photo.txt": "ordinary", "../backup/old.txt": "ordinary"})
    for old, new in [(".ssh/work", "a"), (".ssh/work", "b"), ("photo.txt", "c")]:
        os.link(home.path / old, home.path / new)
    os.link(home.path / "../backup/old.txt", home.path / "d")
    crowd(home, ".")
    assert home.shell("cat a b c d .ssh/work") == "ordinary" * 2


def test_what_is_made_or_replaced_during_a_turn_stays_shut(home):
    home.write({"a/.env": "old", "b/note.txt": "ordinary", "b/swap.txt": "old"})
    crowd(home, "a")
    script = (
        'cd "$0"; echo ready; read go; cat a/.env b/.env b/.ssh/id b/swap.txt b/note.txt; ls -A b'
    )
    with home.cell("local", "sh", "-c", script, home.path) as (process, _):
        assert process.stdout.readline() == b"ready\n"
        home.write(dict.fromkeys(["new", "b/.env", "b/.ssh/id"], "zqsecret"))
        (home.path / "new").rename(home.path / "a/.env")
        (home.path / "b/swap.txt").unlink()
        (home.path / "b/swap.txt").symlink_to(".env")
        seen = process.communicate(b"go\n")[0]
    assert seen.startswith(b"ordinary")
    assert b".env" in seen, "the cell should have been able to try the new file"
    assert b"zqsecret" not in seen


def test_pipes_and_sockets_cannot_be_opened(home):
    home.write({"note.txt": "ordinary"})
    crowd(home, ".")
    os.mkfifo(home.path / "pipe")
    held = os.open(home.path / "pipe", os.O_RDWR)
    os.write(held, b"zqsecret")
    folder = os.open(home.path, os.O_PATH)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"/proc/self/fd/{folder}/agent")
        assert home.shell("head -c 8 pipe; cat note.txt") == "ordinary"
        assert {"pipe", "agent"} <= home.refresh()["hidden"].keys()
    assert os.read(held, 8) == b"zqsecret"
    os.close(held)
    os.close(folder)


def test_more_withheld_things_than_mounts_can_cover(home):
    home.write({f"work/{n}.tmp/inner.txt": "zqsecret" for n in range(2100)})
    home.write({f"work/{n}.o": "zqsecret" for n in range(1000)})
    home.write({".gitignore": "*.tmp\n*.o\n", "work/note.txt": "ordinary"})
    home.write({"work/z/deep/.ssh/id_rsa": "zqsecret"})
    crowd(home, "work")
    crowd(home, "work/z/deep")
    seen = home.shell("grep -rhv filler .; ls work/z/deep/.ssh")
    assert seen == "ordinary\n"


def test_a_dot_folder_can_be_shared_by_name_but_keys_cannot(home):
    home.write({".calendars/home.txt": "ordinary", ".calendars/x.log": "zqsecret"})
    home.write({".ssh/sub/config": "zqsecret", ".other/a": "zqsecret", ".gitignore": "*.log"})
    home.share(home.path / ".calendars", home.path, home.path / ".ssh/sub", f"{home.path}/")
    assert home.shell(READ_ALL) == "ordinary"
    assert list(home.refresh()["readable"]) == [".calendars/home.txt"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_ignore_file_from_windows(home, encoding):
    home.write({".airlockignore": "Büro\r\n*.log\r\n".encode(encoding)})
    home.write(dict.fromkeys(["Büro/a.txt", "b.log", "c.txt"], "text"))
    assert list(home.refresh()["readable"]) == ["c.txt"]


@pytest.mark.parametrize(
    "saved", ["# für mich\r\n*.log\r\n".encode("cp1252"), b"# logs\r*.log\r"], ids=["1252", "cr"]
)
def test_an_ignore_file_from_an_old_editor(home, saved):
    home.write({".airlockignore": saved, "b.log": "text", "c.txt": "text"})
    assert list(home.refresh()["readable"]) == ["c.txt"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-32"])
def test_a_pattern_that_would_need_a_guess_withholds_its_folder(home, encoding):
    home.write({"work/.airlockignore": "Büro\n".encode(encoding)})
    home.write(dict.fromkeys(["work/Büro/a.txt", "work/b.txt", "c.txt"], "text"))
    report = home.refresh()
    assert list(report["readable"]) == ["c.txt"]
    assert "not saved as UTF-8" in str(report)


def test_patterns_mean_what_they_mean_to_git(home):
    chance = random.Random(6)
    names = ["a", "b", "ab", "a b", "b.c", "#a", "!b", "a ", "é"]
    levels = [*names, "*", "**", "?", "a*", "*b", "[ab]", "[!a]*", "*.c", "\\#a", "\\!b", "a\\ "]

    def pattern():
        body = "/".join(chance.choices(levels, k=chance.choice([1, 1, 2, 3])))
        return chance.choice(["", "", "!", "/", "!/"]) + body + chance.choice(["", "", "/", "  "])

    def fill(folder, depth):
        if depth == 0 or chance.random() < 0.3:
            home.write({f"{folder}/.gitignore": "\n".join(pattern() for _ in range(4))})
        for name in chance.sample(names, 4):
            if depth < 3 and chance.random() < 0.4:
                fill(f"{folder}/{name}", depth + 1)
            else:
                home.write({f"{folder}/{name}": "text"})

    for case in range(100):
        fill(f"case{case}", 0)
    git = ["git", "-C", home.path]
    subprocess.run([*git, "init", "-q"], env=home.env, check=True)

    def listed(*flags):
        command = [*git, "ls-files", "-zo", "--exclude-standard", *flags]
        output = subprocess.check_output(command, env=home.env, text=True)
        return {name for name in output.split("\0") if name and "/." not in f"/{name}"}

    assert min(len(listed()), len(listed("-i"))) > 300
    assert set(home.refresh()["readable"]) == listed()


@pytest.mark.skipif(not os.access("/dev/fuse", os.R_OK | os.W_OK), reason="FUSE is not available")
def test_a_cloud_drive_within_a_shared_folder_is_withheld(home):
    home.write({"../cloud/far.txt": "zqsecret", "near.txt": "ordinary"})
    (home.path / "Drive").mkdir()
    mount = 'bindfs --no-allow-other "$HOME/../cloud" "$HOME/Drive" && exec "$@"'
    home.wrapper = ["unshare", "-rmp", "--kill-child", "--mount-proc", "sh", "-c", mount, "sh"]
    assert home.refresh()["hidden"]["Drive"] == "network or cloud drive"
    assert home.shell(READ_ALL) == "ordinary"
    home.share(home.path / "Drive")  # the control: named by the person, it is shared
    assert home.shell(READ_ALL) == "zqsecret"
