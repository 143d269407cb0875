"""What an agent's cell is given: program folders, an image, variables and a home."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from support.build import ROOT
from support.hermes import lay_out, write


def shell(home, side, script, **more):
    return home.run("exec", f"--{side}", "--", "sh", "-c", script, **more).stdout


def test_programs_and_variables_are_read_only_and_for_one_side(home):
    tool = write(home.root / "my tools/greet", '#!/bin/sh\necho "$GREETING"\n')
    home.set("local.agent_programs", tool.parent)
    home.set("local.agent_variables", "GREETING=a = b, c", "OTHER=")
    assert shell(home, "local", f"'{tool}'; touch '{tool}' || echo kept") == "a = b, c\nkept\n"
    assert shell(home, "web", f"test -e '{tool}' || echo \"none$GREETING\"") == "none\n"
    home.run("config", "set", "web.agent_variables", "-i", status=2)
    shutil.rmtree(tool.parent)
    assert "is gone" in home.run("ask", "--local", "Hello", status=1).stderr


@pytest.mark.parametrize("key", ["web.agent_programs", "local.agent_programs", "web.agent_root"])
def test_a_folder_that_overlaps_something_private_is_refused(home, key):
    (link := home.root / "link").symlink_to(home.folder)
    inner = write(home.folder / "inner/file").parent
    outbox = write(home.path / "outbox/answer.md").parent
    home.run("up")
    for folder in (home.folder, inner, link, home.root, home.state / "keys", outbox, "/", "/etc"):
        home.run("config", "set", key, folder, status=3)
    shell(home, "web", "true")

    side, name = key.split(".")
    with home.settings.open("a") as settings:
        settings.write(f"[{side}]\n{name} = {link}\n")
    assert "overlap a shared folder" in home.run("ask", f"--{side}", "Hello", status=3).stderr


def test_a_program_folder_cannot_be_shared_later(home):
    programs = write(home.root / "programs/bin/tool").parent.parent
    home.set("web.agent_programs", programs)
    home.run("config", "set", "local.folders", programs / "bin", status=3)


@pytest.mark.parametrize("place", [".hermes", "elsewhere"])
def test_an_agent_s_home_is_never_on_the_web_side(home, place):
    own = home.root / place
    for name in ("config.yaml", "memories/USER.md", "skills/a.md", "hermes-agent/venv/python"):
        write(own / name)
    for folder in (own, own / "memories", own / "skills"):
        home.run("config", "set", "web.agent_programs", folder, status=3)
    home.set("web.agent_programs", own / "hermes-agent")
    home.set("local.agent_programs", own)
    assert shell(home, "web", f"ls {own}") == "hermes-agent\n"
    assert "memories" in shell(home, "local", f"ls {own}")

    (homes := home.settings.with_name("agent-homes")).mkdir()
    (homes / "web").symlink_to(own)
    shell(home, "web", "true", status=3)


def test_each_home_is_a_fresh_copy_of_its_side_s_template(bare_home):
    note = write(bare_home.settings.with_name("agent-homes") / "local/.agent/note", "local")
    source = """
os.chdir(os.environ["HOME"])
say(str([open(f"{at}/{name}").read() for at, _, names in os.walk(".") for name in names]))
os.makedirs(".agent", exist_ok=True)
for name in (".agent/note", "learned"): open(name, "a").write("changed")
"""
    for side, expected in [("local", "['local']"), ("web", "[]")] * 2:
        assert bare_home.json("ask", f"--{side}", source)["reply"] == expected
    assert note.read_text() == "local"


IMAGE_AGENT = """
answer() { read -r line; echo "{\\"jsonrpc\\":\\"2.0\\",$1}"; }
answer '"id":1,"result":{"protocolVersion":1}'
answer '"id":2,"result":{"sessionId":"only"}'
call='"method":"tools/call","params":{"name":"read_file","arguments":{"path":"'$1'"}}'
text=$(echo "{\\"id\\":1,$call}" | /airlock/adapter --tools)
case $text in *"$2"*) read -r name </etc/name; esac
answer '"method":"session/update","params":{"update":{"sessionUpdate":"agent_message_chunk",'\\
'"content":{"text":"Read in '"$name"'"}}}'
echo '{"jsonrpc":"2.0","id":3,"result":{"stopReason":"end_turn"}}'
"""


def test_an_image_is_the_root_and_documents_can_still_be_read(home):
    image = home.root / "image"
    needed = re.findall(r"/\S+", subprocess.check_output(["ldd", "/bin/sh"], text=True))
    for path in ("/bin/sh", *needed):
        shutil.copy(path, write(image / path[1:]))
    write(image / "etc/name", "the image\n")
    write(image / "opt/agent.sh", IMAGE_AGENT)
    policy = shutil.copy(ROOT / "examples/household/insurance/home-policy.pdf", home.folder)
    home.set("local.agent_root", image)
    home.set("local.agent", f"/bin/sh /opt/agent.sh {policy} olicy\\ number")
    assert home.json("ask", "--local", "Hello")["reply"] == "Read in the image"
    assert shell(home, "local", "echo /usr/* /bin/*; ! true >/etc/name") == "/usr/* /bin/sh\n"

    write(image / "etc/ld.so.preload", "/opt/early.so\n")
    shell(home, "local", "true", status=3)


STAND_IN = """#!{python}
import sys, acp_adapter
sys.exit(acp_adapter.PROBLEM)
"""


@pytest.fixture
def hermes_source(home):
    """The layout that Hermes's earlier installer left, around a program that only starts."""
    source = home.root / ".hermes/hermes-agent"
    venv = source / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    write(next(venv.glob("lib/*/site-packages")) / "source.pth", str(source))
    write(source / "acp_adapter/__init__.py", "PROBLEM = None")
    write(source / "mcp.py")
    write(source.parent / ".env", "KEY=1")
    write(venv / "bin/hermes", STAND_IN.format(python=venv / "bin/python"))
    write(home.root / ".local/bin/hermes", f'#!/bin/sh\nexec "{venv}/bin/hermes" "$@"\n')
    return source


