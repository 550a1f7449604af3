"""One model at one OpenAI-compatible address: when to try again, and what to say when it fails."""

import re
from dataclasses import dataclass, field
from typing import Any

from pydantic import SecretStr

from heartline.errors import ModelError
from heartline.models.providers import Provider, find_provider
from heartline.settings import Settings, same_host

_RETRIES = 2
_LONGEST_WAIT = 8.0
_SHORTEST_SECRET = 8
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504, 529)


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    key: str | None = field(repr=False)
    provider: Provider
    timeout: float
    # The start of the names of its settings, for error messages.
    prefix: str = "HEARTLINE_"

    def __str__(self) -> str:
        return f"{self.model} at {self.url}"

    def require_model(self) -> str:
        if not self.model:
            raise ModelError(f"No model is named for {self.url}. Set {self.prefix}MODEL.")
        return self.model

    def explain(self, error: Exception) -> ModelError:
        """One line on why a call failed. Raise it `from None`: the original may quote the key."""
        # A placeholder such as "k" is also part of ordinary words, so a short key must stand alone.
        key = re.escape(self.key or "\0")
        quoted = key if len(key) >= _SHORTEST_SECRET else rf"(?<!\w){key}(?!\w)"
        line = self._cause(error, one_line(re.sub(quoted, "***", _detail(error))))
        # Providers also echo keys with the middle starred out.
        return ModelError(re.sub(r"[\w-]+\*{3,}[\w-]*", "***", line))

    def _cause(self, error: Exception, detail: str) -> str:
        status = status_of(error)
        if _timed_out(error):
            return f"{self} did not answer in time ({self.timeout:g} s; HEARTLINE_TIMEOUT allows more)."
        if _caused_by(error, "ConnectError", "ProxyError"):
            return f"Cannot reach {self.url}: {detail}. Check {self.prefix}BASE_URL and that it is running."
        if _caused_by(error, "TransportError"):
            return f"{self} broke off the connection: {detail}."
        if status is None:
            return f"{self} failed: {detail}."
        if status == 401:
            problem = "refused the API key" if self.key else "needs an API key"
            return f"{self.url} {problem} (HTTP 401). Check {self.prefix}API_KEY."
        if status == 404:
            return (
                f"{self.url} has no model {self.model!r}, or is not the API's address (HTTP 404: {detail}). "
                f"Check {self.prefix}MODEL and {self.prefix}BASE_URL."
            )
        if status == 429:
            return f"{self} is over its rate limit or quota (HTTP 429): {detail}."
        if status < 400:
            return f"{self.url} redirects elsewhere (HTTP {status}). Give the final address."
        return f"{self} {'failed' if status >= 500 else 'refused the request'} (HTTP {status}): {detail}."


def chat_endpoint(settings: Settings) -> Endpoint | None:
    if not (url := settings.base_url):
        return None
    provider = find_provider(url, settings.provider)
    return Endpoint(url, settings.model or "", _reveal(settings.api_key), provider, settings.timeout)


def helper_endpoint(settings: Settings) -> Endpoint | None:
    """The helper's endpoint, if it has a model or an address of its own."""
    url = settings.helper_base_url or (settings.base_url if settings.helper_model else None)
    if not url:
        return None
    model = settings.helper_model or settings.model
    return _beside_chat(settings, url, model, settings.helper_api_key, settings.helper_provider, "HELPER")


def embedding_endpoint(settings: Settings) -> Endpoint | None:
    if not (url := settings.embedding_base_url):
        return None
    return _beside_chat(
        settings, url, settings.embedding_model, settings.embedding_api_key, None, "EMBEDDING"
    )


def _beside_chat(
    settings: Settings, url: str, model: str | None, key: SecretStr | None, provider: str | None, role: str
) -> Endpoint:
    """A second endpoint borrows the chat model's key and provider only on the same host."""
    if same_host(url, settings.base_url):
        key, provider = key or settings.api_key, provider or settings.provider
    found = find_provider(url, provider)
    return Endpoint(url, model or "", _reveal(key), found, settings.timeout, f"HEARTLINE_{role}_")


def _reveal(key: SecretStr | None) -> str | None:
    return key.get_secret_value() if key else None


def retry_wait(error: Exception, failures: int) -> float | None:
    """Seconds to wait after `failures` earlier failures and this one, or None to give up."""
    if failures >= _RETRIES or _timed_out(error):
        return None
    if _caused_by(error, "TransportError"):
        return 0.0  # Most often a kept connection that the server has closed.
    response: Any = getattr(error, "response", None)
    if status_of(error) not in _PASSING_STATUSES or may_be_too_large(error):
        return None
    asked = response.headers.get("retry-after", "")
    wait = float(asked) if re.fullmatch(r"\d+(\.\d+)?", asked) else 0.5 * 2.0**failures
    return wait if wait <= _LONGEST_WAIT else None


def may_be_too_large(error: Exception) -> bool:
    """Providers have no one way to say so; llama.cpp even answers 500."""
    status = status_of(error)
    return status in (400, 413, 422) or (status == 500 and "too large" in _detail(error))


def status_of(error: Exception) -> int | None:
    """The HTTP status of a refusal. An answer that came but cannot be read has none."""
    status: int = getattr(getattr(error, "response", None), "status_code", 0)
    return status if status >= 300 else None


def one_line(text: object) -> str:
    """Someone else's error text, made short and safe for a terminal."""
    printable = "".join(c if c.isprintable() else " " for c in str(text)[:1000])
    return " ".join(printable.split())[:240].rstrip(".")


def _chain(error: BaseException | None) -> list[BaseException]:
    return [error, *_chain(error.__cause__)] if error else []


def _caused_by(error: Exception, *kinds: str) -> bool:
    """Matches by class name, so that reading the settings imports no HTTP library."""
    return any(kind.__name__ in kinds for cause in _chain(error) for kind in type(cause).__mro__)


def _timed_out(error: Exception) -> bool:
    return _caused_by(error, "ReadTimeout", "WriteTimeout", "PoolTimeout", "ConnectTimeout")


def _detail(error: Exception) -> str:
    """The provider's own message, or else the innermost error's."""
    if status_of(error) is None:
        return next(filter(None, map(str, reversed(_chain(error)))), type(error).__name__)
    response: Any = getattr(error, "response", None)
    try:
        body = response.json()
    except ValueError:
        return str(response.reason_phrase)
    for name in ("error", "message", "detail"):
        body = body.get(name, body) if isinstance(body, dict) else body
    return str(body)
