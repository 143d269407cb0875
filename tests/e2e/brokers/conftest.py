from contextlib import closing

import pytest
from support.brokers import Brokers
from support.servers import ModelServer, Site


@pytest.fixture
def brokers(tmp_path):
    with closing(Brokers(tmp_path)) as started:
        yield started


@pytest.fixture
def server(brokers):
    """The local side's model server."""
    with closing(ModelServer()) as started:
        brokers.configure(local_model_url=started.url, local_model="test")
        yield started


@pytest.fixture
def site(brokers):
    """A site that the web side is allowed to open."""
    with closing(Site()) as started:
        brokers.configure(web_allow_private=started.address)
        yield started


@pytest.fixture
def bystander():
    with closing(ModelServer()) as started:
        yield started
