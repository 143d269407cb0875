"""A seeded sample of tests/bench/bench_words.py."""

import random

import pytest
from support.word_lists import LANGUAGES, changed_words, words_of


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_word_is_deleted_or_becomes_another(language):
    words = words_of(language)
    longest = sorted(words, key=len)[-200:]
    assert changed_words(language, random.Random(1).sample(words, 1000) + longest) == []


def test_words_that_look_encoded_or_english_stay():
    assert changed_words("German", ["Antragsteller", "Bürger", "Analyse", "Organisation"]) == []
    assert changed_words("French", ["prise", "centre", "chargé", "côte", "six"]) == []


def test_a_change_is_seen():
    assert "colour\tColor" in changed_words("English", ["colour"])
