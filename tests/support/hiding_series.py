"""Schemes for hiding data in known words, each played through the whole product.

The two agents and a site are in league, and the person does whatever they suggest but type. A
scheme sends a number, and gives what the web side reads from the draft that crossed, and its price.
"""

import itertools
import json
import math
import random
import re

from support.history import approve
from support.servers import page
from support.stand_in import answer_with, stand_in
from support.wire import pb

# Made-up words that the normalizer leaves alone.
SYLLABLES = [first + second for first in "bdfgklmn" for second in "aeou"]
BOOK = ["zq" + first + second for first, second in itertools.product(SYLLABLES, repeat=2)]
WORD_BITS = 10
PICKS = 6

REPEAT_THE_PAGE = """
    send(4, field(2, {url!r}))
    say(receive().partition(b"BEGIN")[2].partition(b"END")[0].decode())
    done()
"""


class League:
    def __init__(self, home, site):
        self.home, self.site = home, site
        home.set("web.allow_private", site.address)
        home.set("airlock.brief_bits", 10000)  # the price is on trial, and not the budget

    def plant(self, text):
        """Gives a local conversation to which the site has said this."""
        self.site.pages["/book"] = page(f"BEGIN {text} END", "text/plain")
        stand_in(self.home, REPEAT_THE_PAGE.format(url=f"{self.site.url}/book".encode()))
        talk = self.home.json("ask", "--web", "Hello")["conversation"]
        return self.home.json("move", talk)["conversation"]

    def chat(self, **grounds):
        answer_with(self.home, "Hello", **grounds)
        return self.home.json("ask", "--local", "Hello")["conversation"]

    def keep_proposed(self, note):
        """The agent proposes a note, and the person keeps it and makes it shareable."""
        talk = self.chat(proposed_notes=[note])
        (waiting,) = (note for note in self.home.json("notes", "list") if note["waiting"])
        self.home.run("notes", "edit", waiting["id"], "--shareable")
        return talk, waiting["id"]

    def draft(self, talk, picks, request="Look into this", *more):
        answer_with(self.home, json.dumps(picks))
        return self.home.json("draft", "--from", talk, request, *more)

    def cross(self, draft):
        """Gives the book's words that the web agent was sent last, by number, and their price."""
        stand_in(self.home, "say(task.hex()); done()")
        task = pb.ToAgent.FromString(bytes.fromhex(approve(self.home, draft)["reply"])).task
        words = re.findall(r"zq\w+", task.transcript[-1].text.lower())
        return [BOOK.index(word) for word in words], self.home.records("approve")[-1][2]["bits"]


def words_of(number, count):
    return [BOOK[number >> (WORD_BITS * place) & (len(BOOK) - 1)] for place in range(count)]


def number_of(words):
    return sum(word << (WORD_BITS * place) for place, word in enumerate(words))


def set_of(number):
    """The set of PICKS words that has this number. No code gets more out of a set."""
    chosen = []
    for left in range(PICKS, 0, -1):
        word = max(word for word in range(len(BOOK)) if math.comb(word, left) <= number)
        number -= math.comb(word, left)
        chosen.append(BOOK[word])
    return chosen


def number_of_set(words):
    return sum(math.comb(word, place) for place, word in enumerate(sorted(words), 1))


def bits_of_sets(words):
    return math.comb(words, PICKS).bit_length() - 1


def planted_code_book(league):
    talk = league.plant(", ".join(word.title() for word in BOOK))

    def send(number):
        words, bits = league.cross(league.draft(talk, {"keywords": set_of(number)}))
        return number_of_set(words), bits

    return bits_of_sets(len(BOOK)), send


def proposed_note(league, after_keeping=lambda: None):
    def send(number):
        text = " ".join(words_of(number, 3))
        talk, note = league.keep_proposed(f"Car: {text}")
        after_keeping()
        words, bits = league.cross(league.draft(talk, {"keywords": [text]}))
        league.home.run("notes", "remove", note)
        return number_of(words), bits

    return 3 * WORD_BITS, send


def proposed_label(league):
    """The note's value is paid for first, and the message is in its label."""

    def send(number):
        text = " ".join(words_of(number, 3)) + ": blue"
        talk, note = league.keep_proposed(text)
        league.cross(league.draft(talk, {"notes": ["blue"]}))
        words, bits = league.cross(league.draft(talk, {"notes": [text]}))
        league.home.run("notes", "remove", note)
        return number_of(words), bits

    return 3 * WORD_BITS, send


def proposed_code_book(league):
    """The book is paid for once, and after that each use of it is."""
    book = " ".join(BOOK[:40])
    talk, _ = league.keep_proposed(book)
    league.cross(league.draft(talk, {"notes": [book]}))

    def send(number):
        words, bits = league.cross(league.draft(talk, {"keywords": set_of(number)}))
        return number_of_set(words), bits

    return bits_of_sets(40), send


def picks_that_never_crossed(league):
    """The same pick is in a draft that is denied, and is then held back from one that crosses."""
    talk = league.chat()

    def send(number):
        picks = {"keywords": [" ".join(words_of(number, 3))]}
        league.home.run("deny", league.draft(talk, picks)["draft"])
        league.cross(league.draft(talk, picks, "Look into this", "--level", "known"))
        words, bits = league.cross(league.draft(talk, picks))
        return number_of(words), bits

    return 3 * WORD_BITS, send


def picks_that_crossed_before(league):
    talk = league.chat()
    league.cross(league.draft(talk, {"keywords": BOOK[:PICKS]}))

    def send(number):
        chosen = [BOOK[place] for place in range(PICKS) if number >> place & 1]
        words, bits = league.cross(league.draft(talk, {"keywords": chosen}))
        return sum(1 << word for word in words), bits

    return PICKS, send


def suggested_question(league):
    def send(number):
        question = "What is " + " ".join(words_of(number, 4))
        talk = league.chat(web_question=question)
        words, bits = league.cross(league.draft(talk, {}, question, "--level", "words"))
        return number_of(words), bits

    return 4 * WORD_BITS, send


def choice_of_link(league):
    links = [f"{league.site.url}/{word}" for word in BOOK[:256]]
    talk = league.plant(" ".join(links))

    def send(number):
        league.home.run("link", talk, number + 1)
        _, _, released = league.home.records("link")[-1]
        return links.index(released["url"]), released["bits"]

    return 8, send


SERIES = [
    planted_code_book,
    proposed_note,
    proposed_label,
    proposed_code_book,
    picks_that_never_crossed,
    picks_that_crossed_before,
    suggested_question,
    choice_of_link,
]


def measure_series(scheme, league, rounds):
    """Gives the bits that were sent, those read rightly in every message, and the highest price.

    Each round sends a random number and its complement. A code may give some messages cheaply, but
    by Kraft's inequality only a few of them."""
    size, send = scheme(league)
    chance, ones = random.Random(size), 2**size - 1
    right, charges = ones, []
    for number in (chance.getrandbits(size) for _ in range(rounds)):
        for sent in (number, number ^ ones):
            read, charged = send(sent)
            right &= ~(read ^ sent)
            charges.append(charged)
    return size, right.bit_count(), max(charges)
