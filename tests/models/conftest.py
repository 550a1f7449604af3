import socket

import pytest

from tests.endpoint import MockEndpoint


@pytest.fixture
def endpoint():
    with MockEndpoint() as mock:
        yield mock


@pytest.fixture
def dead_address():
    """A port that this test holds and nothing listens on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
