"""Runs whole word lists through the normalizer."""

import subprocess
import tempfile
from pathlib import Path

from support.build import BUILD
from support.worker import TABLES

DICT = Path("/usr/share/dict")
# Each language's lists, and the start of a short sentence that could pass for English.
LANGUAGES = {
    "German": (["ngerman"], "Die Hand hat "),
    "French": (["french"], "Un train a "),
    "Spanish": (["spanish"], "No hay "),
    "English": (["scowl/english-words.[1-7]?", "scowl/american-words.[1-7]?"], "They wrote "),
}
# These have another spelling on purpose.
NUMBER_WORDS = (
    "zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
).split()


def words_of(language):
    paths = sorted(path for name in LANGUAGES[language][0] for path in DICT.glob(name))
    words = [word for path in paths for word in path.read_text().split()]
    if language == "English":
        return [word for word in words if "'" not in word and word not in NUMBER_WORDS]
    return words


def changed_words(language, words):
    """Each text that came out with other letters, and what it became."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.write("\n".join(words))
        file.flush()
        command = [BUILD / "bench/word_lists_bench", TABLES, file.name, LANGUAGES[language][1]]
        *changed, tried = subprocess.check_output(command, text=True).splitlines()
    assert int(tried) == len(words)
    return changed
