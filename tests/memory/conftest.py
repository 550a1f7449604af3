import pytest

from tests.fakes import fake_companion


@pytest.fixture
def start(database_url):
    """Opens a companion on this test's database; calling it again is a restart, or a second process."""
    opened = []

    def open_one(*character, **options):
        opened.append(fake_companion(*character, database_url=database_url, **options))
        return opened[-1]

    yield open_one
    for her in opened:
        her.close()


@pytest.fixture
def her(start):
    return start()
