import pytest
import support.home
from support.history import open_stored_home
from support.home import Home
from support.servers import ModelServer, Site


@pytest.fixture(scope="session", autouse=True)
def copies(tmp_path_factory):
    support.home.COPIES = tmp_path_factory.mktemp("copies")


@pytest.fixture
def site():
    server = Site()
    yield server
    server.close()


def _model_server():
    server = ModelServer()
    yield server
    server.close()


local_model = pytest.fixture(_model_server, name="local_model")
web_model = pytest.fixture(_model_server, name="web_model")


@pytest.fixture
def new_home(tmp_path):
    """A home that has not been set up."""
    home = Home(tmp_path)
    yield home
    home.close()


@pytest.fixture
def home(new_home, local_model, web_model):
    """A home with a scripted model for each side, and one shared folder."""
    new_home.set_up(local_model, web_model, new_home.folder)
    return new_home


@pytest.fixture
def stored(new_home):
    """A home with a history, as the first release stored it."""
    return open_stored_home(new_home)
