"""Includes run one way, and no trusted file includes one from inside/."""

import re
import subprocess

import pytest
from support.build import BUILD, ROOT

PARTS = ["base", "schemas", "ipc", "router", "agents", "airlock", "tui"]
ENGINE_USERS = ("router/supervisor/", "tui/admin/")


def may_include(source, header):
    part, other = source.split("/")[0], header.split("/")[0]
    if part == other == "tui":  # its programs include the kit, and never each other
        return header.split("/")[1] in (source.split("/")[1], "kit")
    if "/inside/" in header and "/inside/" not in source:
        return False
    return (
        other in (part, "base")
        or (other == "schemas" and part != "base")
        or (other == "ipc" and part not in ("base", "schemas"))
        or (header.startswith("agents/engine/") and source.startswith(ENGINE_USERS))
        or (source, header) == ("agents/inside/index/stretches.c", "airlock/inside/scan/prints.h")
        or (source, header) == ("tui/admin/setup/shown_files.c", "agents/cell/sharing/survey.h")
        or (source == "tui/admin/attach_rules.c" and header.startswith("agents/cell/sharing/"))
        or (part, other) == ("router", "airlock")
        or (source.startswith("tui/review/") and header.startswith("airlock/alphabet/"))
    )


@pytest.mark.parametrize("part", PARTS)
def test_includes_run_one_way(part):
    includes = [
        (str(path.relative_to(ROOT)), header)
        for path in (ROOT / part).rglob("*.[ch]")
        for header in re.findall(r'^#include "(.*\.h)"', path.read_text(), re.M)
    ]
    assert includes and [pair for pair in includes if not may_include(*pair)] == []


def test_the_rule_can_fail():
    for source, header in [
        ("base/a.c", "schemas/a.h"),
        ("schemas/a.c", "ipc/a.h"),
        ("router/a.c", "agents/engine/a.h"),
        ("tui/a.c", "router/a.h"),
        ("tui/talk/a.c", "tui/review/a.h"),
        ("tui/kit/a.c", "tui/talk/a.h"),
        ("router/a.c", "airlock/inside/a.h"),
        ("agents/warden/a.c", "agents/inside/a.h"),
    ]:
        assert not may_include(source, header)


@pytest.mark.parametrize(
    ("program", "needed", "unwanted"),
    [
        ("bin/airlock", "zmq", ["curses", "sqlite", "md4c"]),
        ("libexec/airlock/airlock-talk", "curses", ["zmq", "sqlite"]),
        ("libexec/airlock/airlock-review", "sodium", ["zmq", "sqlite", "md4c"]),
        ("libexec/airlock/airlock-audit", "sqlite", ["zmq", "md4c"]),
        ("libexec/airlock/airlock-admin", "sqlite", ["zmq", "md4c"]),
    ],
)
def test_a_library_is_linked_only_where_it_is_needed(program, needed, unwanted):
    linked = subprocess.check_output(["readelf", "--dynamic", BUILD / program], text=True)
    linked += str(re.findall(rb"\0(lib\w+\.so)", (BUILD / program).read_bytes()))  # or loaded later
    assert needed in linked and [name for name in unwanted if name in linked] == []
