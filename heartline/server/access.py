"""Who is calling, and whether a browser is calling for some other web site."""

from dataclasses import dataclass
from ipaddress import ip_address

from starlette.datastructures import Headers

from heartline.inputs import checked_name
from heartline.server.errors import Refusal
from heartline.server.keys import PREFIX, Keys, Role

_FORWARDING = ("forwarded", "x-forwarded-for", "x-real-ip")
_MAKE_A_KEY = "Make a key with 'heartline keys add'."


@dataclass(frozen=True)
class Caller:
    role: Role
    user: str
    key: str | None = None  # The id of their key.

    @property
    def is_owner(self) -> bool:
        """May change settings and characters."""
        return self.role == "owner"

    @property
    def names_users(self) -> bool:
        return self.role != "user"

    def user_for(self, named: str | None) -> str:
        """Whose memory a request reaches."""
        if named is None or named == self.user:
            return self.user
        if not self.names_users:
            raise Refusal(403, "This key belongs to one user, and cannot name another.")
        return checked_name(named, "user")


class Door:
    """Open to this machine until a key has been made. From then on, every caller needs one."""

    def __init__(self, keys: Keys, user: str, *, locked: bool) -> None:
        self._keyless = Caller("owner", user)
        self._keys = keys
        self._locked = locked

    @property
    def locked(self) -> bool:
        # Revoking the last key must not open a running server.
        self._locked = self._locked or self._keys.exist()
        return self._locked

    def check_host(self, headers: Headers) -> None:
        """Without keys, only the Host tells this machine from a site whose name now points here."""
        if self.locked:
            return
        host = headers.get("host", "")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if not is_loopback(name):
            raise Refusal(403, f"Without keys, the server answers only as localhost. {_MAKE_A_KEY}")
        if any(header in headers for header in _FORWARDING):
            raise Refusal(403, f"Without keys, the server answers no proxy. {_MAKE_A_KEY}")

    def caller(self, headers: Headers) -> Caller | None:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        secret = secret.strip() if scheme.lower() == "bearer" else ""
        if self.locked:
            key = self._keys.find(secret)
            return Caller(key.role, key.user, key.id) if key else None
        # Clients insist on some key, so any will do, but a revoked one must not become the owner's.
        return None if secret.startswith(PREFIX) else self._keyless


def check_site(headers: Headers, *, opens_page: bool) -> None:
    """Another site may link to the page, and do nothing else. Another port is another site."""
    origin, host = headers.get("origin"), headers.get("host", "").lower()
    foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
    linked = opens_page and headers.get("sec-fetch-dest") == "document"
    if foreign or not (linked or headers.get("sec-fetch-site", "none") in ("same-origin", "none")):
        raise Refusal(403, "Requests from other web sites are refused.")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
