"""Accounts in the settings, and on the day's page."""

from support.accounts import add_mail, subjects
from support.mail_servers import PASSWORD, calendar, letter
from support.terminal import Terminal


def test_accounts_are_mended_added_and_removed(home, mailbox, authority, radicale):
    mailbox.deliver(letter("Hello"))
    add_mail(home, mailbox, password="wrong", status=1)
    url = radicale.put("screen", calendar("Dentist", "Swimming"))
    with Terminal(home) as terminal:
        terminal.wait_for("school has never been fetched")
        terminal.press("Down")
        terminal.wait_for("Fix it", "mistyped", without="airlock accounts")
        terminal.press("Enter")
        terminal.wait_for(f"Login: {mailbox.user}", "› Type the password again", without="Settings")
        for shown, keys, typed in [
            ("refused the login", "", ""),
            ("Its app password", "", PASSWORD),
            ("Local can read 1 message", "", ""),
            ("Folders: Documents, school", "", "/settings"),
            ("› The model", "Down " * 5, ""),
            ("› Done", "Down", ""),
            ("Your mail address", "", "someone@hotmail.com"),
            ("needs OAuth", "", ""),
            ("> someone@hotmail.com", "Escape", None),
            ("› Done", "Down Down", ""),
            ("Paste the calendar's address", "", url),
            ("Its user name", "", ""),
            ("> Calendar", "Escape", None),  # back, with nothing lost
            ("Its user name", "", ""),
            ("> Calendar", "", ""),
            ("certificate did not pass", "End Up", ""),
            ("ca.pem", "", str(authority.file)),
            ("› Give a login", "", ""),
            ("The user name", "", radicale.USER),
            ("Its app password", "", radicale.PASSWORD),
            ("Local can read 2 events", "", ""),
        ]:
            terminal.wait_for(shown)
            terminal.press(*keys.split())
            if typed is not None:
                terminal.enter(typed)
        assert subjects(home.state) == ["Hello"]
        for shown, keys in ("› Done", "End"), ("› Fetch it now", "End"):
            terminal.wait_for(shown)
            terminal.press(keys, "Enter")
        terminal.wait_for("Remove school?", "› Keep it")
        terminal.press("Down")
        terminal.wait_for("› Remove it")
        terminal.press("Enter")
        terminal.wait_for("› Done", without="school")
    assert [account["name"] for account in home.json("accounts")["accounts"]] == ["Calendar"]
