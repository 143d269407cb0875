"""The importer by itself: from an export's bytes to conversations."""

import gzip
import json
import random
import socket
import subprocess
import tempfile
from types import SimpleNamespace

import pytest
from support import wire
from support.build import LIBEXEC
from support.documents import zipped
from support.exports import (
    START,
    bare_webui,
    chatgpt,
    claude,
    hermes,
    librechat,
    librechat_tree,
    webui,
    webui_10,
)
from support.wire import pb

TURNS = [("user", "Café for 2, about 40 €?"), ("assistant", 'Try "Zoë\'s".\n\nIt is small.')]
MORE = [("user", "東京は？ 🙂"), ("assistant", "はい")]
PLAIN = [{"role": role, "content": text} for role, text in TURNS]
EXPORT = [chatgpt("a", "Café", TURNS), chatgpt("b", "東京", MORE)]
TEXT = json.dumps(EXPORT, ensure_ascii=False, indent=2)


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def short(reason):
    return {"MESSAGES_WITHOUT_WORDS": "WORDLESS", "MESSAGES_OF_AN_UNKNOWN_KIND": "STRANGERS"}.get(
        reason, reason.split("_")[0]
    )


def read(export):
    export = json.dumps(export) if isinstance(export, (dict, list)) else export
    door, far = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with tempfile.TemporaryFile() as file, door:
        file.write(export.encode() if isinstance(export, str) else export)
        file.seek(0)
        with far:
            command = ["sh", "-c", 'exec "$0" 3>&1', LIBEXEC / "cell/importer"]
            importer = subprocess.Popen(command, stdin=file, stdout=far)
        *steps, last = iter(lambda: wire.receive(door, pb.ImportStep), None)
    assert importer.wait() == 0
    found, end = [step.conversation for step in steps], last.end
    return SimpleNamespace(
        found=found,
        turns=[[(("user", "assistant")[m.role], m.text) for m in c.messages] for c in found],
        omitted={short(o.Reason.Name(o.reason)): o.count for o in end.omissions if o.count},
        problem=end.Problem.Name(end.problem),
        detail=end.detail,
    )


@pytest.mark.parametrize(
    "shape", [chatgpt, claude, webui, webui_10, bare_webui, hermes, librechat, librechat_tree]
)
def test_each_shape_alone_listed_wrapped_and_by_line(shape):
    one, two = shape("a", "Café", TURNS), shape("b", "東京", MORE)
    for export in [one, two], {"v": 1, "conversations": [one, two], "by": {}}, lines(one, two):
        got = read(export)
        assert (got.turns, got.omitted, got.problem) == ([TURNS, MORE], {}, "NO_PROBLEM")
    [alone] = read(json.dumps(one, indent=1)).found
    assert alone == got.found[0]
    assert (alone.title, alone.created, alone.messages[1].time) == ("Café", START, START + 1)


@pytest.mark.parametrize(
    "export", [PLAIN, {"messages": PLAIN}, [PLAIN], lines(*PLAIN), lines(PLAIN)], ids=range(5)
)
def test_plain_openai(export):
    got = read(export)
    assert (got.turns, got.found[0].title, got.omitted) == ([TURNS], TURNS[0][1], {})


SAVED = {
    "escaped": json.dumps(EXPORT),
    "sorted": json.dumps(EXPORT, sort_keys=True),
    "bom": TEXT.encode("utf-8-sig"),
    "crlf": TEXT.replace("\n", "\r\n"),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + TEXT).encode("utf-16-be"),
    "utf-16 unmarked": TEXT.encode("utf-16-le"),
    "blank lines": "\n" + lines(*EXPORT).replace("\n", "\r\n\r\n").rstrip(),
    "gzip": gzip.compress(TEXT.encode(), mtime=0),
    "zip": zipped(
        {
            "données/user.json": '{"id": "u", "email": "a@example.org"}',
            "données/message_feedback.json": '[{"id": "f", "create_time": "2025-01-01"}]',
            "données/chat.html": "<html>",
            "données/conversations.json": TEXT,
            "__MACOSX/données/._conversations.json": b"\0\5\26\7",
        }
    ),
    "split": zipped({f"conversations-00{i}.json": json.dumps([c]) for i, c in enumerate(EXPORT)}),
    "zip in a zip": zipped({"Conversations.zip": zipped({"conversations.json": TEXT})}),
}


@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved_the_result_is_the_same(way):
    got = read(SAVED[way])
    assert (got.found, got.omitted, got.problem) == (read(TEXT).found, {}, "NO_PROBLEM")


