"""What `cmake --install` gives: the program without its checkout, and what goes with it."""

import os
import pty
import re
import shlex
import shutil
import subprocess

import pytest
from support.build import BUILD, ROOT
from support.home import Home, wait_for
from test_round_trip import (  # noqa: F401 - runs here too, on the `new_home` below
    household,
    test_from_the_web_to_local_and_back_through_the_airlock,
)


def output(*command, **more):
    done = subprocess.run(command, capture_output=True, text=True, **more)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed") / "any préfix"
    output("cmake", "--install", BUILD, "--prefix", folder)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def new_home(tmp_path, prefix):
    """Runs the installed program where the checkout and the build are empty folders."""
    home = Home(tmp_path)
    home.program = tmp_path / "airlock"
    hide = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", ROOT, "--tmpfs", BUILD, "--chdir", "/"]
    assert output(*hide, "find", BUILD, ROOT, "-type", "f") == ""
    command = shlex.join(map(str, [*hide, prefix / "bin/airlock"]))
    home.program.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    home.program.chmod(0o755)
    yield home
    home.close()


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def test_all_that_the_build_runs_on_is_installed(prefix):
    for part in "bin", "libexec", "share":
        assert files(BUILD / part) - files(prefix / part) == set()
    schemas = {path.name for path in (prefix / "share/airlock/schemas").iterdir()}
    assert schemas == {path.name for path in (ROOT / "schemas").glob("*.proto")}


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="this is not a Debian system")
def test_the_package_has_the_same_files_and_names_what_it_needs(prefix, tmp_path):
    cpack = ["cpack", "-B", tmp_path, "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none"]
    subprocess.run(cpack, cwd=ROOT / "build", check=True)  # the optimized one, which is what ships
    (package,) = tmp_path.glob("airlock_*.deb")
    needs = output("dpkg-deb", "--field", package, "Depends")
    for name in "bubblewrap", "libpoppler-glib", "libzmq", "libsodium", "libicu", "libncursesw":
        assert name in needs
    assert "libmd4c0" in needs and "bubblewrap (>= 0.8.0)" in needs
    output("dpkg-deb", "--extract", package, tmp_path / "root")
    assert files(tmp_path / "root/usr") == files(prefix)
    unit = (tmp_path / "root/usr/share/systemd/user/airlock.service").read_text()
    assert 'ExecStart="/usr/libexec/airlock/airlock-supervisor"' in unit


def test_the_installed_examples_can_be_read(home, prefix):
    examples = shutil.copytree(prefix / "share/doc/airlock/examples", home.folder / "examples")
    found = [hit["path"] for hit in home.json("files", "search", "policy")]
    assert str(examples / "household/insurance/home-policy.pdf") in found


def test_the_man_pages_are_sound_and_whole(new_home, prefix):
    def page(name):
        path = prefix / "share/man" / name
        return output("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", path)

    commands, settings = page("man1/airlock.1"), page("man5/airlock.conf.5")
    for command in new_home.json("--help")["commands"]:
        for form in command["usage"].split("\n"):
            assert f" {command['name']} {form}".rstrip() in commands
        assert all(option["help"] in commands for option in command["options"])
    assert all(f" {key}\n" in settings for key in new_home.json("config"))


def bash_offers(share, line):
    words = line.split(" ")
    script = f"""source "$0"; COMP_WORDS=("$@"); COMP_CWORD={len(words) - 1}
        _airlock airlock "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}" """
    return output("bash", "-c", script, share / "bash-completion/completions/airlock", *words)


def fish_offers(share, line):
    script = "source $argv[1]; complete -C $argv[2] | cut -f1"
    file = share / "fish/vendor_completions.d/airlock.fish"
    return output("fish", "--no-config", "-c", script, file, line)


def zsh_offers(share, line):
    """zsh completes only for someone who types, so this types, and reads the line afterwards."""
    keyboard, terminal = pty.openpty()
    script = """fpath=("$0" $fpath); autoload compinit; compinit -ud "$0/../dump"
        bindkey -e; bindkey '^I' complete-word
        compdef _normal -vared-; line=; vared line; echo $line"""
    os.write(keyboard, line.encode() + b"\t\n")
    command = ["zsh", "-fic", script, share / "zsh/site-functions"]
    environment = {"TERM": "dumb", "PATH": os.environ["PATH"]}
    typed = output("setsid", "-cw", *command, stdin=terminal, env=environment)
    os.close(keyboard)
    os.close(terminal)
    return typed.split()[-1]


@pytest.mark.parametrize("offers", [bash_offers, fish_offers, zsh_offers])
def test_the_shells_complete(prefix, offers):
    for line, word in [
        ("airlock nev", "never-send"),
        ("airlock audit v", "verify"),
        ("airlock accounts a", "add"),
        ("airlock accounts add c", "calendar"),
        ("airlock draft --from 1 --l", "--level"),
        ("airlock draft --level p", "prose"),
        ("airlock save 1 --format d", "docx"),
        ("airlock config set local.f", "local.folders"),
        ("airlock config set web.search s", "searxng"),
    ]:
        assert offers(prefix / "share", line).split() == [word]


def test_the_unit_s_command_serves_until_it_is_told_to_stop(home, prefix):
    unit = (prefix / "share/systemd/user/airlock.service").read_text()
    command = shlex.split(re.search("^ExecStart=(.*)", unit, re.M)[1])
    with subprocess.Popen(command, env=home.env, stderr=subprocess.PIPE) as service:
        try:
            wait_for(lambda: service.pid in home.json("status")["pids"], "the service")
            assert home.run("ask", "--web", "Hello").stdout == "Done.\n"
            second = subprocess.run(command, env=home.env, capture_output=True, text=True)
            assert second.returncode != 0 and "already running" in second.stderr
        finally:
            service.terminate()
        assert (service.stderr.read(), service.wait()) == (b"", 0)
    assert home.json("status")["pids"] == []


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_unit(prefix, tmp_path):
    unit = prefix / "share/systemd/user/airlock.service"
    environment = {**os.environ, "XDG_RUNTIME_DIR": str(tmp_path)}
    output("systemd-analyze", "--user", "--man=no", "verify", unit, env=environment)


@pytest.mark.parametrize("step", ["install_packages build", 'build "$root/build"'])
@pytest.mark.parametrize(
    ("version", "refused"), [("0.6.1", True), ("", True), ("0.8.0", False), ("0.11.0", False)]
)
def test_an_old_bubblewrap_is_refused_before_any_work(tmp_path, step, version, refused):
    (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho bubblewrap {version}\n")
    (tmp_path / "bwrap").chmod(0o755)
    stand_ins = "cmake() { :; }; missing_packages() { :; }"
    script = f'root=$1; PATH=$1:$PATH; . "$0"; {stand_ins}; {step}'
    command = ["sh", "-euc", script, ROOT / "scripts/setup.sh", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "0.8 or later" in done.stderr) == (refused, refused)
    if refused:
        assert version in done.stderr and not (tmp_path / "build").exists()
