"""Prints the bits that each hiding scheme gets past each defence, and fails if the airlock lets
form through, or more than it charged.

./run bench hiding

Each scheme sends eight seeded messages and their complements. A bit survives if it is read rightly
in all 16.
"""

import sys
from contextlib import closing

from support.bench import scripted_home
from support.hiding import DEFENCES, faults, measure
from support.hiding_schemes import SCHEMES
from support.hiding_series import SERIES, League, measure_series
from support.servers import Site

ROUNDS = 8


def cell(result):
    return str(result.survived) + ("" if result.charged is None else f" ({result.charged})")


def known_words():
    print("\n| Scheme with known words | Sent | Got through | Charged |")
    print("|---|--:|--:|--:|")
    for scheme in SERIES:
        with scripted_home() as (home, _, _), closing(Site()) as site:
            sent, survived, charged = measure_series(scheme, League(home, site), ROUNDS)
        name = scheme.__name__.replace("_", " ")
        print(f"| {name} | {sent} | {survived} | {charged} |", flush=True)
        if survived > charged:
            yield f"{name}: more got through than was charged"


def main():
    print("| Scheme | Kind | No defence | NFKC_Casefold | Prose (charged) | Brief (charged) |")
    print("|---|---|--:|--:|--:|--:|")
    found = []
    for scheme in SCHEMES:
        results = {defence: measure(scheme, defence, ROUNDS) for defence in DEFENCES}
        print("|", " | ".join([scheme.name, scheme.kind, *map(cell, results.values())]), "|")
        found += [f"{scheme.name}: {fault}" for fault in faults(scheme, results)]
    found += known_words()
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