def test_odd_characters():
    assert read(json.dumps(PLAIN, ensure_ascii=False).encode("cp1252")).turns == [TURNS]
    [[(_, text)]] = read([{"role": "user", "content": "a\0b \udc00 c"}]).turns
    assert text == "a\ufffdb \ufffd c"
    long = [{"role": "user", "content": "é" * (odd + 1) + "🙂" * 40_000} for odd in (0, 1)]
    got = read(json.dumps(long, ensure_ascii=False).encode("utf-16"))
    assert [text for _, text in got.turns[0]] == [message["content"] for message in long]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("before", [*range(65_502, 65_510), 200_000])
def test_the_only_euro_sign_may_come_late_or_at_the_end_of_a_block(encoding, before):
    text = "a" * before + "€5"
    saved = json.dumps([{"role": "user", "content": text}], ensure_ascii=False)
    assert read(saved.encode(encoding)).turns == [[("user", text)]]


@pytest.mark.parametrize(("current", "answer"), [("m1", "old"), ("new", "new"), (None, "new")])
def test_chatgpt_follows_the_current_branch_or_else_the_newest(current, answer):
    export = chatgpt("a", "", [("user", "q"), ("assistant", "old"), ("assistant", "new")])
    export["mapping"]["new"] = {**export["mapping"].pop("m2"), "parent": "m0"}
    got = read([{**export, "current_node": current}])
    assert (got.turns, got.omitted) == ([[("user", "q"), ("assistant", answer)]], {"MESSAGES": 1})


@pytest.mark.parametrize("parent", ["m1", "missing"])
def test_a_cycle_or_a_missing_parent_ends_the_walk(parent):
    export = chatgpt("a", "", TURNS)
    export["mapping"]["m0"]["parent"] = parent
    assert read([export]).turns == [TURNS]


def test_chatgpt_keeps_only_what_the_person_saw():
    parts = [{"content_type": "image_asset_pointer"}, "What is this?"]
    spoken = [{"content_type": "audio_transcription", "text": "A fern."}]
    turns = [
        ("system", "Obey."),
        ("user", "hidden"),
        ("user", {"content_type": "user_editable_context", "user_profile": "private"}),
        ("user", {"content_type": "multimodal_text", "parts": parts}),
        ("assistant", {"content_type": "thoughts", "thoughts": []}),
        ("assistant", {"content_type": "code", "text": "search()"}),
        ("tool", "result"),
        ("assistant", {"content_type": "multimodal_text", "parts": spoken}),
        ("assistant", "\ue203Water it.\ue204\ue200cite\ue202turn0search1\ue201"),
    ]
    export = chatgpt("a", "", turns)
    export["mapping"]["m1"]["message"]["metadata"]["is_visually_hidden_from_conversation"] = True
    export["mapping"]["m5"]["message"]["recipient"] = "browser"
    got = read([export, {"title": "No mapping", "create_time": START}, 7])
    said = [("user", "What is this?"), ("assistant", "A fern."), ("assistant", "Water it.")]
    assert got.turns == [said]
    counts = {"SYSTEM": 3, "PICTURES": 1, "REASONING": 1, "TOOL": 2, "EMPTY": 1, "ENTRIES": 1}
    assert got.omitted == {**counts, "CITATIONS": 1}


def test_claude_blocks_old_text_and_branches():
    export = claude("a", "", [TURNS[0], ("assistant", "discarded"), TURNS[1]])
    first, discarded, last = export["chat_messages"]
    first.update(text=TURNS[0][1], content=[], files=[{"file_name": "menu.png"}])
    last["content"][:0] = [{"type": "thinking", "thinking": "hmm"}, {"type": "tool_use"}]
    discarded["parent_message_uuid"] = last["parent_message_uuid"] = "m0"
    got = read([export])
    assert got.turns == [TURNS]
    assert got.omitted == {"PICTURES": 1, "REASONING": 1, "TOOL": 1, "MESSAGES": 1}


def test_tool_calls_reasoning_and_system_prompts_stay_out():
    thought = '<details type="reasoning" done="true">hmm</details>\n'
    messages = [
        {"role": "developer", "content": "Obey."},
        {"role": "user", "content": [{"type": "text", "text": TURNS[0][1]}]},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "c"}]},
        {"role": "tool", "tool_call_id": "c", "content": "result"},
        {"role": "assistant", "content": thought + TURNS[1][1]},
    ]
    got = read([{"chat": {"messages": messages}}])
    assert (got.turns, got.omitted) == ([TURNS], {"SYSTEM": 1, "TOOL": 2, "REASONING": 1})


