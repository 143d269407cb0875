"""Set-up, settings, the service, and the conventions of the command line."""

import json
import re

import pytest
from support.home import Home

DESIGNED = (
    "init config up down status doctor ask list show search export save forget move import draft "
    "drafts approve deny normalize files exec audit"
).split()


def test_help_and_version_need_no_set_up(new_home):
    listed = re.findall(r"^  (\S+) ", new_home.run("--help").stdout, re.M)
    assert set(DESIGNED) <= set(listed)
    for name in filter(None, listed):
        assert f"Usage: airlock {name}" in new_home.run(name, "--help").stdout
    assert re.fullmatch(r"airlock \d+\.\d+\.\d+\n", new_home.run("--version").stdout)
    assert json.loads(new_home.run("status", "--js").stdout)["pids"] == []
    assert new_home.run("normalize", input="Find  a *dentist*").stdout == "Find a dentist\n"
    assert "airlock init" in new_home.run("list", status=1).stderr
    assert not new_home.path.exists()


@pytest.mark.parametrize(
    "line",
    [
        "nonsense",
        "ask hello",
        "ask --web --local hello",
        "ask --web two words",
        "ask --web --bogus hello",
        "show",
        "approve abc",
        "draft --from abc",
        "draft --from abc x --level poem",
        "config set nothing.here 1",
        "config set airlock.brief_bits many",
        "exec -- true",
        "init --model-url http://127.0.0.1:1/v1",
    ],
)
def test_wrong_usage_exits_2_with_one_json_value(new_home, line):
    assert new_home.json(*line.split(), status=2)["error"]["code"] == "usage"


def test_init_refuses_what_would_open_a_wall(new_home, local_model, web_model):
    def init(url, name, *more, status=3):
        new_home.run("init", "--model-url", url, "--model", name, *more, status=status)

    init(local_model.url, "test")
    init(local_model.url, "test", "--web-model-url", local_model.url)
    init(local_model.url, "big:cloud", "--web-model-url", web_model.url)
    init(local_model.url, "test", "--shared-model", "--folder", "/usr/share")
    assert not new_home.state.joinpath("keys").exists()
    init(local_model.url, "test", "--shared-model", status=0)
    new_home.run("config", "set", "local.model", "big:cloud", status=3)
    assert new_home.json("ask", "--web", "Hello")["reply"] == "Done."
    assert len(local_model.completions) == 1


def test_state_is_private_and_survives_another_init(home):
    talk = home.json("ask", "--local", "Hello")["conversation"]
    home.run("init")
    assert home.json("ask", "--in", talk, "Again")["reply"] == "Done."
    home.run("down")
    assert home.state.stat().st_mode & 0o777 == 0o700
    paths = [path for path in home.path.rglob("*") if not path.is_symlink()]
    assert all(path.stat().st_mode & 0o077 == 0 for path in paths)


def test_without_airlock_home_the_xdg_folders_are_used(new_home):
    del new_home.env["AIRLOCK_HOME"]
    new_home.env["XDG_CONFIG_HOME"] = str(new_home.root / "settings")
    new_home.run("init", "--folder", new_home.folder)
    new_home.run("up")
    assert (new_home.root / "settings/airlock/airlock.conf").exists()
    assert (new_home.root / ".local/state/airlock/store/airlock.db").exists()
    assert "model" in new_home.run("ask", "--local", "Hello", status=1).stderr


def test_a_home_may_be_deeper_than_a_socket_path(tmp_path):
    home = Home(tmp_path / ("long näme " * 20).strip())
    home.run("init")
    assert home.json("list") == []
    home.close()


def test_settings_keep_comments_and_hide_keys(home):
    home.settings.write_text("# Mine\r\n[airlock]\r\n; why\r\nbrief_bits = 90\r\n[web]\r\n")
    home.set("airlock.brief_bits", 120)
    home.set("airlock.prose", "off")
    home.set("web.allow_private", "a.lan:80, b.lan:81")
    home.run("config", "set", "web.search_key", "-", input="s3cret\n")
    text = home.settings.read_text()
    assert "# Mine\n[airlock]\n; why\nbrief_bits = 120\nprose = off\n" in text
    assert home.run("config", "get", "airlock.brief_bits").stdout == "120\n"
    assert home.json("config", "get", "web.allow_private")["value"] == ["a.lan:80", "b.lan:81"]
    assert "s3cret" not in text + home.run("config").stdout + json.dumps(home.json("config"))


@pytest.mark.parametrize(
    "line", ["nonsense", "[open", "colour = red", "brief_bits = -1", "a" * 9000]
)
def test_a_broken_settings_file_names_the_line(home, line):
    home.run("up")
    home.settings.write_text(f"# Mine\n[airlock]\n{line}\nprose = on\n")
    for command in (["ask", "--local", "Hello"], ["status"], ["config", "get", "airlock.prose"]):
        assert "line 3" in home.run(*command, status=1).stderr
    home.run("down")
    assert "line 3" in home.run("up", status=1).stderr


def test_the_settings_file_may_be_a_link(home):
    home.settings.rename(home.root / "dotfile")
    home.settings.symlink_to(home.root / "dotfile")
    assert home.json("ask", "--local", "Hello")["reply"] == "Done."


def test_an_edited_setting_is_recorded_before_it_is_used(home):
    home.run("up")
    with home.settings.open("a") as settings:
        settings.write("[airlock]\nbrief_bits = 999\n")
    home.run("ask", "--web", "Hello")
    change, message = home.records()[-3:-1]
    assert change[2] == {"airlock.brief_bits": {"from": "160", "to": "999"}}
    assert message[0] == "web_message"


def test_one_router_however_many_commands_race(home):
    status = home.json("status")
    assert (status["running"], status["pids"]) == (False, [])
    racers = [home.start("up", "--json") for _ in range(12)]
    assert len({tuple(json.loads(racer.communicate()[0])["pids"]) for racer in racers}) == 1
    pids = home.json("status")["pids"]
    assert len(pids) == 2 and len(home.records("created")) == 1
    home.run("down")
    assert home.json("status")["pids"] == []
    with pytest.raises(OSError):
        open(f"/proc/{pids[1]}/cmdline")


def test_search_ignores_case_and_takes_text_as_text(home):
    talk = home.json("ask", "--local", "Ärger mit 100% Miete")["conversation"]
    home.run("ask", "--local", "Something else")
    for text in ("äRGER", "0% m", "%"):
        assert [found["conversation"] for found in home.json("search", text)] == [talk]
    assert home.json("search", "' OR 1 --") == []


def test_exec_passes_input_output_and_status(home):
    done = home.run(
        "exec", "--web", "--", "sh", "-c", "cat; echo é >&2; exit 7", input="ü" * 99999, status=7
    )
    assert (done.stdout, done.stderr.splitlines()[1:]) == ("ü" * 99999, ["é"])
    home.run("exec", "--local", "--", "no-such-program", status=127)
    assert "\x1b" not in home.run("exec", "--local", "--", "printf", r"\033[2J").stdout
