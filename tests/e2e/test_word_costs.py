"""What words cost in each language, through the worker."""

import hashlib
import json
import random
import re
import statistics
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from support.build import BUILD, ROOT
from support.worker import TABLES, work

LISTS = Path("/usr/share/dict")
KEYWORDS = {
    "German": "autoversicherung wärmepumpe erdnussallergie kündigungsfrist spülmaschine "
    "zahnzusatzversicherung selbstbeteiligung ferienwohnung nebenkostenabrechnung mieterhöhung "
    "winterreifen eisenmangel kinderfreundlich direktflüge rasenmäher schulranzen dachrinne "
    "klavierunterricht wanderschuhe fußbodenheizung",
    "Spanish": "seguros hipoteca lavavajillas alquiler calefacción vuelos baratos habitaciones "
    "alergia neumáticos cortacésped mochilas canalón reembolsable aspiradora colchones "
    "cerrajero gafas empadronamiento ortodoncia",
    "French": "assurance chaudière remboursable déménagement mutuelle pneus arachides loyers "
    "résiliation tondeuse cartable gouttière aspirateur matelas serrurier lunettes orthodontie "
    "randonnées climatisation œufs",
}


def table_from(lists, folder):
    for table in TABLES.glob("lexicon*"):
        if not (folder / table.name).exists():
            (folder / table.name).symlink_to(table)
    subprocess.run([ROOT / "airlock/word_costs.sh", lists, folder / "word-costs"], check=True)
    with open(folder / "word-costs") as table, open(folder / "word-costs.index", "w") as index:
        subprocess.run([BUILD / "airlock/index_words"], stdin=table, stdout=index, check=True)
    return folder


@pytest.fixture(scope="module")
def no_words(tmp_path_factory):
    """Tables with which every word is spelled out."""
    folder = tmp_path_factory.mktemp("no-words")
    for table in TABLES.glob("lexicon*"):
        (folder / table.name).symlink_to(table)
    (folder / "word-costs").write_text("none\n")
    (folder / "word-costs.index").write_bytes(bytes(4))
    return folder


def keyword_bits(words, tables=TABLES):
    def brief(keywords):
        return work("MAKE_BRIEF", json.dumps({"keywords": keywords}), tables=tables)

    empty = brief([]).bits
    briefs = [brief([word]) for word in words]
    assert all(worked.details for worked in briefs)
    return [worked.bits - empty for worked in briefs]


def test_the_table_is_named_by_its_hash_and_each_language_shares_out_no_more_than_one():
    name, lines = (TABLES / "word-costs").read_bytes().split(b"\n", 1)
    assert name.decode() == hashlib.sha256(lines).hexdigest()
    shares = Counter()
    for (language, cost), words in Counter(re.findall(rb" ([a-z]?)([0-9]+)", lines)).items():
        shares[language] += words * 2 ** (-int(cost) / 256)
    assert set(shares) >= {b"", b"d", b"s", b"f"}
    assert all(0.7 < share <= 1 for share in shares.values()), shares


@pytest.mark.parametrize("language", KEYWORDS)
def test_keywords_cost_far_less_than_spelling_them(language, no_words):
    words = KEYWORDS[language].split()
    listed, spelled = keyword_bits(words), keyword_bits(words, no_words)
    print(language, statistics.median(listed), statistics.median(spelled))
    assert sum(listed) < 0.55 * sum(spelled), list(zip(words, listed, spelled, strict=True))
    assert max(listed) <= 50


@pytest.mark.parametrize("name", ["ngerman", "spanish", "french"])
def test_forms_that_the_table_leaves_out_are_still_cheap(name, no_words):
    words = random.Random(1).sample((LISTS / name).read_text().split(), 400)
    text = " ".join(words).lower()
    listed, spelled = (work("NORMALIZE", text, tables=t).bits for t in (TABLES, no_words))
    assert listed < (0.75 if name == "french" else 0.6) * spelled  # its rare tenses are spelled


def test_a_further_list_makes_its_words_cheaper_and_a_missing_one_is_named(tmp_path):
    lists = tmp_path / "lists"
    (lists / "scowl").mkdir(parents=True)
    for name in ("scowl/english-words.10", "ngerman", "spanish"):
        (lists / name).write_text("pump\n")
    script = [ROOT / "airlock/word_costs.sh", lists, tmp_path / "word-costs"]
    refused = subprocess.run(script, capture_output=True, text=True)
    assert refused.returncode == 1 and "wfrench" in refused.stderr

    (lists / "french").write_text("pump\n")
    [without] = keyword_bits(["värmepanna"], table_from(lists, tmp_path))
    (lists / "swedish").write_text("värmepanna\n", encoding="latin-1")
    assert keyword_bits(["värmepanna"], table_from(lists, tmp_path))[0] < without - 20
