"""The settings file, as people's editors save it and as `config set` writes it."""

import random

import pytest

PLAIN = "# Mine\n[local]\nmodel = größe:8b\n\n[airlock]\nbrief_bits = 90\n"


@pytest.fixture
def home(new_home):
    new_home.settings.parent.mkdir(parents=True, exist_ok=True)
    return new_home


def read(home, key, text):
    section, name = key.split(".")
    home.settings.write_text(f"[{section}]\n{name} = {text}\n")
    return home.json("config", "get", key)["value"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_any_line_end_is_read_and_survives_a_change(home, end, encoding):
    home.settings.write_bytes(PLAIN.replace("\n", end).encode(encoding))
    assert home.json("config", "get", "airlock.brief_bits")["value"] == "90"
    home.set("airlock.brief_bits", 120)
    found = home.json("config")
    assert (found["local.model"], found["airlock.brief_bits"]) == ("größe:8b", "120")


def test_a_comment_may_be_in_any_encoding(home):
    home.settings.write_bytes("# Büro\n[local] ; für mich\nmodel = x\n".encode("cp1252"))
    assert home.json("config", "get", "local.model")["value"] == "x"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_wide_file_is_refused_and_left_whole(home, encoding):
    home.settings.write_bytes(PLAIN.encode(encoding))
    for words in (["get", "local.model"], ["set", "airlock.prose", "off"]):
        assert "save it as UTF-8" in home.run("config", *words, status=1).stderr
    assert home.settings.read_bytes() == PLAIN.encode(encoding)


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"model = a\0b", "NUL"),
        (b"model = gr\xf6\xdfe", "UTF-8"),
        (b"model = " + b"a" * 4001, "4,000 bytes"),
        (b"model = a  # " + b"a" * 100_000, "10,000 bytes"),
        (b"[web] model = a", "line of its own"),
    ],
    ids=range(5),
)
def test_a_line_that_cannot_be_read_whole_is_named(home, line, cause, end):
    home.settings.write_bytes(end.join([b"# Mine", b"[local]", line, b""]))
    said = home.run("config", status=1).stderr
    assert "line 3" in said and cause in said


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        *(("local.model", f"x{note}", "x") for note in ("  # a", " # 8B", "\t#a", " ; a", " #")),
        *(("local.model", text, "x #y") for text in ('"x #y"', "'x #y' # a", "“x #y”")),
        ("local.model", "# none yet", ""),
        ("local.model", "\u00a0 \u00a0x", "x"),
        ("local.model", '""', ""),
        ("airlock.brief_bits", "90 #2 was too few", "90"),
        ("airlock.prose", '"off" ; for now', "off"),
        ("web.search_url", "http://a.example/#b;c # mine", "http://a.example/#b;c"),
        ("web.allow_private", "a.lan:80, b.lan:81 # both", ["a.lan:80", "b.lan:81"]),
        ("outbox.folder", "/not/made yet  # 2026", "/not/made yet"),
        ("local.folders", "/usr # papers", ["/usr"]),
        ("local.agent", "agent --acp  # mine", "agent --acp"),
        ("local.agent", '"/my agent"  # mine', '"/my agent"'),
        ("local.agent_variables", "A=b\t# mine", ["A=b"]),
    ],
)
def test_notes_and_quotes_are_not_part_of_the_value(home, key, text, value):
    assert read(home, key, text) == value


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("local.model", "a#b;c"),
        ("web.contact", "Flat #2, High Street"),
        ("web.contact", '"Ann" <ann@a.example>'),
        ("web.search_url", "http://a.example/#b"),
        ("local.agent", '"/my programs/agent"'),
        ("local.agent", "sh -c 'a ; b # c' #d"),
        ("local.agent_variables", ["KEY=a #b # c ; d"]),
    ],
)
def test_a_value_that_format_1_stored_bare_reads_whole(home, key, value):
    assert read(home, key, value[0] if isinstance(value, list) else value) == value


@pytest.mark.parametrize("name", ["Flat #2", "Flat # 2", "Flat #b", "Flat ; b", "Flat  # b"])
def test_a_folder_that_format_1_stored_bare_reads_whole(home, name):
    folder = home.root / name
    folder.mkdir()
    (home.root / "Flat").mkdir()
    assert read(home, "local.folders", folder) == [str(folder)]


@pytest.mark.parametrize("path", ["/usr #2", "/usr # 2", "/usr #b", "/unplugged/Flat # b"])
def test_a_folder_that_is_away_does_not_become_another(home, path):
    assert read(home, "local.folders", path) == [path]


def test_a_note_outlives_its_value(home):
    home.settings.write_text("[airlock]\nbrief_bits = 90  # why\n")
    home.set("airlock.brief_bits", 120)
    assert home.settings.read_text() == "[airlock]\n# why\nbrief_bits = 120\n"


def test_whatever_is_set_is_read_back(home):
    chance = random.Random(4)
    parts = ["#", ";", " ", "  ", " # ", "  # ", '"', '"', "'", "“", "”", "\\", "=", "[", "é", "2"]
    texts = ["".join(chance.choices(parts, k=chance.randint(1, 6))).strip() for _ in range(40)]
    for text in [*filter(None, texts), '"' * 4000, '"a  # b"', '"# a"']:
        for key in "web.contact", "web.agent":
            assert home.json("config", "set", key, "-", input=text)["value"] == text
    pairs = [f"A={text}" for text in texts]
    assert home.json("config", "set", "web.agent_variables", *pairs)["value"] == pairs