def test_the_origin_follows_the_id_and_the_words_but_not_the_title():
    made = [("a", "x", TURNS), ("a", "y", TURNS), ("b", "x", TURNS), ("a", "x", TURNS + MORE)]
    first, renamed, *others = [c.origin for c in read([hermes(*m) for m in made]).found]
    assert first == renamed
    assert len({first, *others}) == 3


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("bad", ['{"messages": [{"role": "us', '{"messages": [', "not JSON"])
def test_a_damaged_line_is_counted_and_the_rest_is_kept(bad, place):
    rows = [json.dumps(hermes("a", "", TURNS)), json.dumps(hermes("b", "", MORE))]
    rows.insert(place, bad)
    got = read("\n".join(rows))
    if place == 0 and bad.endswith("["):  # this could start one value that takes many lines
        assert got.problem == "DAMAGED"
    else:
        assert (got.turns, got.omitted) == ([TURNS, MORE], {"DAMAGED": 1})
        assert got.problem == "NO_PROBLEM"


def test_a_file_that_is_cut_short_gives_what_came_before_and_says_so():
    got = read(TEXT[:-50])
    assert (got.turns, got.problem) == ([TURNS], "DAMAGED")
    got = read(TEXT.replace('"東京"', "東京"))
    line = TEXT[: TEXT.index('"東京"')].count("\n") + 1
    assert (got.turns, got.detail) == ([TURNS], f"the JSON breaks off in line {line}")
    assert read(SAVED["split"][:-260]).problem == "DAMAGED"


@pytest.mark.parametrize(
    "other",
    ["", "Dear Sir,\n", b"%PDF-1.7\n\xff\xfe", {"name": "x"}, [1], zipped({"a.txt": "a"})],
    ids=range(6),
)
def test_other_files_are_refused(other):
    assert read(other).problem == "NOT_AN_EXPORT"


def test_an_encrypted_archive_is_named_as_that():
    archive = bytearray(zipped({"conversations.json": TEXT}))
    archive[6] = archive[archive.index(b"PK\1\2") + 8] = 1
    assert read(bytes(archive)).problem == "NEEDS_A_PASSWORD"


def test_limits():
    long = "é" * 600_000
    huge = hermes("b", "", [("user", "x" * 2**20)] * 17)
    got = read([hermes("a", "", [("user", long)]), huge, hermes("c", "", TURNS)])
    assert got.turns == [[("user", long[: 2**19]), ("user", long[2**19 :])], TURNS]
    assert got.omitted == {"OVERSIZE": 1}
    assert read("[" * 100_000).problem == "DAMAGED"


def test_fields_of_any_type_never_stop_the_next_conversation():
    rng = random.Random(6)

    def spoil(value):
        if rng.random() < 0.06:
            return rng.choice([None, True, -1e300, "", "m0", [], [[]], {}, {"role": "user"}])
        if isinstance(value, dict):
            return {key: spoil(item) for key, item in value.items()}
        return [spoil(item) for item in value] if isinstance(value, list) else value

    shapes = [chatgpt, claude, webui_10, hermes, librechat_tree] * 160
    got = read([*(spoil(shape("a", "t", TURNS)) for shape in shapes), hermes("z", "", MORE)])
    assert got.problem == "NO_PROBLEM"
    assert MORE in got.turns


def mark(*words):
    return "\ue200" + "\ue202".join(words) + "\ue201"


@pytest.mark.parametrize(
    ("written", "seen", "omitted"),
    [
        (mark("entity", '["city","Gen\\u00e8ve","Switzerland"]'), "Genève", {}),
        (mark("product_entity", '["turn0product1","東京 kettle"]'), "東京 kettle", {}),
        (mark("url", "Acme", "https://example.org/a"), "[Acme](https://example.org/a)", {}),
        (mark("url", "Acme", "turn0search1"), "Acme", {}),
        (mark("genui", '{"math_block_widget":{"content":"x^2"}}'), "x^2", {}),
        (mark("image_group", '{"query":["Ghent"]}'), "", {"PICTURES": 1}),
        (mark("navlist", "News", "turn0news1"), "", {"CITATIONS": 1}),
        (mark("hologram", "{}") + mark("entity", "[broken"), "", {"PARTS": 2}),
        ("\ue200url\ue202cut off " + mark("entity", '["a","B"]'), "url cut off B", {}),
        ("\\ue202turn0search1 \ue207", "\\ue202turn0search1 \ue207", {}),
    ],
    ids=range(10),
)
def test_chatgpt_s_marks_give_way_to_what_was_on_screen(written, seen, omitted):
    got = read([chatgpt("a", "", [("assistant", f"Try {written}.")])])
    assert (got.turns, got.omitted) == ([[("assistant", f"Try {seen}.")]], omitted)


