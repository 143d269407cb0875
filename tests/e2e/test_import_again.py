"""A later export of a conversation that is here already."""

import hashlib
import json
import sqlite3
from contextlib import closing

from support.exports import chatgpt, claude, hermes, librechat, plain, webui_10
from support.servers import say
from support.stored_bytes import contents_below

FIRST = [("user", "How do I descale the kettle?"), ("assistant", "With citric acid.")]
LATER = [("user", "And the iron?"), ("assistant", "Not with that.")]
HERE = [("user", "How often?"), ("assistant", "Done.")]
OTHER = ("assistant", "With vinegar.")


def bring(home, *exports):
    return home.json("import", "-", input=json.dumps(exports))


def turns(home, id):
    return [(m["role"], m["text"]) for m in home.json("show", id)["messages"]]


def test_a_grown_chat_gets_its_new_messages_in_whatever_order_the_exports_come(home):
    shapes = [chatgpt, claude, webui_10, librechat, hermes, plain]
    short, long = ([s(s.__name__, "Kettle", t) for s in shapes] for t in (FIRST, FIRST + LATER))
    ids = bring(home, *short)["conversations"]
    got = bring(home, *long)
    assert (got["conversations"], got["grown"], len(ids)) == ([], ids, len(shapes))
    assert bring(home, *short, *long)["already_here"] == 2 * len(shapes)
    assert [turns(home, id) for id in ids] == [FIRST + LATER] * len(shapes)
    assert [facts["messages"] for _, _, facts in home.records("import")] == [2] * 2 * len(shapes)

    # These only start alike.
    alike = bring(home, plain("", "", [FIRST[0], OTHER]), hermes("new", "", FIRST + LATER))
    assert (len(alike["conversations"]), alike["grown"]) == (2, [])


def test_what_was_done_in_either_place_is_kept(home):
    [id] = bring(home, chatgpt("a", "Kettle", FIRST))["conversations"]
    home.run("ask", "--in", id, HERE[0][1])
    said = home.run("import", "-", input=json.dumps([chatgpt("a", "", FIRST + LATER)])).stdout
    assert "Added messages to 1 conversation." in said
    assert turns(home, id) == FIRST + HERE + LATER

    home.run("retry", id, "--again")  # the answer that this replaces does not come back
    assert bring(home, chatgpt("a", "", FIRST + LATER + FIRST))["grown"] == [id]
    so_far = [*FIRST, *HERE, LATER[0], HERE[1], *FIRST]
    assert turns(home, id) == so_far

    assert bring(home, chatgpt("a", "", [FIRST[0], OTHER]))["grown"] == [id]
    assert turns(home, id) == [*so_far, OTHER]
    assert home.json("show", id)["title"] == "Kettle"


def database(home):
    return closing(sqlite3.connect(home.state / "store/airlock.db", isolation_level=None))


def test_a_forgotten_chat_leaves_no_mark_and_arrives_whole(home):
    [id] = bring(home, claude("a", "", FIRST))["conversations"]
    with database(home) as db:
        marks = [mark.encode() for (mark,) in db.execute("SELECT mark FROM imported")]
    home.run("forget", id)
    left = b"".join(contents_below(home.state / "store").values())
    assert len(marks) == 2 and not any(mark in left for mark in marks)
    [again] = bring(home, claude("a", "", FIRST + LATER))["conversations"]
    assert turns(home, again) == FIRST + LATER


def as_first_released(home, name, read):
    """Stores a chat as the first release did, which had `read` those turns of the export `name`."""
    [id] = bring(home, hermes(f"stand-in {name}", "", read))["conversations"]
    parts = [bytes([role == "assistant"]) + text.encode() + b"\0" for role, text in read]
    origin = hashlib.blake2b(name.encode() + b"\0" + b"".join(parts), digest_size=32).hexdigest()
    with database(home) as db:
        db.execute("DELETE FROM imported WHERE conversation = ?", [id])
        db.execute("UPDATE conversations SET origin = ? WHERE id = ?", [origin, id])
    return id


def test_the_first_release_s_imports_grow_and_get_what_it_lost(home):
    marked = [FIRST[0], ("assistant", 'With \ue200entity\ue202["x","citric acid"]\ue201.')]
    cases = [
        ("a", FIRST, claude("a", "", FIRST + LATER)),
        ("b", marked, chatgpt("b", "", marked + LATER)),
        ("c", FIRST[:1], webui_10("c", "", FIRST + LATER)),
        ("", FIRST[:1], librechat("d", "", FIRST + LATER)),
    ]
    ids = [as_first_released(home, name, read) for name, read, _ in cases]
    for id in ids:
        home.run("ask", "--in", id, HERE[0][1])
    exports = [export for _, _, export in cases]
    got = bring(home, *exports)
    assert (got["conversations"], got["grown"]) == ([], ids)
    assert [turns(home, id) for id in ids] == [FIRST + HERE + LATER] * len(ids)
    assert bring(home, *exports)["already_here"] == len(ids)
    home.run("audit", "verify")


def test_the_first_release_s_import_is_known_unchanged_and_on_a_branch_that_was_left(home):
    same, left = (as_first_released(home, name, FIRST) for name in "ab")
    forked = chatgpt("b", "", [*FIRST, OTHER])
    forked["mapping"]["m2"]["parent"] = "m0"
    got = bring(home, chatgpt("a", "", FIRST), forked)
    assert (got["conversations"], got["grown"], got["already_here"]) == ([], [left], 1)
    assert (turns(home, same), turns(home, left)) == (FIRST, [*FIRST, OTHER])


def test_a_chat_that_is_being_answered_is_not_added_to(home, local_model):
    [id] = bring(home, claude("a", "", FIRST))["conversations"]
    grown, refusals = json.dumps([claude("a", "", FIRST + LATER)]), []

    def import_meanwhile(_):
        refusals.append(home.run("import", "-", input=grown, status=None).stderr)
        return say("Done.")

    local_model.script = [import_meanwhile]
    home.run("ask", "--in", id, HERE[0][1])
    assert "still at work" in refusals[0]
    home.run("import", "-", input=grown)
    assert turns(home, id) == FIRST + HERE + LATER
