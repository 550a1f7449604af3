import stat
from zoneinfo import ZoneInfo

import pytest

from heartline.errors import InputError
from heartline.settings import load_settings, save_settings

A, B = "https://a.example/v1", "https://b.example/v1"


def test_loading_writes_nothing(home):
    settings = load_settings(model=None)
    assert (settings.home, settings.zone, settings.base_url) == (home, ZoneInfo("Asia/Shanghai"), None)
    assert not home.exists()


def test_arguments_beat_the_environment_which_beats_the_file(home, monkeypatch):
    save_settings(home, model="file", helper_model="file", embedding_model="file", timeout=5)
    monkeypatch.setenv("HEARTLINE_MODEL", "variable")
    monkeypatch.setenv("HEARTLINE_HELPER_MODEL", "variable")
    monkeypatch.setenv("HEARTLINE_TIMEOUT", "")
    settings = load_settings(model="argument")
    assert (settings.model, settings.helper_model, settings.embedding_model) == (
        "argument",
        "variable",
        "file",
    )
    assert settings.timeout == 5


def test_the_file_is_private_and_keeps_only_what_was_saved(home, monkeypatch):
    monkeypatch.setenv("HEARTLINE_HELPER_API_KEY", "sk-from-the-environment")
    save_settings(home, base_url=A, api_key="sk-secret", model="m")
    path = save_settings(home, model=None)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert path.read_text() == f"api_key: sk-secret\nbase_url: {A}\n"


def test_a_saved_key_does_not_follow_the_address_to_another_host(home, monkeypatch):
    save_settings(home, base_url=A, api_key="for-a", helper_api_key="also-for-a")
    assert load_settings(base_url="https://a.example/v2").api_key.get_secret_value() == "for-a"
    assert load_settings(base_url="http://a.example/v1").api_key is None
    assert load_settings(helper_base_url=B).helper_api_key is None
    monkeypatch.setenv("HEARTLINE_BASE_URL", B)
    assert (load_settings().api_key, load_settings().helper_api_key) == (None, None)
    assert "for-a" not in save_settings(home, base_url=B).read_text()


def test_a_key_with_no_address_goes_with_the_one_given(monkeypatch):
    monkeypatch.setenv("HEARTLINE_API_KEY", " sk-1\n")
    assert load_settings(base_url=A).api_key.get_secret_value() == "sk-1"


def test_secrets_are_not_shown():
    assert "hush" not in repr(load_settings(api_key="hush", database_url="postgresql://u:hush@h/d"))


def test_a_pasted_request_address_is_cut_to_its_base():
    assert load_settings(base_url=f" {A}/chat/completions/ ").base_url == A


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("timezone", "Mars/Olympus"),
        ("timezone", "../etc"),
        ("base_url", "a.example"),
        ("base_url", "https://me:hush@a.example"),
        ("base_url", "https://a.example:port"),
        ("api_key", "hush密钥"),
        ("api_key", "hush\r\nX: 1"),
        ("timeout", "nan"),
        ("appraisal", "guess"),
        ("modle", "x"),
    ],
)
def test_a_wrong_value_is_one_line_that_names_the_setting(home, name, value):
    for use in (load_settings, lambda **values: save_settings(home, **values)):
        with pytest.raises(InputError, match=name) as caught:
            use(**{name: value})
        assert "\n" not in str(caught.value) and "hush" not in str(caught.value)
    assert not home.exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad(home, encoding):
    home.mkdir()
    (home / "settings.yaml").write_bytes("Model: 通义\r\n\r\nAPI_KEY: 0123\r\nbase_url:\r\n".encode(encoding))
    settings = load_settings()
    assert (settings.model, settings.api_key.get_secret_value(), settings.base_url) == ("通义", "0123", None)


@pytest.mark.parametrize("text", ['api_key: "hush', "hush", "[" * 5000, "#" * 70_000, "model: [hush]"])
def test_a_broken_file_is_refused_without_quoting_it(home, text):
    home.mkdir()
    (home / "settings.yaml").write_text(text)
    with pytest.raises(InputError) as caught:
        load_settings()
    assert "hush" not in str(caught.value)
