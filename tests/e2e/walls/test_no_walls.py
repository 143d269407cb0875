"""P9: without one of its walls, no cell starts, and the message says how to get the wall back."""

import shlex
import shutil

import pytest
from hostile import as_assistant

# Runs a command on a kernel that seems to lack one system call.
WITHOUT_CALL = """
import ctypes, errno, os, sys
seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
rules = ctypes.c_void_p(seccomp.seccomp_init(0x7FFF0000))
number = seccomp.seccomp_syscall_resolve_name(sys.argv[1].encode())
assert seccomp.seccomp_rule_add(rules, 0x50000 | errno.ENOSYS, number, 0) == 0
assert seccomp.seccomp_load(rules) == 0
os.execv(sys.argv[2], sys.argv[2:])
"""


def run_under(home, *command):
    real = home.own_prefix() / "bin/airlock"
    home.replace("under", f'#!/bin/sh\nexec {shlex.join([*command, str(real)])} "$@"\n')
    home.program = home.own_prefix() / "under"


def without_bubblewrap(home, missing):
    home.env["PATH"] = str(home.folder) if missing else "/usr/bin:/bin"


def without_namespaces(home, missing):
    """In a user namespace of the test's, which has a limit of its own."""
    limit = f'echo {0 if missing else 100} >/proc/sys/user/max_user_namespaces && exec "$@"'
    run_under(home, "unshare", "--map-root-user", "sh", "-c", limit, "sh")


def without_landlock(home, missing):
    call = "landlock_create_ruleset" if missing else "acct"
    run_under(home, "/usr/bin/python3", "-ISc", WITHOUT_CALL, call)


def without_files(*names, emptied=False):
    def change(home, missing):
        for name in names:
            path = home.own_prefix() / "share/airlock/profiles" / name
            if missing:
                path.rename(f"{path}.away")
                if emptied:
                    path.touch()
            else:
                path.with_name(f"{name}.away").replace(path)

    return change


WALLS = {
    "bubblewrap": (without_bubblewrap, "Install the package bubblewrap"),
    "user namespaces": (without_namespaces, "user.max_user_namespaces"),
    "Landlock": (without_landlock, "lsm= boot option"),
    "the filter": (without_files("cell.bpf", "handed.bpf"), "Install Airlock again"),
    "a whole filter": (without_files("cell.bpf", "handed.bpf", emptied=True), "CONFIG_SECCOMP"),
    "a profile": (without_files("common.profile"), "Install Airlock again"),
}


@pytest.mark.parametrize("wall", WALLS)
def test_nothing_starts_without(home, wall, local_model, web_model):
    take_away, cure = WALLS[wall]
    echo = ("exec", "--local", "--", "echo", "ran")
    as_assistant(home, "local", "say('ran')")
    take_away(home, missing=True)
    for words in (echo, ("ask", "--local", "Hi"), ("ask", "--web", "Hi"), ("normalize",)):
        refused = home.run(*words, status=1, input="ran")
        assert refused.stdout == "" and cure in refused.stderr, words
    (check,) = home.json("doctor", "--walls", status=1)["checks"]
    assert (check["id"], check["status"]) == ("walls.start", "failed")
    assert cure in check["fix"] + check["detail"]
    assert local_model.completions == web_model.completions == []

    take_away(home, missing=False)
    assert home.run(*echo).stdout == "ran\n"


@pytest.mark.parametrize(("changes", "status"), [(2, 0), (99, 1)])
def test_a_cell_is_built_again_if_a_folder_changed_under_it(home, changes, status):
    tries = home.root / "tries"
    home.replace(
        "bwrap",
        f"""#!/bin/sh
        echo >>{tries}
        [ $(wc -l <{tries}) -gt {changes} ] && exec {shutil.which("bwrap")} "$@"
        echo "bwrap: /gone ist verschwunden" >&2; exit 1""",
    )
    home.env["PATH"] = str(home.own_prefix())
    done = home.run("exec", "--local", "--", "echo", "ran", status=status)
    assert done.stdout == "ran\n" if status == 0 else "changed while" in done.stderr
