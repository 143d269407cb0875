"""What code finds for a local question, and puts before the model."""

import os
from datetime import UTC, datetime

import pytest
from support.servers import call, page, say


def write(home, name, text, day="2026-01-15"):
    path = home.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    os.utime(path, (datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC).timestamp(),) * 2)


def mail(home, name, sender, day, text):
    date = datetime.fromisoformat(day).strftime("%d %b %Y 12:00:00 +0000")
    write(home, name, f"From: {sender}\nDate: {date}\nSubject: News\nMIME-Version: 1.0\n\n{text}\n")


def prompt(model):
    return model.completions[-1]["messages"][-1]["content"]


def names(turn):
    return [os.path.basename(source["path"]) for source in turn["sources"]]


@pytest.fixture
def with_meaning(home):
    home.set("local.embedding_model", "test")
    return home


def test_the_passage_is_in_the_first_prompt_and_the_answer_is_checked(home, local_model):
    filler = "Nothing of note is said in this paragraph, though it goes on for a while. " * 3
    write(home, "policy.txt", f"{filler}\n\n" * 200 + "The excess is £185 for each claim.\n")
    local_model.script = [say("The excess is £185, or £300 for glass.")]
    turn = home.json("ask", "--local", "What is the excess?")
    assert len(local_model.completions) == 1 and "tools" in local_model.completions[0]
    assert "excess is £185" in prompt(local_model) and len(prompt(local_model)) < 1000
    [source] = turn["sources"]
    assert (source["date"], source["holds"], source["line"]) == ("2026-01-15", ["£185"], 399)
    assert turn["unsupported"] == ["£300"] and "by words only" in turn["gaps"][0]


def test_meaning_finds_what_words_do_not(home, local_model):
    local_model.synonyms = {"nicked": "stolen", "bike": "cycle"}
    write(home, "policy.txt", "A stolen cycle is covered up to £650.")
    write(home, "menu.txt", "Soup is served on Fridays.")
    question = "My bike got nicked"
    assert home.json("ask", "--local", question)["sources"] == []
    home.set("local.embedding_model", "test")
    home.run("files")
    turn = home.json("ask", "--local", question)
    assert names(turn)[0] == "policy.txt" and turn["gaps"] == []


def test_a_file_too_new_to_have_a_meaning_is_still_found_first(with_meaning):
    for n in range(20):
        write(with_meaning, f"{n}.txt", f"The boiler in room {n} was serviced.")
    with_meaning.run("files")
    write(with_meaning, "new.txt", "The boiler warranty ends in May.")
    assert (
        names(with_meaning.json("ask", "--local", "When does the boiler warranty end?"))[0]
        == "new.txt"
    )


def test_a_broken_embedder_is_a_gap_and_words_still_work(with_meaning, local_model):
    write(with_meaning, "key.txt", "The key is under the mat.")
    with_meaning.run("files")
    del local_model.pages["/v1/embeddings"]
    turn = with_meaning.json("ask", "--local", "Where is the key?")
    assert names(turn) == ["key.txt"] and "embedder refused" in turn["gaps"][0]


def test_a_follow_up_is_searched_with_what_it_follows(home, local_model):
    write(home, "a.txt", "Washing machine. The warranty ends in 2030.")
    write(home, "b.txt", "Lawnmower. The warranty ends in 2027.", day="2026-03-01")
    talk = home.json("ask", "--local", "Which washing machine did we buy?")["conversation"]
    assert names(home.json("ask", "--in", talk, "And its warranty?"))[0] == "a.txt"
    assert local_model.completions[-1]["messages"][1]["content"].startswith("Which washing")
    assert home.json("ask", "--in", talk, "Thanks!")["sources"] == []


def test_what_a_tool_found_stays_available_until_it_is_withheld(home, local_model):
    write(home, "safe.txt", "Left 14, right 62.")
    local_model.script = [call("read_file", path="safe.txt"), say("I have read it.")]
    first = home.json("ask", "--local", "Look around")
    assert names(first) == ["safe.txt"]
    local_model.script = [say("62")]
    second = home.json("ask", "--in", first["conversation"], "Which number came second?")
    assert "right 62" in prompt(local_model) and second["unsupported"] == []
    write(home, ".airlockignore", "safe.txt")
    home.run("ask", "--in", first["conversation"], "Which number came first?")
    assert "Left 14" not in prompt(local_model)


def test_what_the_model_wrote_itself_is_no_evidence(home, local_model):
    local_model.script = [
        call("write_file", path="made-up.txt", text="£777"),
        call("read_file", path="made-up.txt"),
        say("It is £777."),
    ]
    assert home.json("ask", "--local", "How much?")["unsupported"] == ["£777"]


