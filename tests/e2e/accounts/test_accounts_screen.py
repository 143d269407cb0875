"""Accounts in the settings."""

from support.accounts import add_mail, subjects
from support.mail_servers import PASSWORD, letter
from support.terminal import Terminal


def test_accounts_are_mended_added_and_removed_in_the_settings(home, mailbox, feeds):
    mailbox.deliver(letter("Hello"))
    add_mail(home, mailbox, password="wrong", status=1)
    with Terminal(home) as terminal:
        terminal.wait_for("Folders: Documents, school")
        terminal.enter("/settings")
        for shown, keys, typed in [
            ("› The model", "Down " * 5, ""),
            ("school (needs attention)", "End", ""),
            ("refused the login", "End", ""),
            ("Its app password", "", PASSWORD),
            ("Local can read 1 message", "", ""),
            ("› Done", "Down", ""),
            ("Your mail address", "", "someone@hotmail.com"),
            ("needs OAuth", "", ""),
            ("› Done", "Down Down", ""),
            ("Paste the calendar's address", "", f"{feeds.url}/s3cret"),
            ("Its user name", "", ""),
            ("> Calendar", "", ""),
            ("certificate did not pass", "", ""),  # the system does not know the test's authority
        ]:
            terminal.wait_for(shown)
            terminal.press(*keys.split())
            terminal.enter(typed)
        assert subjects(home.state) == ["Hello"] and feeds.seen == []
        for shown, keys in ("› Done", "End"), ("› Fetch it now", "Down"):
            terminal.wait_for(shown)
            terminal.press(keys, "Enter")
        terminal.wait_for("Remove school?", "› Keep it")
        terminal.press("Down")
        terminal.wait_for("› Remove it")
        terminal.press("Enter")
        terminal.wait_for("› Done", without="school")
    assert [account["name"] for account in home.json("accounts")["accounts"]] == ["Calendar"]
