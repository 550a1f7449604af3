import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartline.characters import (
    DEFAULT_CHARACTER,
    CharacterFiles,
    character_stamp,
    create_character,
    list_characters,
    load_character,
    read_files,
    save_character,
)
from heartline.characters.yaml_files import dump_yaml, read_yaml
from heartline.errors import InputError, NotFoundError
from heartline.prompts.persona import persona


def written(home, text):
    folder = home / "characters" / "her"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "info.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_character("her", home)


@pytest.mark.parametrize(("name", "language"), [(DEFAULT_CHARACTER, "zh"), ("wren", "en")])
def test_bundled_characters_are_complete(home, name, language):
    her = load_character(name, home)
    assert her.language == language
    assert her.greeting and her.lore and her.past and her.avatar.is_file()
    assert her.settings.recall_memory and her.settings.facts and her.settings.mood
    assert her.name in persona(her) and "{{" not in persona(her)
    assert not home.exists()


@pytest.mark.parametrize("language", ["zh", "en"])
def test_a_new_character_works_and_is_never_replaced(home, language):
    her = create_character("阿 青", home, language)
    assert "阿 青" in her.greeting and her.language == language
    with pytest.raises(InputError, match="already"):
        create_character("阿 青", home)
    with pytest.raises(InputError, match="already"):
        save_character("阿 青", CharacterFiles({}), home)
    assert [c.id for c in list_characters(home)] == ["wren", "xiaoman", "阿 青"]


def test_an_unknown_character_lists_the_known(home):
    with pytest.raises(NotFoundError, match="wren, xiaoman"):
        load_character("nobody", home)


@pytest.mark.parametrize("name", ["../x", "/x", "a/b", "a\\b", "..", "", "a\n", "x" * 300])
def test_an_id_is_never_a_path(home, name):
    for action in (load_character, create_character):
        with pytest.raises(InputError, match="cannot be used as a name"):
            action(name, home)


BOMB = "a0: &a0 [x, x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name: a\n  b: [", "line 2: broken YAML"),
        (BOMB, "aliases expand"),
        ("a: &a [*a]", "contains itself"),
        ("a: " + "[" * 70 + "]" * 70, "nested deeper"),
        ("name: !!python/name:os.getcwd", "broken YAML"),
        ("{{char}}: a", "broken YAML"),
        ("- a list", "expected keys"),
        ("settings: {contextLength: many}", "settings.contextLength"),
        ("emotionSetting: {FRUSTRATION_THRESHOLD: high}", "emotionSetting"),
        ("name: 小满".encode("gbk"), "UTF-8"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_file_gets_one_line(home, text, cause):
    with pytest.raises(InputError, match=cause) as caught:
        written(home, text)
    assert "info.yaml" in str(caught.value) and "\n" not in str(caught.value)
    assert [c.id for c in list_characters(home)] == ["wren", "xiaoman"]


def test_values_stay_as_typed(home):
    her = written(
        home, "\ufeffname: 007\r\nuser: no\r\nbirthday: 2001-02-30\r\nheight: 1.70\r\nweight: 50\r\n"
    )
    assert (her.name, her.user_name) == ("007", "no")
    assert all(value in persona(her) for value in ("2001-02-30", "1.70", "50"))


def test_keys_are_always_text(tmp_path):
    (tmp_path / "a.yaml").write_text("1984: a\nnull: b\ntrue: c\n<<: {x: d}")
    assert read_yaml(tmp_path / "a.yaml") == {"1984": "a", "null": "b", "true": "c", "x": "d"}


def test_an_absent_switch_is_on(home):
    settings = written(home, "settings: {enableCoreMemory: no, enableLoreBooks: }").settings
    assert (settings.facts, settings.lore, settings.mood) == (False, True, True)


def test_opening_lines_start_with_the_user(home):
    her = written(home, "name: Ada\nstartWith: ['hi {{char}}', hello]")
    assert her.opening == [("user", "hi Ada"), ("assistant", "hello")]


def test_unknown_keys_are_kept(home):
    files = CharacterFiles({"name": "Ada", "gsvSetting": {"seed": -1}}, {"w": {"a": "b"}}, ["Once."], b"png")
    assert read_files(save_character("ada", files, home).folder) == files


def test_the_avatar_is_only_ever_in_her_folder(home):
    home.mkdir()
    (home / "private.png").write_bytes(b"x")
    assert written(home, "avatar: ../../private.png").avatar is None


def test_the_stamp_follows_her_files(home):
    her = create_character("ada", home)
    before = character_stamp(her)
    assert character_stamp(her) == before
    (her.folder / "lore" / "more.yaml").write_text("a: b")
    assert character_stamp(her) != before


def test_her_text_is_never_a_template(home):
    text = (
        "{{ 7*7 }} {% raw %} {{CHAR}} likes <USER>{{// hidden}} {{pick:tea,tea}} {{reverse:ab}} {{roll:d1}}"
    )
    her = save_character("a", CharacterFiles({"name": "Ada", "user": r"\1", "description": text}), home)
    assert r"{{ 7*7 }} {% raw %} Ada likes \1 tea ba 1" in persona(her)


def test_a_system_prompt_replaces_ours_or_quotes_it(home):
    info = {"name": "Ada", "language": "en"}
    alone = save_character("a", CharacterFiles(info | {"systemPrompt": "Be {{char}}."}), home)
    quoting = save_character("b", CharacterFiles(info | {"systemPrompt": "{{original}} Rhyme."}), home)
    assert persona(alone) == "Be Ada."
    assert persona(quoting).startswith("You are Ada") and persona(quoting).endswith("Rhyme.")


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@given(values)
def test_what_is_written_reads_back(tmp_path_factory, value):
    path = tmp_path_factory.getbasetemp() / "value.yaml"
    path.write_bytes(dump_yaml({"value": value}))
    assert read_yaml(path) == {"value": value}
