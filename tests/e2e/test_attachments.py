"""A file from outside the shared folders, for one local conversation."""

import shutil

from support.build import ROOT
from support.documents import pdf, typeset
from support.history import traces
from support.servers import call, say
from support.stand_in import stand_in
from support.statements import locked

LEASE = "The landlord Quillfeather may enter the flat on Thursdays only after written notice."
STATEMENT = (
    "Date,Payee,Amount\n2026-03-02,Tesco,-10.50\n2026-03-09,Tesco,-4.25\n2026-03-10,Bus,-2\n"
)


def outside(home, name, text):
    path = home.root / "Downloads" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_one_conversation_has_it_and_no_other(home, local_model, web_model):
    (home.folder / "boiler.txt").write_text("The boiler was serviced in May.")
    lease = outside(home, "Mietvertrag März.txt", LEASE)
    turn = home.json("ask", "--local", "--attach", lease, "When may the landlord come in?")
    assert turn["sources"][0]["path"] == "/attached/Mietvertrag März.txt"
    assert LEASE in str(local_model.completions[-1])
    lease.unlink()

    talk = turn["conversation"]
    local_model.script = [
        call("search_files", query="landlord"),
        call("read_file", path=lease.name),
    ]
    policy = ROOT / "examples/household/insurance/home-policy.pdf"
    turn = home.json("ask", "--in", talk, "--attach", policy, "And the excess?")
    assert "/attached/home-policy.pdf" in [source["path"] for source in turn["sources"]]
    first, last = local_model.completions[0], local_model.completions[-1]
    assert first["messages"][0] == last["messages"][0]
    results = [message["content"] for message in last["messages"] if message["role"] == "tool"]
    assert len(results) == 2 and all(LEASE in result for result in results)

    stopped = home.json("ask", "--web", f"Is this usual? {LEASE}", status=3)
    assert "Mietvertrag" in str(stopped["findings"]) and not web_model.completions

    stand_in(home, "import glob\nsay(str(glob.glob('/attached/*')))\ndone()")
    assert "Mietvertrag" in home.json("ask", "--in", talk, "Look")["reply"]
    assert home.json("ask", "--local", "Look")["reply"] == "[]"
    web = home.json("ask", "--web", "Look")
    assert web["reply"] == "[]"
    home.run("ask", "--in", web["conversation"], "--attach", policy, "Look", status=3)
    home.run("ask", "--web", "--attach", policy, "Look", status=2)

    assert traces(home.path, b"Quillfeather")
    home.run("forget", talk)
    assert not traces(home.path, b"Quillfeather") and not list(home.state.glob("attached/*"))
    home.run("ask", "--web", f"Is this usual? {LEASE}")


def test_sums_and_long_files_need_no_shared_folder(new_home, local_model, web_model):
    home = new_home.set_up(local_model, web_model)
    statement = outside(home, "statement.csv", STATEMENT)
    turn = home.json("ask", "--local", "--attach", statement, "How much did I spend at Tesco?")
    assert "14.75" in turn["sources"][0]["text"]

    clauses = [f"Пункт {n}. Стороны соблюдают обычные правила проживания.\n\n" for n in range(5000)]
    clauses[3210] = "Залог возвращается через 45 дней.\n\n"
    contract = outside(home, "договор.txt", "".join(clauses))
    local_model.script = [say("Через 45 дней.")]
    turn = home.json("ask", "--local", "--attach", contract, "Когда возвращается залог?")
    assert "45 дней" in str(local_model.completions[-1]) and turn["unsupported"] == []


def test_a_locked_pdf_opens_with_the_password_that_was_given(home, local_model, tmp_path):
    path = home.root / "lease.pdf"
    path.write_bytes(locked(pdf(typeset([LEASE])), "Größe 1987", tmp_path))
    asking = ["ask", "--local", "--attach", path, "Who is the landlord?"]
    assert "airlock files unlock" in home.run(*asking, status=3).stderr
    home.run("files", "unlock", path, input="Größe 1987\n")
    assert "Quillfeather" in home.json(*asking)["sources"][0]["text"]
    assert "1987" not in str(local_model.completions)


def test_secrets_and_bad_files_are_refused_and_leave_nothing(home):
    good = outside(home, "good.txt", LEASE)
    link = good.with_name("link.txt")
    link.symlink_to(home.settings)
    shutil.copytree(home.state / "keys", home.root / "old/keys")
    key = "-----BEGIN OPENSSH PRIVATE KEY-----\n" + "b3BlbnNzaC1rZXktdjEAAAAA" * 9 + "\n"
    huge = outside(home, "huge.txt", "")
    with huge.open("w") as file:
        file.truncate(65 << 20)
    noise = good.with_name("noise.bin")
    noise.write_bytes(b"\x7fELF" + bytes(999))
    for path, reason in [
        (home.state / "keys/person/sign", "Airlock's own"),
        (link, "Airlock's own"),
        (home.root / "old/keys/person/sign", "copy of Airlock's"),
        (outside(home, ".ssh/notes.txt", LEASE), "keys or passwords"),
        (outside(home, ".netrc", LEASE), "dot"),
        (outside(home, "letter.txt", key), "seems to hold a key"),
        (huge, "64 MiB"),
        (noise, "cannot be turned into text"),
        (good.parent, "Only a file"),
        (good.with_name("missing.txt"), "not found"),
    ]:
        told = home.json("ask", "--local", "--attach", good, "--attach", path, "Hi", status=None)
        assert reason in str(told["error"]), path
    assert home.json("list") == [] and not (home.state / "attached").exists()


def test_a_backup_has_it_and_a_namesake_does_not_replace_it(home):
    name = "scan.txt"
    first, second = outside(home, name, LEASE), outside(home, f"more/{name}", "Rent is due.")
    turn = home.json("ask", "--local", "--attach", first, "--attach", second, "What is this?")
    paths = {f"/attached/{name}", f"/attached/2-{name}"}
    assert {source["path"] for source in turn["sources"]} == paths
    home.run("backup", home.root / "backup")
    home.run("down")
    shutil.rmtree(home.state / "attached")
    home.run("restore", home.root / "backup")
    turn = home.json("ask", "--in", turn["conversation"], "Who is the landlord?")
    assert {source["path"] for source in turn["sources"]} == paths
