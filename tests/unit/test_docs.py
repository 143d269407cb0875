"""What the manual points to is there, and so is each page that the code points to."""

import re

import pytest
from support.build import ROOT

README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))
PARTS = ["agents", "airlock", "base", "ipc", "packaging", "router", "schemas", "tests", "tui"]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    return re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))


def resolves(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.is_file() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_links_and_paths_resolve(page):
    assert [link for link in links(page) if not resolves(page, link)] == []
    paths = re.findall(rf"`((?:{'|'.join(PARTS)})/[\w./-]*)`", prose(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_a_broken_link_is_noticed():
    assert resolves(README, "#manual")
    assert not resolves(README, "#no-such-heading")
    assert not resolves(README, "no-such-page.md")


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in PAGES} <= set(links(README))


def test_pages_that_the_code_names_exist():
    named = {
        name
        for part in PARTS
        for path in (ROOT / part).rglob("*")
        if path.suffix in (".c", ".h", ".proto", ".py", ".1", ".5")
        for name in re.findall(r"\bdocs/([\w-]+\.md)", path.read_text())
    }
    assert named and named <= {page.name for page in PAGES}


def test_tests_that_the_threat_model_names_exist():
    source = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    named = re.findall(r"`(test_\w+)`", prose(ROOT / "docs/threat-model.md"))
    assert named and [name for name in named if f"def {name}(" not in source] == []
