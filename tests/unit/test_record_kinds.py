"""The audit log's kinds have one table. Queries, filters and the manual must agree with it."""

import re

from support.build import ROOT

TABLE = (ROOT / "schemas/record_kinds.c").read_text()
DIRECTIONS = dict(re.findall(r'\[RECORD_\w+\] = \{ "(\w+)", "(\w+)"', TABLE))


def kinds_named_in(source):
    """In SQL and in the review's filters, where the compiler cannot check them."""
    in_queries = re.findall(r"\bkind (?:= ('\w+')|IN \((.*?)\))", source)
    in_filters = re.findall(r'\.kinds = "(.*?)"', source)
    return set(re.findall(r"\w+", " ".join([*map("".join, in_queries), *in_filters])))


def test_queries_and_filters_name_only_kinds_of_the_table():
    sources = [*(ROOT / "router").glob("*.c"), *(ROOT / "tui/admin").rglob("*.c")]
    named = kinds_named_in("".join(path.read_text() for path in sources))
    assert {"approve", "forget", "fetch_refused"} <= named <= DIRECTIONS.keys()
    assert kinds_named_in("WHERE kind IN ('move', 'aprove')") - DIRECTIONS.keys() == {"aprove"}


def test_the_manual_lists_each_kind_with_its_direction():
    rows = re.findall(r"^\| (`.*`) \| (out|in|home) \|", (ROOT / "docs/audit.md").read_text(), re.M)
    listed = {kind: way for kinds, way in rows for kind in re.findall(r"\w+", kinds)}
    assert listed == DIRECTIONS
