import os
import shutil
import tempfile

import pytest
from accounts import OwnedHome


@pytest.fixture(params=["root", "user"])
def owned_home(request, local_model, web_model):
    """Like `home`, once for root and once for an ordinary user."""
    if request.param == "root" and os.getuid() != 0:
        pytest.skip("only root can run Airlock as root")
    root = tempfile.mkdtemp(prefix="walls-", dir="/tmp")  # others cannot enter pytest's folders
    home = OwnedHome(root, request.param)
    home.set_up(local_model, web_model, home.folder)
    yield home
    home.close()
    shutil.rmtree(root)
