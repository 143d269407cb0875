import re
import shutil
import zlib

import pytest
import support.home
from support.history import open_stored_home
from support.home import Home
from support.servers import ModelServer, Site


@pytest.fixture(scope="session", autouse=True)
def copies(tmp_path_factory):
    support.home.COPIES = tmp_path_factory.mktemp("copies")


@pytest.fixture(autouse=True)
def leak_check(request):
    """Looking for leaks makes each program a third slower, so only one test in six does it. The
    rest of ASan, and UBSan, are always on."""
    support.home.SANITIZER = {}
    if zlib.crc32(request.node.name.encode()) % 6 != 0:
        support.home.SANITIZER = {"ASAN_OPTIONS": "detect_leaks=0:malloc_context_size=0"}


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


@pytest.fixture(scope="session")
def pattern(tmp_path_factory, copies):
    """A home as `init` leaves it, and the three values in it that each test has its own of."""
    home, local, web = Home(tmp_path_factory.mktemp("pattern")), ModelServer(), ModelServer()
    home.set_up(local, web, home.folder)
    local.close()
    web.close()
    return home, (local.url, web.url, home.folder)


@pytest.fixture
def home(new_home, local_model, web_model, pattern):
    """A home with a scripted model for each side, and one shared folder. It is a copy, since
    running `init` for each would add a tenth to the tests' time."""
    original, values = pattern
    shutil.copytree(original.path, new_home.path, symlinks=True, dirs_exist_ok=True)
    own = (local_model.url, web_model.url, new_home.folder)
    changes = {str(old): str(new) for old, new in zip(values, own, strict=True)}
    any_value = "|".join(map(re.escape, changes))
    settings = original.settings.read_text()
    new_home.settings.write_text(re.sub(any_value, lambda found: changes[found[0]], settings))
    return new_home


@pytest.fixture
def stored(new_home):
    """A home with a history, as the first release stored it."""
    return open_stored_home(new_home)
