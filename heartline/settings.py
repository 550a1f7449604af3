"""Settings: arguments first, then HEARTLINE_* variables, then settings.yaml in the data folder."""

from collections.abc import Mapping
from datetime import tzinfo
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import platformdirs
import yaml
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, InitSettingsSource, PydanticBaseSettingsSource, SettingsConfigDict

from heartline.errors import InputError
from heartline.files import write_whole

SETTINGS_FILE = "settings.yaml"
MAX_FILE_BYTES = 64 * 1024

# Each key, and the addresses it may go to: the first of them that is set.
_KEY_ADDRESSES = {
    "api_key": ("base_url",),
    "helper_api_key": ("helper_base_url", "base_url"),
    "embedding_api_key": ("embedding_base_url",),
}


class Settings(BaseSettings):
    """Everything that can be configured; docs/settings.md describes each field."""

    model_config = SettingsConfigDict(
        env_prefix="HEARTLINE_",
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
        str_strip_whitespace=True,
        hide_input_in_errors=True,
        allow_inf_nan=False,
    )

    home: Path = Field(default_factory=lambda: _default_home())
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("heartline", appauthor=False))
    timezone: str | None = None
    database_url: str | None = Field(default=None, repr=False)

    model: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = None
    provider: str | None = None
    helper_model: str | None = None
    helper_base_url: str | None = None
    helper_api_key: SecretStr | None = None
    helper_provider: str | None = None
    embedding_model: str | None = None
    embedding_base_url: str | None = None
    embedding_api_key: SecretStr | None = None

    appraisal: Literal["local", "model"] = "local"
    timeout: float = Field(default=60, gt=0, le=3600)
    embedding_deadline: float = Field(default=2, gt=0, le=3600)
    index_memory_mb: int = Field(default=512, gt=0)
    prompt_tokens: int | None = Field(default=None, ge=512, le=1_000_000)

    @property
    def zone(self) -> tzinfo:
        """The zone in which times are read: `timezone`, or else the machine's."""
        if self.timezone:
            return ZoneInfo(self.timezone)
        import tzlocal

        try:
            return tzlocal.get_localzone()
        except (KeyError, ValueError) as error:
            raise InputError("This machine's time zone cannot be read. Set HEARTLINE_TIMEZONE.") from error

    @field_validator("home", "cache")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone, such as Asia/Shanghai") from None

    @field_validator("base_url", "helper_base_url", "embedding_base_url")
    @classmethod
    def _plain_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("it must be an http:// or https:// address")
        if "@" in parts.netloc or parts.query or parts.fragment or " " in url or not url.isprintable():
            raise ValueError("it must hold no password, query or space; the key is a setting of its own")
        return url.rstrip("/").removesuffix("/chat/completions").removesuffix("/embeddings")

    @field_validator("api_key", "helper_api_key", "embedding_api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("a key is one line of ASCII characters")
        return SecretStr(text) if text else None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        arguments, environment = _given(init_settings()), env_settings()
        home = arguments.get("home") or environment.get("home") or _default_home()
        values = _overlay(_overlay(_read(Path(home).expanduser()), environment), arguments)
        return (InitSettingsSource(settings_cls, values),)


class _SavedSettings(Settings):
    """The checks of `Settings`, on the given values alone."""

    @classmethod
    def settings_customise_sources(
        cls, settings_cls: type[BaseSettings], *sources: Any, **named: PydanticBaseSettingsSource
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return (named["init_settings"],)


def load_settings(**overrides: Any) -> Settings:
    """The settings in force. An override of None is ignored, and nothing is written."""
    return _checked(Settings, overrides)


def save_settings(home: str | Path, **values: Any) -> Path:
    """Change values in the settings file, which only its owner can read. None removes a value."""
    home = Path(home).expanduser()
    merged = _overlay(_read(home), values)
    checked = _checked(_SavedSettings, merged).model_dump(include=set(merged) - {"home"})
    text = yaml.safe_dump({name: _plain(value) for name, value in checked.items()}, allow_unicode=True)
    path = home / SETTINGS_FILE
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, [text.encode()])
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    return path


def changed_settings(settings: Settings, **values: Any) -> Settings:
    """A checked copy with other values. None removes a value, and a key does not follow a new host."""
    return _checked(_SavedSettings, _overlay(settings.model_dump(), values))


def same_host(first: str | None, second: str | None) -> bool:
    """Whether two addresses share scheme, host and port, so that a key for one is for the other."""
    return str(first).strip().lower().split("/")[:3] == str(second).strip().lower().split("/")[:3]


def _default_home() -> Path:
    return platformdirs.user_data_path("heartline", appauthor=False)


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None and value != ""}


def _overlay(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    """`upper` over `lower`, less any key of `lower` whose address `upper` moves to another host."""
    merged = {**lower, **upper}
    for key, names in _KEY_ADDRESSES.items():
        before, after = (next(filter(None, map(layer.get, names)), None) for layer in (lower, merged))
        if key not in upper and before and not same_host(before, after):
            merged.pop(key, None)
    return _given(merged)


def _read(home: Path) -> dict[str, Any]:
    path = home / SETTINGS_FILE
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than {MAX_FILE_BYTES // 1024} KB.")
        # Every value stays text until its field reads it, so a key of digits is not taken for a number.
        values = yaml.load(path.read_bytes(), yaml.BaseLoader) or {}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (yaml.YAMLError, RecursionError) as error:
        # The parser's own message quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        raise InputError(f"{path} is not valid YAML{f' at line {mark.line + 1}' if mark else ''}.") from None
    if not isinstance(values, dict):
        raise InputError(f"{path} must hold lines of the form 'name: value'.")
    return _given({name.lower(): value for name, value in values.items() if value not in ("null", "~")})


def _checked(kind: type[Settings], values: Mapping[str, Any]) -> Settings:
    try:
        return kind(**values)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        if first["type"] == "extra_forbidden":
            raise InputError(f"There is no setting named {name!r}.") from None
        reason = first["msg"].removeprefix("Value error, ")
        raise InputError(f"The setting {name} (HEARTLINE_{name.upper()}) is wrong: {reason}.") from None


def _plain(value: object) -> object:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    return str(value) if isinstance(value, Path) else value
