"""What every request passes before any route sees it, and the headers of every response."""

from contextlib import ExitStack

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from heartline.server.access import Caller, check_site
from heartline.server.errors import HANDLED, Refusal, error_response
from heartline.server.limits import UPLOADS, Buckets, Slots, limited
from heartline.server.service import Service

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; font-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_RAW_HEADERS = Headers(HEADERS).raw


class Guard:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._service = service
        self._rates = Buckets()
        self._requests = Slots(service.limits.open_requests, "requests")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers, limits, public = Headers(scope=scope), self._service.limits, _is_public(scope)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_RAW_HEADERS]
                MutableHeaders(scope=message).setdefault(
                    "Cache-Control", "no-cache" if public else "no-store"
                )
            await send(message)

        with ExitStack() as held:
            try:
                caller = self._admit(scope, headers, public=public)
                most = limits.upload if scope["path"].startswith(UPLOADS) else limits.body
                receive = limited(receive, headers.get("content-length"), most)
                if caller:
                    held.enter_context(self._requests.hold(caller.key or ""))
            except HANDLED as error:
                return await (await error_response(Request(scope), error))(scope, receive, send_guarded)
            her = held.enter_context(self._service.lease())
            scope["state"] = {**scope.get("state", {}), "caller": caller, "companion": her}
            try:
                return await self._app(scope, receive, send_guarded)
            except ClientDisconnect:
                return None

    def _admit(self, scope: Scope, headers: Headers, *, public: bool) -> Caller | None:
        door, limits = self._service.door, self._service.limits
        door.check_host(headers)
        check_site(headers, opens_page=public and scope["path"] == "/")
        if caller := door.caller(headers):
            self._rates.take(f"key {caller.key}", limits.trusted if caller.names_users else limits.user)
            return caller
        self._rates.take(f"address {(scope.get('client') or ('',))[0]}", limits.stranger)
        if not public:
            raise Refusal(
                401, "The key is missing, wrong or revoked. Send it as 'Authorization: Bearer KEY'."
            )
        return None


def _is_public(scope: Scope) -> bool:
    """The page's own files hold nothing of any user's, and must load before it can ask for a key."""
    path = scope["path"]
    own = path in ("/", "/openapi.json", "/favicon.ico") or path.startswith("/static/")
    return own and scope.get("method") in ("GET", "HEAD")
