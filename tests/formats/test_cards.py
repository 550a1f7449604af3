import base64
import json
from pathlib import Path

import pytest
from PIL import Image

from heartline.characters import CharacterFiles, build_character, load_character, read_files, select_lore
from heartline.errors import InputError
from heartline.formats.card_png import write_png_card
from heartline.prompts.persona import persona
from tests.formats.samples import CARD_FIELDS, WORLD_INFO, archive, card, picture, read, write

ICON = {"type": "icon", "name": "main", "uri": "embeded://assets/icon/images/a.jpg", "ext": "jpg"}
CHARX = archive(
    {"card.json": json.dumps(card(3, assets=[ICON])), "assets/icon/images/a.jpg": picture("JPEG")}
)
PYGMALION = {
    "char_name": "Ada Quill",
    "char_persona": CARD_FIELDS["description"],
    "char_greeting": "Come in, <USER>.",
}
FILES = {
    "v1.json": CARD_FIELDS,
    "pygmalion.json": PYGMALION,
    "v2.json": card(2),
    "bom.JSON": "\ufeff" + json.dumps(card(3), indent=1).replace("\n", "\r\n"),
    "v2.png": picture(Chara=card(2)),
    "v3.png": picture(ccv3=card(3), chara=card(2, name="Old")),
    "a.charx": CHARX,
    "behind a picture.jpg": picture("JPEG") + CHARX,
}


def built(contents):
    return build_character(contents.character or CharacterFiles({"name": "A"}, contents.books), Path("a"))


@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_card(tmp_path, name):
    contents = read(write(tmp_path / name, FILES[name]))
    her = built(contents)
    assert (her.name, her.language, her.greeting) == ("Ada Quill", "en", "Come in, User.")
    assert "Ada Quill keeps the lighthouse. {{ 7*7 }}" in persona(her)
    assert "Not for the prompt" not in persona(her)
    assert bool(contents.character.avatar) == (not name.lower().endswith("json"))


def test_examples_and_the_embedded_book(tmp_path):
    her = built(read(write(tmp_path / "a.json", card(3, nickname="Ada"))))
    assert "User: Cold?\nAda: Always.\n\nAda: Mind the stairs." in persona(her)
    assert "The lamp never goes out." in persona(her)
    assert select_lore(her, ["a gull!"], None, "") == ["The gull is called Admiral."]


REFUSED = {
    "plain.png": (picture(), "no character card in it"),
    "photo.jpg": (picture("JPEG"), "no character card in it"),
    "cut.png": (picture(chara=card())[:200], "cut short"),
    "slip.charx": (archive({"card.json": "{}", "../x": ""}), "outside its folder"),
    "drive.charx": (archive({"card.json": "{}", "C:\\x": ""}), "outside its folder"),
    "other.zip": (archive({"a": ""}), "no card.json"),
    "cut.charx": (CHARX[:100], "damaged"),
    "other.json": ({"a": 1}, "not a character card"),
    "cut.json": ('{\n"name": "A', "line 2"),
    "deep.json": ("[" * 100_000, "recursion limit"),
    "nameless.json": (card(name=""), "no name"),
    "empty.json": ("", "empty"),
    "a.pkl": (b"x", "never loaded"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals(tmp_path, name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=cause) as caught:
        read(write(tmp_path / name, content))
    assert name in str(caught.value) and "\n" not in str(caught.value)


def test_an_archive_that_unpacks_too_far(tmp_path):
    bomb = archive({"card.json": "{}", **dict.fromkeys(map(str, range(257)), bytes(2**20))})
    with pytest.raises(InputError, match="unpacks past the limit of 256 MB"):
        read(write(tmp_path / "a.charx", bomb))


def test_world_info_behaves_as_in_sillytavern(tmp_path):
    contents = read(write(tmp_path / "门派.json", WORLD_INFO))
    assert select_lore(built(contents), ["我想去青岚宗看看"], None, "") == ["掌门是白鹤。", "白鹤怕水。"]
    assert not contents.remarks.notes


def test_world_info_fields(tmp_path):
    entry = {
        "key": ["k"],
        "keysecondary": ["no"],
        "selectiveLogic": 2,
        "content": "x",
        "position": 0,
        "probability": 5,
        "useProbability": False,
        "caseSensitive": True,
        "matchWholeWords": False,
        "preventRecursion": True,
        "scanDepth": 7,
        "vectorized": True,
    }
    (rule,) = built(read(write(tmp_path / "w.json", {"entries": {"0": entry}}))).lore
    assert (rule.logic, rule.position, rule.probability, rule.depth) == ("not_any", "before", 100, 7)
    assert rule.case_sensitive and rule.prevent_recursion and rule.meaning and not rule.whole_words


def test_decorators(tmp_path):
    content = "@@unheard_of 1\n@@@exclude_keys no\n@@scan_depth 1\n@@@dont_activate\n\nText."
    book = {"spec": "lorebook_v3", "data": {"entries": [{"keys": ["k"], "content": content}]}}
    her = built(read(write(tmp_path / "w.json", book)))
    found = [select_lore(her, recent, None, "") for recent in (["k"], ["k no"], ["k", "later"])]
    assert found == [["Text."], [], []]


def test_what_is_not_honoured_is_named(tmp_path):
    entries = {
        "0": {"key": ["/(/"], "content": "@@role user\n{{getvar::x}}", "sticky": 3, "position": 4},
        "1": {"key": ["k"], "content": "x", "order": "first"},
    }
    remarks = read(write(tmp_path / "w.json", {"entries": entries})).remarks
    for feature in ("sticky", "positions", "@@role", "{{getvar}}", "/(/"):
        assert feature in " ".join(remarks.notes)
    assert remarks.skipped_count == 1 and "lore entry 1: order" in remarks.skipped[0]


def test_an_exported_card_reads_back(tmp_path):
    files = read(write(tmp_path / "a.charx", CHARX)).character
    files.info["card"]["extensions"] = {"theirs": {"a": 1}}
    files.info["mask"] = "A private detail."
    her = build_character(files, Path("a"))
    path = write(tmp_path / "out.png", write_png_card(her, files))
    with Image.open(path) as image:
        cards = {key: json.loads(base64.b64decode(text)) for key, text in image.text.items()}
    assert [cards[key]["spec"] for key in ("chara", "ccv3")] == ["chara_card_v2", "chara_card_v3"]
    assert cards["chara"]["data"]["extensions"] == {"theirs": {"a": 1}}
    assert "private" not in json.dumps(cards)
    again = read(path)
    assert list(again.character.books.values()) == [files.books["card"] | {"name": "card"}]
    assert built(again).greeting == her.greeting and not again.remarks.skipped


def test_a_bundled_character_survives_as_a_card(tmp_path, home):
    her = load_character("xiaoman", home)
    files = read_files(her.folder)
    again = read(write(tmp_path / "x.png", write_png_card(her, files)))
    assert again.character.avatar == files.avatar
    assert (built(again).past, built(again).settings) == (her.past, her.settings)
    assert [e.search_text for e in built(again).lore if e.meaning] == [e.search_text for e in her.lore]
    assert her.info.custom_prompt in persona(built(again))
