"""The folders that Hermes's installer makes, as tui/admin/setup/agent_hermes.h lists them."""

import hashlib
import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

from support.build import ROOT

BY_PIP = ROOT / "build/real-agents/hermes"
COMMAND = "#!{python}\nimport sys\nfrom hermes_cli.main import main\nsys.exit(main())\n"


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def copy_uncompiled(original, copy, *more):
    ignore = shutil.ignore_patterns("__pycache__", *more)
    if original.is_dir():
        shutil.copytree(original, copy, ignore=ignore, dirs_exist_ok=True)
    else:
        shutil.copy2(original, copy)


def lay_out(person, own=None):
    """Gives the source and the environment, both without Hermes's code. Its Python is only a link
    to ours, until someone replaces it. The scripts fail: no cell could use the real ones."""
    own = own or person / ".hermes"
    source = own / "hermes-agent"
    install = own / "installs" / hashlib.sha256(bytes(source)).hexdigest()[:16]
    venv = install / "environments/0f3a/venv"
    python = own / "tools/python-3-linux-x64/bin/python3"
    python.parent.mkdir(parents=True)
    python.symlink_to(os.path.realpath("/usr/bin/python3"))
    subprocess.run([python, "-m", "venv", "--without-pip", venv], check=True)
    for link in (venv / "bin").glob("python*"):
        link.unlink()
        link.symlink_to(python)
    write(venv / "bin/hermes", COMMAND.format(python=venv / "bin/python"))
    write(install / "facts.json", json.dumps({"packages": {"venv": {"environment": str(venv)}}}))
    write(source / ".hermes/bin/hermes", "#!/bin/sh\nexit 1\n")
    write(person / ".local/bin/hermes", f'#!/bin/sh\nexec {source}/.hermes/bin/hermes "$@"\n')
    for unneeded in ".git/config", "node_modules/a/index.js", "ui-tui/node_modules/b.js":
        write(source / unneeded)
    for private in ".env", "config.yaml", "memories/USER.md", install / "publication.json":
        write(own / private, "private")
    return source, venv


def lay_out_real(person):
    """The same around the package that `./run test-agents` installs, with a Python of its own.
    Nothing is compiled, which is how uv leaves it."""
    source, venv = lay_out(person)
    python = (venv / "bin/python").readlink()
    original, library = python.resolve(), Path(sysconfig.get_path("stdlib"))
    python.unlink()
    shutil.copy(original, python.with_name(original.name))
    python.symlink_to(original.name)
    copy_uncompiled(library, python.parent.parent / "lib" / library.name, "test", "config-*")
    settings = f"home = {python.parent}\ninclude-system-site-packages = false\n"
    (venv / "pyvenv.cfg").write_text(settings)

    [packages], [libraries] = (v.glob("lib/*/site-packages") for v in (BY_PIP, venv))
    [record] = packages.glob("hermes_agent-*/RECORD")
    own = {line.split(",")[0].split("/")[0] for line in record.read_text().splitlines()}
    for entry in packages.iterdir():
        is_source = entry.name in own and entry.suffix != ".dist-info"
        if entry.name != "__pycache__":
            copy_uncompiled(entry, (source if is_source else libraries) / entry.name)
    return source, venv
