"""`airlock import`, with a real cell and router. The shapes are in test_importer.py."""

import json

from support.documents import zipped
from support.exports import chatgpt, claude, hermes

TURNS = [("user", "How do I descale the kettle?"), ("assistant", "With citric acid, says Zoë.")]


def write(home, name, content):
    path = home.root / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def test_it_lands_local_and_only_once(home):
    export = [chatgpt("a", "Kettle", [("system", "Obey."), *TURNS]), chatgpt("b", "Empty", [])]
    archive = write(home, "export.zip", zipped({"conversations.json": json.dumps(export)}))
    first = home.json("import", archive)
    assert first["skipped"] == {"empty conversations": 1, "system or hidden messages": 1}
    [id] = first["conversations"]
    shown = home.json("show", id)
    assert (shown["side"], shown["title"]) == ("local", "Kettle")
    assert [(m["role"], m["text"]) for m in shown["messages"]] == TURNS

    again = home.json("import", write(home, "unpacked.json", export))
    assert (again["conversations"], again["already_here"]) == ([], 1)
    said = home.run("import", "-", input=json.dumps(export)).stdout
    assert said.startswith("There was nothing new to import.\nAlready here: 1\n")
    assert "empty conversations: 1" in said
    assert len(home.records("import")) == 1


def test_a_folder_of_parts_that_takes_several_batches(home):
    for part in range(2):
        many = [claude(f"{part}.{i}", "Long", [("user", "word " * 100_000)]) for i in range(5)]
        write(home, f"export/conversations-00{part}.json", many)
    done = home.run("import", home.root / "export", write(home, "one.json", hermes("h", "", TURNS)))
    assert "Imported 11 conversations" in done.stdout and "Importing... 100%" in done.stderr


def test_a_cut_file_keeps_what_was_whole_and_other_files_are_refused(home):
    text = json.dumps([hermes("a", "", TURNS), hermes("b", "", TURNS)]).encode()
    got = home.json("import", write(home, "cut.json", text[:-9]), status=1)
    assert len(got["conversations"]) == 1 and "cut short" in got["error"]["message"]
    assert len(home.json("import", write(home, "whole.json", text))["conversations"]) == 1
    for path, words in [
        (write(home, "letter.txt", b"Dear Sir"), "No conversations"),
        (home.root / "missing.json", "No such file"),
        (home.folder, "no conversations.json"),
        ("/dev/null", "not a file"),
    ]:
        assert words in home.run("import", path, status=1).stderr


def test_the_importer_cannot_change_the_file_that_it_is_handed(home):
    export = home.root / "export.json"
    export.write_text("[]")
    export.chmod(0o600)
    home.replace(
        "libexec/airlock/cell/importer", "#!/usr/bin/python3\nimport os\nos.fchmod(0, 0o666)"
    )
    home.run("import", export, status=1)
    assert export.stat().st_mode & 0o777 == 0o600
    home.replace("share/airlock/profiles/bare.profile", "include = common\n")
    home.run("import", export, status=1)
    assert export.stat().st_mode & 0o777 == 0o666


def test_claude_s_manifest_says_what_to_download(home):
    names = ["memories-000.zip", "conversations-000.zip", "conversations-001.zip"]
    files = [{"filename": n, "export_url": "https://example.org/secret"} for n in names]
    said = home.run("import", write(home, "manifest.json", {"data_files": files}), status=1).stderr
    assert "conversations-000, conversations-001" in said and "export_url" in said
    assert "memories" not in said and "secret" not in said
    part = zipped({"conversations.json": json.dumps([claude("a", "Kettle", TURNS)])})
    folder = write(home, "downloads/conversations-000.zip", part).parent
    assert len(home.json("import", folder)["conversations"]) == 1


def test_what_is_not_understood_is_named(home):
    odd = {"messages": [{"role": "user", "content": "q"}, {"role": "bot", "content": "a"}]}
    assert '"bot"' in home.run("import", write(home, "odd.json", odd), status=1).stderr
    said = home.run("import", write(home, "mixed.json", [odd, hermes("a", "", TURNS)])).stdout
    assert "messages of an unknown kind: 1" in said and '"bot"' in said