def test_add_list_and_remove(home, hermes_source):
    added = home.run("agent", "add", "hermes").stdout
    assert added.count("needs a context of 64000 tokens") == 2 and "has 32768" in added
    assert "Start vLLM with --max-model-len 64000" in added and "Ollama" not in added
    for row in home.json("agent", "list")["agents"]:
        assert row["command"] == f"{hermes_source}/venv/bin/hermes acp"
        assert row["programs"][0] == str(hermes_source)
        settings = open(f"{row['template']}/.hermes/config.yaml").read()
        assert "provider: custom" in settings and "tool_search:\n    enabled: false" in settings
    assert shell(home, "web", f"ls -A {hermes_source.parent}") == "hermes-agent\n"

    home.run("agent", "remove", "opencode", status=1)
    left = home.json("agent", "remove", "hermes", "--web")["agents"]
    assert [(bool(row["command"]), bool(row["programs"])) for row in left] == [(0, 0), (1, 1)]
    assert home.json("ask", "--web", "Hello")["reply"] == "Done."


def test_an_add_that_fails_changes_nothing(home, hermes_source):
    home.set("web.agent", "mine")
    before = home.json("agent", "list")
    home.run("agent", "add", "unheard-of", status=2)
    assert "--path" in home.run("agent", "add", "hermes", "--path", "/missing", status=1).stderr
    (hermes_source / "mcp.py").unlink()
    assert "makers' installer" in home.run("agent", "add", "hermes", status=1).stderr
    write(hermes_source / ".env", "KEY=1")
    home.run("agent", "add", "hermes", status=3)
    assert home.json("agent", "list") == before


@pytest.fixture
def installed(home):
    """The layout that Hermes's installer leaves, around a program that only starts."""
    source, venv = lay_out(home.root)
    write(source / "acp_adapter/__init__.py")
    write(source / "hermes_cli/main.py", "def main(): import acp_adapter")
    write(next(venv.glob("lib/*/site-packages")) / "mcp.py")
    return source, venv


def test_the_installer_s_hermes_is_added_without_its_home(home, installed):
    source, venv = installed
    web, local = home.json("agent", "add", "hermes")["agents"]
    assert web["programs"][:2] == local["programs"][:2] == [str(source), str(venv)]
    assert home.json("config", "get", "web.own_files")["value"] == "on"
    for side, row in ("web", web), ("local", local):
        assert shell(home, side, f"grep -rlsx private {source.parent}; true") == ""
        loaded = shell(home, side, row["command"].replace(" -X", " -v -X") + " 2>&1")
        assert f"/airlock-compiled{source}/hermes_cli/main." in loaded
        assert f"code object from {source}" not in loaded
        assert shell(home, side, "touch /airlock-compiled/note || echo kept") == "kept\n"
    assert (source.parent / ".env").read_text() == "private"
    assert not list(source.parent.rglob("__pycache__"))

    [copy] = (home.path / "data/web-copies").glob(f"*/*{source}")
    assert (copy / "hermes_cli/main.py").exists()
    assert not [*copy.rglob(".git"), *copy.rglob("node_modules")]
    home.run("agent", "remove")
    assert not list((home.path / "data").glob("compiled-*"))


def test_the_rest_of_the_installer_s_folders_stay_off_the_web_side(home, installed):
    source, venv = installed
    mine = write(source.parent / "tools/mine/notes.py").parent
    for folder in mine, mine.parent, venv.parent, venv.parents[2], f"{venv}/../../..":
        home.run("config", "set", "web.agent_programs", folder, status=3)


def test_hermes_is_found_by_its_layout_and_never_by_a_script_s_words(home, installed):
    source, venv = installed
    wrapper = write(home.root / "wrapper", f"#!/bin/sh\nexec {venv}/bin/hermes\n")
    assert "--path" in home.run("agent", "add", "hermes", "--path", wrapper, status=1).stderr
    for path in source, source / ".hermes/bin/hermes":
        added = home.json("agent", "add", "hermes", "--local", "--path", path)
        assert str(venv) in added["agents"][1]["programs"]

    elsewhere = shutil.copytree(venv, home.root / "elsewhere", symlinks=True)
    for facts in json.dumps({"packages": {"venv": {"environment": str(elsewhere)}}}), "{":
        (venv.parents[2] / "facts.json").write_text(facts)
        assert "libraries were not found" in home.run("agent", "add", "hermes", status=1).stderr
