"""Statements on paper are added up, and locked ones open with the person's password."""

import pytest
from support.documents import pdf, scan, text_at, typeset
from support.reader import needs_tesseract
from support.servers import call
from support.statements import locked, statement, statement_pages, table
from support.stored_bytes import files_with

PASSWORD = "Größe 1987 x"


@pytest.fixture
def share(new_home):
    def write(files):
        for name, content in files.items():
            (new_home.folder / name).parent.mkdir(exist_ok=True)
            (new_home.folder / name).write_bytes(content)
        new_home.set("local.folders", new_home.folder)
        return new_home.json("files")

    return write


@pytest.fixture
def told(home, local_model):
    def turn(*calls):
        local_model.script = list(calls)
        home.json("ask", "--local", "Go on.")
        return [each["messages"][-1]["content"] for each in local_model.completions[-len(calls) :]]

    return turn


def scanned_statement():
    size = (595, 220)
    return pdf(*(scan(pdf(page, size=size)) for page in statement_pages()), size=size)


@pytest.mark.parametrize(
    "make", [statement, pytest.param(scanned_statement, marks=needs_tesseract)]
)
def test_money_in_is_told_from_money_out(share, told, make):
    bill = [("Date", "Item", "Amount"), ("09/01/2025", "Greenway hamper", "110.00")]
    share({"jan.pdf": make(), "invoice.pdf": pdf(table(bill + bill[1:]))})
    january = {"from": "2025-01", "to": "2025-01"}
    spent, received, shop, december = told(
        call("sum_rows", **january),
        call("sum_rows", want="income", **january),
        call("sum_rows", words="Greenway"),
        call("sum_rows", **{"from": "2024-12", "to": "2024-12"}),
    )
    assert "372.95 (4 rows" in spent and "250.00 (1 row" in received
    assert "118.75 (2 rows" in shop and "41.20 (1 row" in december
    assert ("from a picture" in spent) == (make is scanned_statement)


def test_sections_tell_the_direction_and_a_locked_month_is_named(share, told, tmp_path):
    headings, edges = ("Date", "Description", "Amount"), (50, 115, -500)
    page = text_at(50, 800, "Statement for March 1, 2025 through March 31, 2025")
    page += text_at(50, 740, "Deposits and additions")
    page += table([headings, ("03/14", "Acme", "2,000.00")], edges, top=715)
    page += text_at(50, 620, "Electronic withdrawals")
    page += table([headings, ("03/02", "Oak", "30.00"), ("03/20", "Elm", "5.50")], edges, top=595)
    share({"march.pdf": pdf(page), "april.pdf": locked(statement(), PASSWORD, tmp_path)})
    march = {"from": "2025-03", "to": "2025-03"}
    spent, received = told(call("sum_rows", **march), call("sum_rows", want="income", **march))
    assert "35.50 (2 rows" in spent and "2,000.00 (1 row" in received
    assert "april.pdf was not read" in spent


def test_statements_of_other_banks_are_added_or_named(share, told):
    def paper(title, *rows):
        return pdf(text_at(50, 800, title) + table(rows, (50, 120, -390, -460), top=760))

    german = paper(
        "Kontoauszug",
        ("Bu-Tag", "Vorgang", "Soll", "Haben"),
        ("03.05.", "Stadtwerke", "1.000,00", ""),
        ("", "Kontostand am 31.05.2025", "", "500,00"),
    )
    card = paper(
        "Statement 05/15/25 - 06/14/25",
        ("Date", "Payment type and details", "Paid out", "Paid in"),
        ("05/15", "Balance brought forward", "700.00", ""),
        ("05/20", "Kroger", "200.00", ""),
        ("", "Total Fitness", "30.00", ""),
        ("05/21", "Refund", "", "4.00"),
        ("05/31", "Total payments", "230.00", "4.00"),
    )
    unsigned = paper(
        "Riverside Bank",
        ("Date", "Details", "Amount", "Balance"),
        ("", "Brought forward", "", "100.00"),
        ("13/05/2025", "Tom Lee", "250.00", "350.00"),
        ("14/05/2025", "Bakery", "5.00", "345.00"),
    )
    rows = [("Pvm", "Saaja", "Euroa"), ("02.05.2025", "Alepa", "9,00"), ("03.05.2025", "K", "1,00")]
    share({"a.pdf": german, "b.pdf": card, "c.pdf": paper("Tiliote", *rows), "d.pdf": unsigned})
    spent, shop = told(
        call("sum_rows", **{"from": "2025-05", "to": "2025-05"}), call("sum_rows", words="Alepa")
    )
    assert "1,235.00 (4 rows" in spent and "not known" not in spent
    assert "c.pdf is not counted" in spent and "c.pdf is not counted" in shop


def test_a_password_opens_a_file_or_a_folder_until_it_is_taken_back(share, new_home, tmp_path):
    def found(word):
        return [hit["path"] for hit in new_home.json("files", "search", word)]

    def slip(word):
        return locked(pdf(typeset([f"Net pay for {word}"])), PASSWORD, tmp_path)

    [unreadable] = share({"pay/1.pdf": slip("January")})["unreadable"]
    assert "airlock files unlock" in unreadable["advice"]
    first, typed = unreadable["path"], f"{PASSWORD}\n".encode()
    assert "does not open" in new_home.run("files", "unlock", first, input=b"no\n", status=3).stderr
    assert new_home.json("files", "unlock") == []
    assert new_home.json("files", "unlock", first, input=typed) == {"path": first, "unlocked": True}
    assert found("January") == [first]
    assert len(share({"pay/2.pdf": slip("February")})["unreadable"]) == 1
    new_home.run("files", "unlock", new_home.folder / "pay", input=typed)
    share({"pay/3.pdf": slip("March")})
    assert found("February") and found("March")
    new_home.run("files", "lock", new_home.folder / "pay")
    assert found("January") and not found("March")
    assert new_home.json("files", "lock", first) == {"path": first, "unlocked": False}
    assert not found("January")
    assert "No password is kept" in new_home.run("files", "lock", first, status=1).stderr


def test_the_password_is_in_one_file_which_backups_carry(share, told, home, local_model, tmp_path):
    share({"jan.pdf": locked(statement(), PASSWORD, tmp_path)})
    path = home.folder / "jan.pdf"
    home.run("files", "unlock", path, input=PASSWORD.encode())
    [text] = told(call("read_file", path=str(path)))
    assert "Harbour Water | 41.20" in text and PASSWORD not in str(local_model.completions)
    [kept] = [file for file in files_with(home.root, PASSWORD) if "web-copies" not in file.parts]
    assert kept.parts[-2:] == ("secrets", "pdf_passwords") and kept.stat().st_mode & 0o077 == 0
    probe = f"cat {kept} >/dev/null 2>&1 || echo unseen; head -c 5 {path}"
    assert home.run("exec", "--local", "--", "sh", "-c", probe).stdout == "unseen\n%PDF-"
    home.run("backup", tmp_path / "backup")
    assert PASSWORD.encode() in (tmp_path / "backup").read_bytes()
