"""The offer that ./run makes on Ubuntu, against a made-up system with a sudo that only notes."""

import os
import shutil
import subprocess

import pytest
from support.build import ROOT


@pytest.mark.parametrize(
    ("switch", "answer", "offered", "installed"),
    [("1", "y", True, True), ("1", "", True, False), ("0", "y", False, False)],
)
def test_the_profile_is_offered_only_where_needed(tmp_path, switch, answer, offered, installed):
    checkout = tmp_path.resolve() / "my airlock"
    shutil.copytree(ROOT / "packaging/apparmor", checkout / "packaging/apparmor")
    (tmp_path / "proc/sys/kernel").mkdir(parents=True)
    (tmp_path / "proc/sys/kernel/apparmor_restrict_unprivileged_userns").write_text(switch)
    script = '. "$0"; id() { echo 1000; }; sudo() { echo "ran $1"; }; offer_apparmor "$1"'
    screen, keyboard = os.openpty()
    with open(screen), open(keyboard):
        os.write(screen, f"{answer}\n".encode())
        said = subprocess.run(
            ["sh", "-euc", script, ROOT / "scripts/setup.sh", tmp_path],
            env={**os.environ, "root": str(checkout)},
            stdin=keyboard,
            stderr=subprocess.PIPE,
            text=True,
            check=True,
        ).stderr
    told, _, done = said.partition("[y/N] ")
    assert ("sudo apparmor_parser" in told) == offered and "ran " not in told
    assert done == ("ran install\nran apparmor_parser\n" if installed else "")
    if offered:
        (profile,) = (checkout / "build").iterdir()
        launcher = f"{checkout}/build{{,/sanitized}}/libexec/airlock/airlock-cell"
        assert f'profile {profile.name} "{launcher}" flags=(unconfined)' in profile.read_text()
