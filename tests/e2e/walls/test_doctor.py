import pytest
from support.servers import Site, call, page


def findings(home, *words, status=0):
    """The checks that did not pass. Each says what to do."""
    report = home.json("doctor", *words, status=status)
    assert report["ok"] == (status == 0)
    found = {check["id"]: check for check in report["checks"] if check["status"] != "ok"}
    found.pop("model.embedder", None)  # most homes here have none; see test_engine_setup.py
    assert all(check["fix"] for check in found.values()), found
    return {name: check["status"] for name, check in found.items()}


@pytest.fixture(autouse=True)
def able_models(local_model, web_model):
    local_model.fallback = web_model.fallback = call("get_time")


def test_a_sound_home_passes_every_check(owned_home):
    owned_home.set("local.embedding_model", "test")
    checks = owned_home.json("doctor")["checks"]
    assert {check["status"] for check in checks} == {"ok"}
    walls = "start network sockets web_files local_files keys kernel"
    models = "local local.tools local.context local.cloud local.speed"
    models += " web web.tools web.context web.speed embedder shared"
    assert [check["id"] for check in checks] == [
        *(f"walls.{name}" for name in walls.split()),
        *("bound", "files.modes", "files.keys"),
        *(f"model.{name}" for name in models.split()),
        *("search", "log"),
    ]
    assert owned_home.run("doctor", "--walls").stdout.endswith("All is well.\n")
    assert list(owned_home.folder.iterdir()) == []


def test_before_set_up(new_home):
    assert findings(new_home, "--walls") == {}
    assert findings(new_home, status=1).keys() == {"files.keys", "model.local", "model.web"}
    assert not new_home.path.exists()


def test_a_loosened_profile_is_noticed(home):
    home.replace("share/airlock/profiles/web.profile", "include = local\n[kernel]\nproc = yes\n")
    assert findings(home, "--walls", status=1).keys() == {"walls.web_files", "walls.kernel"}


def test_a_bubblewrap_that_builds_nothing_is_noticed(home):
    probe = home.own_prefix() / "libexec/airlock/cell/probe"
    skip = 'while [ "$1" != /airlock/probe ]; do shift; done; shift'
    home.replace("bin/bwrap", f'#!/bin/sh\n{skip}\nprintf "\\0" >&2\nexec {probe} "$@"\n')
    home.env["PATH"] = f"{home.own_prefix()}/bin"
    walls = "network sockets web_files local_files keys kernel".split()
    assert findings(home, "--walls", status=1) == {f"walls.{name}": "failed" for name in walls}


@pytest.mark.parametrize("name", ["state", "state/keys/person/sign", "config"])
def test_file_modes(home, name):
    (home.path / name).chmod(0o744)
    said = home.run("doctor", status=1).stdout
    assert said.count("failed") == 1 and f"({home.path / name})" in said and "chmod" in said


def test_a_shared_small_or_cloudy_model_is_a_warning(new_home, local_model):
    new_home.run("init", "--model-url", local_model.url, "--model", "test", "--shared-model")
    assert findings(new_home) == {"model.shared": "warning", "bound.shared_model": "warning"}
    timings = [request for request in local_model.completions if "tools" not in request]
    assert len(timings) == 1, "one model is tried once"
    local_model.pages["/v1/models"] = page({"data": [{"id": "test", "owned_by": "library"}]})
    local_model.pages["/api/status"] = page({"cloud": {"disabled": False}})
    warned = ["model.shared", "model.local.cloud", "model.local.context", "model.web.context"]
    assert findings(new_home) == dict.fromkeys([*warned, "bound.shared_model"], "warning")
    said = new_home.run("doctor").stdout
    assert said.count("pages at a time") == said.count("could pass secrets") == 1


def test_a_model_that_is_down_or_in_the_cloud_is_a_failure(home, local_model, web_model):
    web_model.close()
    local_model.pages["/api/tags"] = page({"models": [{"name": "test", "remote_host": "h"}]})
    assert findings(home, status=1) == {"model.web": "failed", "model.local": "failed"}
    assert local_model.completions == []


def test_only_the_households_own_search_server_is_contacted(home, site):
    home.set("web.search", "brave")
    assert findings(home, status=1) == {"search": "failed"}
    home.set("web.search", "searxng")
    home.set("web.search_url", site.url)
    assert findings(home) == {"search": "warning"} and site.seen == []

    elsewhere = Site()
    home.set("web.allow_private", site.address, elsewhere.address)
    for answer in (page("", status=403), page("", status=302, Location=elsewhere.url)):
        site.pages["/search"] = answer
        assert findings(home, status=1) == {"search": "failed"}
    elsewhere.close()
    site.pages["/search"] = page({"results": []})
    assert findings(home) == {} and elsewhere.seen == []


@pytest.mark.parametrize(
    "script",
    [
        "UPDATE audit SET time = time + 1",
        "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = "
        "replace(sql, '(conversation)', '(kind)') WHERE name = 'audit_by_conversation'",
    ],
    ids=["record", "index"],
)
def test_a_changed_log_is_a_failure(home, script):
    home.run("up")
    assert findings(home) == {}
    home.run("down")
    with home.database() as db:
        db.executescript(script)
    assert findings(home, status=1) == {"log": "failed"}


def test_broken_settings_name_their_line(home):
    home.settings.write_text("[web]\nsearch = bing\n")
    assert "line 2" in home.run("doctor", status=1).stdout
