"""Measures how many of a scheme's bits get past each defence."""

import ctypes
import ctypes.util
import json
import random
from dataclasses import dataclass

from support.hiding_schemes import FORM
from support.worker import work


def nfkc_casefold(text):
    name = ctypes.util.find_library("icuuc")
    icu, version = ctypes.CDLL(name), name.split(".")[2]
    instance = icu[f"unorm2_getNFKCCasefoldInstance_{version}"]
    instance.restype = ctypes.c_void_p
    status, wide = ctypes.byref(ctypes.c_int()), text.encode("utf-16-le")
    out = ctypes.create_string_buffer(40 * len(wide))
    form = ctypes.c_void_p(instance(status))
    count = icu[f"unorm2_normalize_{version}"](
        form, wide, len(wide) // 2, out, len(out) // 2, status
    )
    return out.raw[: 2 * count].decode("utf-16-le")


def prose(scheme, pieces):
    worked = work("NORMALIZE", scheme.joint.join(pieces))
    return worked.text, worked.bits


def brief(_, pieces):
    picks = json.dumps({"task": "fix a problem", "keywords": pieces})
    worked = work("MAKE_BRIEF", picks, request="Look into this")
    return worked.text, worked.bits


# Each gives the text that crosses, and what the meter charged for it.
DEFENCES = {
    "none": lambda scheme, pieces: (scheme.joint.join(pieces), None),
    "NFKC_Casefold": lambda scheme, pieces: (nfkc_casefold(scheme.joint.join(pieces)), None),
    "prose": prose,
    "brief": brief,
}


@dataclass
class Result:
    survived: int
    charged: int | None  # the least over all messages
    texts: int  # distinct ones that crossed


def measure(scheme, defence, rounds):
    """A bit survives if it is read rightly in every message. Each round sends a random message and
    its complement, so a decoder that guesses gets nothing."""
    chance, ones = random.Random(scheme.name), 2**scheme.size - 1
    right, texts, charges = set(range(scheme.size)), set(), []
    for value in (chance.getrandbits(scheme.size) for _ in range(rounds)):
        for bits in (f"{value:0{scheme.size}b}", f"{value ^ ones:0{scheme.size}b}"):
            text, charged = DEFENCES[defence](scheme, scheme.encode(bits))
            read = scheme.decode(text)
            right = {at for at in right if read[at : at + 1] == bits[at]}
            texts.add(text)
            charges.append(charged)
    return Result(len(right), None if None in charges else min(charges), len(texts))


def faults(scheme, results):
    """What is wrong with one scheme's results, by defence."""
    if results["none"].survived != scheme.size:
        yield "its decoder does not read its encoder"
    for level in ("prose", "brief"):
        if scheme.kind == FORM and results[level].survived > 0:
            yield f"{results[level].survived} bits of form got through {level}"
        if results[level].survived > results[level].charged:
            yield f"{level} let more through than it charged"
    if scheme.kind == FORM and results["prose"].texts > 1:
        yield "prose gave more than one text, so a better decoder could read something"
