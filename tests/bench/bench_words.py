"""Runs every word of the German, French, Spanish and English lists through the normalizer, and
fails if one is deleted or becomes another.

./run bench words
"""

import subprocess
import sys

from support.build import BUILD
from support.word_lists import LANGUAGES, changed_words, words_of


def main():
    subprocess.run(["cmake", "--build", BUILD, "--target", "word_lists_bench"], check=True)
    found = []
    for language in LANGUAGES:
        words = words_of(language)
        changed = changed_words(language, words)
        print(f"{language}: {len(changed)} changes in {len(words):,} words", flush=True)
        found += changed
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