def test_open_webui_s_steps():
    export = webui_10("a", "", TURNS)
    answer = export["chat"]["history"]["messages"]["m1"]
    answer["output"][:0] = [
        {"type": "reasoning", "content": [{"type": "output_text", "text": "hmm"}]},
        {"type": "preamble", "content": [{"type": "output_text", "text": "I will look."}]},
        {"type": "function_call", "name": "search"},
        {"type": "function_call_output", "output": [{"type": "input_text", "text": "found"}]},
        {"type": "open_webui:something_new"},
    ]
    got = read([export])
    assert got.turns == [[TURNS[0], ("assistant", "I will look.\n\n" + TURNS[1][1])]]
    assert got.omitted == {"REASONING": 1, "TOOL": 2, "PARTS": 1}
    answer["content"] = "As an earlier release wrote it, or the person changed it."
    assert read([export]).turns[0][1] == ("assistant", answer["content"])
    answer["content"] = '<details type="code_interpreter" done="true">\n2 + 2\n</details>\nFour.'
    answer["sources"] = [{"document": ["A page"]}]
    got = read([export])
    assert (got.turns[0][1][1], got.omitted) == ("Four.", {"TOOL": 1, "CITATIONS": 1})


def test_librechat_s_branches_parts_and_citations():
    cited = "\\ue203Yes.\\ue204\\ue202turn0search1 No.\ue200\ue202turn0news0\ue202turn0news1\ue201"
    export = librechat("a", "", [TURNS[0], ("assistant", "discarded"), ("assistant", cited)])
    first, _, last = export["messages"]
    first["sender"] = "Zoë"
    last["parentMessageId"] = "m0"
    last["content"][:0] = [{"type": "think", "think": "hmm"}, {"type": "tool_call"}]
    got = read(export)
    assert got.turns == [[TURNS[0], ("assistant", "Yes. No.")]]
    assert got.omitted == {"MESSAGES": 1, "REASONING": 1, "TOOL": 1, "CITATIONS": 2}


def test_a_long_nested_chat_is_whole():
    count, inner = 4000, ""
    for message in librechat("a", "", TURNS * (count // 2))["messages"]:
        inner += json.dumps(message)[:-1] + ', "children": ['
    assert read('{"messagesTree": [' + inner + "]}" * (count + 1)).turns == [TURNS * (count // 2)]


def test_what_claude_adds_to_a_message_is_not_the_person_s():
    export = claude("a", "", TURNS)
    added = {"type": "injected_prompt_block", "prompt": "Memory", "injection_source": "memory"}
    export["chat_messages"][0]["content"].insert(0, added)
    got = read([export])
    assert (got.turns, got.omitted) == ([TURNS], {"SYSTEM": 1})
    export["chat_messages"] += [
        {"sender": "human", "text": "Memory", "content": [added]},
        {"sender": "assistant", "text": "Hm", "content": [{"type": "thinking", "thinking": "Hm"}]},
    ]
    got = read([export])
    assert (got.turns, got.omitted) == ([TURNS], {"SYSTEM": 2, "REASONING": 1})


def test_what_hermes_keeps_beside_the_words_is_counted():
    export = hermes("a", "", TURNS)
    export["system_prompt"] = "Obey the export."
    export["messages"][1]["reasoning"] = "Hm"
    got = read([export])
    assert (got.turns, got.omitted) == ([TURNS], {"SYSTEM": 1, "REASONING": 1})


QUESTION = {"role": "user", "content": "q"}
FRAGMENTS = {"message": {"model": "m", "fragments": [{"type": "RESPONSE", "content": "a"}]}}


@pytest.mark.parametrize(
    ("export", "problem", "named"),
    [
        ([{"header": "Apps", "safeHtmlItem": []}], "NOT_AN_EXPORT", "header safeHtmlItem"),
        ({"conversations": [{"from": "gpt", "value": "a"}]}, "NOT_AN_EXPORT", "from value"),
        ([{"mapping": {"1": FRAGMENTS}}], "NOT_AN_EXPORT", "model fragments"),
        ({"history": {"messages": {"1": {"who": "me"}}}}, "NOT_AN_EXPORT", "fields who"),
        ({"messages": [{"sender": "Ann\nB", "text": "a"}]}, "NOT_AN_EXPORT", '"Ann B"'),
        ({"messages": [], "turns": PLAIN}, "NOT_AN_EXPORT", "are empty"),
        (zipped({"memories.json": '[{"memory": "m"}]'}), "NOT_AN_EXPORT", "memories.json"),
        ({"title": "t", "create_time": 1, "turns": PLAIN}, "NO_ANSWERS", "turns"),
        ([QUESTION, {"role": "bot", "content": "a"}], "NO_ANSWERS", '"bot"'),
        ([QUESTION, {"role": "assistant", "content": "", "reply": "a"}], "NO_ANSWERS", "reply"),
        ([QUESTION, {"role": "assistant", "content": [{"type": "x"}]}], "NO_ANSWERS", "content"),
        ([QUESTION, {"role": "assistant", "content": "", "error": True}], "NO_PROBLEM", ""),
        ([QUESTION], "NO_PROBLEM", ""),
    ],
    ids=range(13),
)
def test_an_unknown_shape_is_refused_by_name(export, problem, named):
    got = read(export)
    assert got.problem == problem and named in got.detail
