"""Feeds, and the collections of a real Radicale."""

import pytest
from support.accounts import add_calendar, files_holding, sync
from support.mail_servers import SecureSite, calendar
from support.servers import page


def test_a_collection_is_stored_as_it_came(home, authority, radicale):
    url = radicale.put("whole", calendar("Dentist", "Schulausflug"))
    all_of_them = f"{radicale.url}/", "--user", radicale.USER
    account = add_calendar(home, authority, *all_of_them, input=radicale.PASSWORD + "\n", status=1)
    assert "address of one calendar" in account["problem"]["message"]
    login = url, "--user", radicale.USER
    account = add_calendar(home, authority, *login, input="wrong\n", status=1)
    assert account["problem"]["code"] == "login"
    (check,) = (c for c in home.json("doctor", status=None)["checks"] if c["id"] == "accounts")
    assert check["status"] == "warning"
    add_calendar(home, authority, *login, input=radicale.PASSWORD + "\n")
    text = (home.state / "fetched/family/calendar/family.caldav").read_text()
    assert "multistatus" in text and "SUMMARY:Dentist" in text
    assert home.json("files", "search", "Schulausflug")[0]["path"].endswith("family.caldav")


def test_only_a_whole_calendar_replaces_the_last(home, authority, feeds):
    good = calendar("Dentist")
    feeds.pages["/s3cret"] = page("", status=301, Location="/s3cret/basic.ics")
    feeds.pages["/s3cret/basic.ics"] = page("\ufeff" + good)
    url = feeds.url.replace("https", "webcal") + "/s3cret"
    add_calendar(home, authority, "-", "--megabytes", "1", input=url + "\n")
    stored = home.state / "fetched/family/calendar/family.ics"
    for reply, code in [
        (page(good[:-20]), "not_a_calendar"),
        (page(good, Content_Length="9999"), "cut_off"),
        (page("<html>Please log in</html>"), "not_a_calendar"),
        (page(good, status=404), "refused"),
        (page("", status=302, Location=f"http://{feeds.address}/s3cret"), "refused"),
        (page(calendar(*map(str, range(20_000)))), "too_large"),
    ]:
        feeds.pages["/s3cret/basic.ics"] = reply
        assert sync(home, status=1)["problem"]["code"] == code
        assert stored.read_bytes() == ("\ufeff" + good).encode()
    feeds.pages["/s3cret/basic.ics"] = page(calendar("歯医者"))
    assert "s3cret" not in home.run("accounts", "sync").stdout
    assert "歯医者" in stored.read_text()
    listed = home.run("files").stdout
    assert "Your calendar: family (1 file)" in listed and "family.ics" not in listed
    assert [file["path"] for file in home.json("files")["readable"]] == [str(stored)]
    assert files_holding(home, "s3cret") == ["secrets/account-family"]


@pytest.fixture
def elsewhere(authority):
    site = SecureSite(authority)
    yield site
    site.close()


def test_a_move_to_another_server_waits_for_the_person(home, authority, feeds, elsewhere):
    feeds.pages["/old"] = page("", status=301, Location=f"{elsewhere.url}/s3cret")
    elsewhere.pages["/s3cret"] = page(calendar("Dentist"))
    problem = add_calendar(home, authority, f"{feeds.url}/old", status=1)["problem"]
    assert (problem["code"], problem["detail"]) == ("moved", "localhost")
    assert "--follow" in problem["message"] and elsewhere.seen == []
    home.run("accounts", "sync", "family", "--follow", "127.0.0.1", status=2)
    account = sync(home, "family", "--follow", "localhost")
    assert (account["problem"], account["port"]) == (None, elsewhere.server_port)


def test_the_systems_authorities_are_trusted(home, authority, feeds):
    feeds.pages["/feed"] = page(calendar("Dentist"))
    added = home.json("accounts", "add", "calendar", "a", f"{feeds.url}/feed", status=1)
    assert added["accounts"][0]["problem"]["code"] == "certificate" and feeds.seen == []
    hashed = home.root / "authorities"
    hashed.mkdir()
    (hashed / "5ad8a5d6.0").symlink_to(authority.file)
    for name, place, code in [
        ("SSL_CERT_FILE", authority.file, None),
        ("SSL_CERT_DIR", hashed, None),
        ("SSL_CERT_FILE", hashed / "missing", "not_started"),
        ("SSL_CERT_DIR", home.folder, "certificate"),
    ]:
        home.env[name] = str(place)
        assert (sync(home, status=None)["problem"] or {}).get("code") == code
        del home.env[name]
    program, home.program = home.program, home.root / "airlock-with-our-authority"
    mounts = f"--dev-bind / / --ro-bind {authority.file} /etc/ssl/certs/ca-certificates.crt"
    home.program.write_text(f'#!/bin/sh\nexec bwrap {mounts} {program} "$@"\n')
    home.program.chmod(0o755)
    assert sync(home)["problem"] is None