@pytest.fixture
def lessons(home):
    school = "Swim School <swim@example.org>"
    mail(home, "old.eml", school, "2025-08-26", "Owen's swimming lesson is on Tuesdays.")
    mail(home, "new.eml", school, "2026-04-14", "Owen's swimming lesson changes to Saturdays.")
    mail(home, "maya.eml", school, "2025-01-10", "Maya's swimming lesson is on Mondays.")
    return home


def superseded(turn):
    return names({"sources": [source for source in turn["sources"] if source["superseded"]]})


def test_an_old_version_is_marked_and_the_new_one_comes_first(lessons, local_model):
    turn = lessons.json("ask", "--local", "When is Owen's swimming lesson?")
    assert names(turn)[0] == "new.eml" and "old.eml" in superseded(turn)
    assert "OLDER VERSION, since replaced: old.eml" in prompt(local_model)
    other_child = lessons.json("ask", "--local", "When is Maya's swimming lesson?")
    assert names(other_child)[0] == "maya.eml" and "maya.eml" not in superseded(other_child)


def test_a_small_model_gets_an_old_version_only_if_asked_about_the_past(lessons, local_model):
    lessons.set("model.tools", "off")
    lessons.run("ask", "--local", "When is Owen's swimming lesson?")
    assert "Saturdays" in prompt(local_model) and "Tuesdays" not in prompt(local_model)
    assert "tools" not in local_model.completions[-1]
    lessons.run("ask", "--local", "When was Owen's swimming lesson before?")
    assert "Tuesdays" in prompt(local_model)


@pytest.mark.parametrize(
    ("name", "head", "date"),
    [
        ("scan.txt", "Period: 12 April 2025 to 11 April 2026.", "2025-04-12"),
        ("scan.txt", "Freiburg, den 15.09.2025", "2025-09-15"),
        ("scan.txt", "Bill date 03/24/2025. Due by 04/14/2025.", "2025-03-24"),
        ("scan.txt", "Date of birth: 4 May 2015", "2026-06-02"),
        ("scan.txt", "Renews on 1 March 2027", "2026-06-02"),
        ("2024-11-03 scan.txt", "No date", "2024-11-03"),
    ],
)
def test_a_paper_that_was_scanned_later_has_its_own_date(home, local_model, name, head, date):
    write(home, name, f"{head}\nThe premium is £612.", day="2026-06-02")
    local_model.script = [say(f"It is of {date}.")]
    [source] = home.json("ask", "--local", "premium")["sources"]
    assert source["date"] == date
    assert source["holds"] == ([] if date == "2026-06-02" else [date])


def test_a_mails_date_bears_out_a_passage_far_below_it(home, local_model):
    filler = "Nothing of note is said in this paragraph, though it goes on for a while.\n\n" * 400
    mail(home, "note.eml", "a@shop.example", "2025-03-14", filler + "The premium is £612.")
    local_model.script = [say("On 14 March 2025, and not on 15 January 2026.")]
    turn = home.json("ask", "--local", "premium")
    assert "Date:" not in turn["sources"][0]["text"]
    assert turn["unsupported"] == ["15 January 2026"]


def test_bills_that_look_alike_and_advertising_do_not_crowd_out_the_rest(with_meaning):
    home = with_meaning
    home.set("model.tools", "off")
    for month in range(1, 13):
        bill = f"Broadband bill. Thank you for paying your broadband on time. Account 7{month}. "
        write(home, f"bill{month}.txt", bill * 5, day=f"2025-{month:02}-01")
        offer = "What do you pay for broadband? Pay less! Unsubscribe here."
        mail(home, f"ad{month}.eml", "Ads <ads@example.org>", f"2025-{month:02}-02", offer)
    mail(home, "plan.eml", "Fibre <f@example.org>", "2025-06-01", "You pay £33.50 for broadband.")
    home.run("files")
    assert names(home.json("ask", "--local", "What did we pay for broadband?"))[0] == "plan.eml"
    assert names(home.json("ask", "--local", "The broadband bill of March 2025"))[0] == "bill3.txt"


def test_a_file_that_is_named_is_given_from_its_start(home, local_model):
    write(home, "Home/lease.txt", "First clause.\n\n" + "Another clause follows here. " * 30)
    home.run("ask", "--local", 'Summarise "Home/lease.txt"')
    assert "First clause." in prompt(local_model) and prompt(local_model).count("Another") == 30


