import pytest
import yaml

from heartline.characters import create_character
from tests.fakes import fake_companion


@pytest.fixture
def her():
    with fake_companion() as companion:
        yield companion


@pytest.fixture
def with_settings(home):
    """A companion whose character has the given keys under `settings`."""
    opened = []

    def open_companion(**settings):
        character = create_character(f"someone{len(opened)}", home)
        file = character.folder / "info.yaml"
        info = yaml.safe_load(file.read_text("utf-8"))
        file.write_text(yaml.safe_dump(info | {"settings": settings}), "utf-8")
        opened.append(fake_companion(character.id))
        return opened[-1]

    yield open_companion
    for companion in opened:
        companion.close()
