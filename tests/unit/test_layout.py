"""Includes run one way, as docs/contributing.md says."""

import re

import pytest
from support.build import ROOT

PARTS = ["base", "schemas", "ipc", "router", "agents", "airlock", "tui"]
ENGINE_USERS = ("router/supervisor/", "tui/admin/")


def may_include(source, header):
    part, other = source.split("/")[0], header.split("/")[0]
    if "/inside/" in header and "/inside/" not in source:
        return False
    return (
        other in (part, "base")
        or (other == "schemas" and part != "base")
        or (other == "ipc" and part not in ("base", "schemas"))
        or (header.startswith("agents/engine/") and source.startswith(ENGINE_USERS))
        or (part, other) == ("router", "airlock")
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
        ("router/a.c", "airlock/inside/a.h"),
        ("agents/warden/a.c", "agents/inside/a.h"),
    ]:
        assert not may_include(source, header)