def test_what_could_not_be_searched_is_said(home, local_model):
    write(home, "payslip.docx", b"PK\3\4" + bytes(100))
    (drive := home.root / "drive").mkdir()
    (drive / "old payslip.txt").write_text("Net pay £2,825.")
    home.set("local.folders", home.folder, drive)
    home.run("files")
    drive.rename(home.root / "unplugged")
    turn = home.json("ask", "--local", "What is on my payslip?")
    assert turn["activity"][0]["kind"] == "could_not_read" and "damaged" in prompt(local_model)
    assert "2,825" not in prompt(local_model) and "not connected" in " ".join(turn["gaps"])
    assert home.json("status")["index"]["absent"] == [str(drive)]


def test_a_small_model_that_repeats_itself_is_stopped_but_a_long_table_is_not(home, local_model):
    circles = say(*["[Household Insurance - Claim Form]\n"] * 500)
    table = say(
        *(
            f"| Monat {n} | Miete für die Wohnung im Hinterhaus | 840,00 € | bezahlt |\n"
            for n in range(300)
        )
    )
    local_model.script = [circles, circles, table]
    assert len(home.json("ask", "--local", "Go on.")["reply"]) > 15000
    home.set("model.tools", "off")
    stopped = home.json("ask", "--local", "Go on.", status=1)
    assert "no usable answer" in stopped["error"]["message"]
    assert home.json("ask", "--local", "Go on.")["reply"].count("Monat") == 300

    # A long round, whose items count on, is stopped before its second time is over.
    items = [
        f"{n + 1}. Hotel {n % 12}: https://hotel{n % 12}.example/rooms/by-the-sea\n"
        for n in range(24)
    ]
    local_model.script = [say(*items)]
    stopped = home.json("ask", "--local", "Go on.", status=1)
    assert "no usable answer" in stopped["error"]["message"]


@pytest.mark.parametrize("look", [[], [call("read_file", path="door.txt")]])
def test_a_passage_that_has_changed_bears_nothing_out(home, local_model, look):
    write(home, "door.txt", "Door notes\nThe alarm code is 448812.\n")
    local_model.script = [*look, say("448812"), say("448812")]
    first = home.json("ask", "--local", "Look" if look else "What is the alarm code?")
    write(home, "door.txt", "Door notes\nThe alarm code is 990077.\n")
    second = home.json("ask", "--in", first["conversation"], "What is the alarm code?")
    assert (first["unsupported"], second["unsupported"]) == ([], ["448812"])
    assert "448812" not in prompt(local_model)


def test_an_earlier_sum_neither_follows_the_chat_nor_bears_out_another(home, local_model):
    rows = (
        "Date,Payee,Amount\n2025-03-02,ALDI,-10.25\n2025-10-02,ALDI,-20.50\n2025-10-09,ALDI,-1.25\n"
    )
    write(home, "bank.csv", rows)
    local_model.fallback = say("It was 21.75.")
    first = home.json("ask", "--local", "How much did we spend at Aldi in October 2025?")
    second = home.json("ask", "--in", first["conversation"], "And in March 2025?")
    assert (first["unsupported"], second["unsupported"]) == ([], ["21.75"])
    write(home, ".airlockignore", "bank.csv")
    local_model.fallback = say("On Mondays.")
    third = home.json("ask", "--in", first["conversation"], "When are the bins emptied?")
    assert third["sources"] == [] and "ALDI" not in prompt(local_model)


def test_one_cars_policy_does_not_replace_anothers(home):
    form = "Motor policy for the {}\n\nThe collision deductible is ${}, payable for each claim."
    write(home, "van.txt", form.format("Odyssey", 750), day="2026-02-24")
    write(home, "truck.txt", form.format("Maverick", 500), day="2026-05-11")
    write(home, "old van.txt", form.format("Odyssey", 250), day="2025-02-24")
    turn = home.json("ask", "--local", "What is the collision deductible on our cars?")
    assert len(turn["sources"]) == 3 and superseded(turn) == ["old van.txt"]


@pytest.mark.parametrize(("parameters", "fewest", "most"), [(10**9, 2, 4), (8 * 10**9, 5, 30)])
def test_a_small_model_gets_only_the_best_passages(home, local_model, parameters, fewest, most):
    listed = {"id": "test", "owned_by": "llamacpp", "meta": {"n_params": parameters}}
    local_model.pages["/v1/models"] = page({"data": [listed]})
    write(home, "boiler.txt", "The boiler warranty ends in May.")
    things = "kettle fridge piano bicycle camera mower printer sofa".split()
    for thing in things:
        write(home, f"{thing}.txt", f"{thing.title()}, {thing}s, {thing}ish: warranty.")
    turn = home.json("ask", "--local", "When does the boiler warranty end?")
    assert "ends in May" in prompt(local_model)
    assert fewest <= sum(thing in prompt(local_model) for thing in [*things, "boiler"]) <= most
    assert names(turn)[0] == "boiler.txt"
