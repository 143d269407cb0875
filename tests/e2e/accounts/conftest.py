import pytest
from support.mail_servers import Authority, Dovecot, Radicale, SecureSite, Wire


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="session")
def dovecot(authority):
    server = Dovecot(authority)
    yield server
    server.close()


@pytest.fixture(scope="session")
def radicale(authority, tmp_path_factory):
    server = Radicale(authority, tmp_path_factory.mktemp("radicale"))
    yield server
    server.close()


@pytest.fixture
def mailbox(dovecot):
    return dovecot.new_mailbox()


@pytest.fixture
def wire(dovecot):
    wire = Wire(dovecot.port)
    yield wire
    wire.close()


@pytest.fixture
def feeds(authority):
    site = SecureSite(authority)
    yield site
    site.close()


@pytest.fixture
def home(home):
    """The clock is off, so that a test sees only the fetches that it asks for."""
    home.set("accounts.minutes", "0")
    return home
