"""Valid inputs for each fuzzer to start from."""

import gzip
import json

from support import documents, exports, servers
from support.build import ROOT
from support.wire import pb


def cases(name):
    lines = (ROOT / "tests/cases" / name).read_text().splitlines()
    return [json.loads(line) for line in lines]


def check():
    lines = (ROOT / "tests/cases/figures.txt").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def codec():
    schema = [{"kind": "OBJECT"}, {"kind": "STRING", "key": "type", "text": "é"}, {"kind": "END"}]
    chat = [{"role": "ASSISTANT", "text": "Hi", "calls": [{"id": "1", "name": "f"}]}]
    messages = [
        pb.FromAgent(text={"text": "Café"}),
        pb.FromAgent(complete={"messages": chat, "answer_schema": schema, "max_tokens": 300}),
        pb.FromAgent(web={"search": "tea"}),
        pb.FromAgent(activity={"kind": "OPENED_FILE", "subject": "a.txt"}),
        pb.Worked(text="Go", details=[{"kind": "CODE", "value": "E24"}], gaps=[1], bits=9),
        pb.ImportStep(conversation={"title": "T", "messages": [{"text": "Hi", "time": -1}]}),
        pb.Request(version=1, tag=7, approve={"draft": "ab", "signature": b"\0\xff"}),
    ]
    return [message.SerializeToString() for message in messages]


def normalizer():
    return [text for case in cases("normalize.jsonl") for text in case["texts"][-2:]]


def brief():
    answers = [json.dumps(case["picks"], ensure_ascii=False) for case in cases("brief_picks.jsonl")]
    details = [
        "0plan a trip|1new york|22 adults|3budget 180 USD a night|7heat pump|7año",
        "42027-05-16 to 2027-05-23|56.875 %|6E24",
        "3$1,487.20 a year|416 May 2027 to 23 May 2027|534 Kilograms|2two children",
    ]
    return [*answers, *details, "<think>{}</think>{'keywords': ['a, b', \"c"]


def stream():
    replies = [
        servers.say("<thi", "nk>x</think>\n", "Café \U0001f600"),
        servers.call("read_file", path="a.txt"),
    ]
    thought = servers.chunk(reasoning_content="Hm", reasoning_details=[{"type": "t", "text": "x"}])
    whole = {"choices": [{"message": {"content": "Hi"}, "finish_reason": "length"}]}
    return [
        *(b"".join(reply.parts) for reply in replies),
        b": alive\r\n\r\n" + thought + servers.event({"error": {"message": "Full"}}),
        json.dumps({**whole, "usage": {"prompt_tokens": 9}}),
    ]


def terminal():
    return [
        "\x1b]8;;http://a.example\x07link\x1b[2J\r\n\u202e\x9b\tend",
        "See https://a.example/x?y=1, www.a.example, a.com or mailto:a@d.io.\n█▀▄█\n⣿⣿ 東京 🙂",
    ]


def wrapping():
    """The first character chooses the width."""
    return [
        "PSome words, a\ttab,  two spaces \u0301and " + "x" * 30 + "pin.evil.com_setting\n\nEnd",
        "A" + "東京 🙂 e\u0301\u200b" * 12 + "a/b/pin.evil.ai https://a.example/" + "y" * 60,
        "PSave the last answer, or a file that it made      /save    Ctrl-S",
    ]


def markdown():
    """The first character chooses the width."""
    return [
        "P# Title 1\n\n**£4**0 on *3 May*, `2*3`, 4*5 and [a 6](https://a.example/7 '8')\n---\n9",
        "A3. One\n7. Two\n   - a\n     > 12) b\n\n42.\n\n[1]: a.pdf\n<http://a.com/1> ![2](b.com)",
        "PSee:\n| Week | Fare |\n|-|-:|\n| 9 May | $1,450 | 3 |\n| 東京 a.c*om* | a\\|b |\nEnd",
        "A- a\n  ```c\n  x = **1**;\n\n\thttps:`//c`.example\n  ```\n~~~\n█▀▄█▀▄\n&amp; \\* <b>",
    ]


def match():
    return [
        "548 210 937\nMy passport is 548-210-937.",
        "Müller Straße\nq=M%C3%BCller+Strasse&x=%25",
        "４１１１ ΣΑΣ\nd=NDExMSDOo86RzqM%3D aGVsbG8gd29ybGQ_",
    ]


def import_():
    turns = [("user", "Café?"), ("assistant", "Yes.")]
    shapes = [exports.chatgpt, exports.claude, exports.webui, exports.hermes]
    texts = [json.dumps([shape("a", "Title", turns)]) for shape in shapes]
    inner = documents.zipped({"conversations.json": texts[0]})
    lines = "\n".join(json.dumps({"role": role, "content": text}) for role, text in turns)
    packed = [inner, documents.zipped({"chat.zip": inner}), gzip.compress(lines.encode(), mtime=0)]
    return [*texts, *packed, lines, texts[1].encode("utf-16")]


SEEDS = {
    make.__name__.rstrip("_"): make
    for make in (
        check,
        codec,
        normalizer,
        brief,
        stream,
        terminal,
        wrapping,
        markdown,
        match,
        import_,
    )
}
