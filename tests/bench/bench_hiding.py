"""Prints the bits that each hiding scheme gets past each defence, and fails if the airlock lets
form through, or more than it charged.

./run bench hiding
"""

import sys

from support.hiding import DEFENCES, faults, measure
from support.hiding_schemes import SCHEMES

ROUNDS = 8


def cell(result):
    return str(result.survived) + ("" if result.charged is None else f" ({result.charged})")


def main():
    print("| Scheme | Kind | No defence | NFKC_Casefold | Prose (charged) | Brief (charged) |")
    print("|---|---|--:|--:|--:|--:|")
    found = []
    for scheme in SCHEMES:
        results = {defence: measure(scheme, defence, ROUNDS) for defence in DEFENCES}
        print("|", " | ".join([scheme.name, scheme.kind, *map(cell, results.values())]), "|")
        found += [f"{scheme.name}: {fault}" for fault in faults(scheme, results)]
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
