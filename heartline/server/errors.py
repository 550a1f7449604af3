"""Every failure leaves the server in OpenAI's shape, with one line that names the cause."""

from collections.abc import Mapping, Sequence
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import compile_path

from heartline.errors import HeartlineError, InputError, ModelError, NotFoundError, StorageError
from heartline.inputs import storable
from heartline.server.chinese import with_chinese

_STATUSES = ((NotFoundError, 404), (InputError, 400), (ModelError, 502), (StorageError, 503))
_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_CODES = {401: "invalid_api_key", 413: "request_too_large", 429: "rate_limit_exceeded", 502: "model_failed"}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "1"},
    502: {"X-Should-Retry": "false"},  # The model has been asked again already.
}


class Problem(BaseModel):
    message: str
    type: str
    param: str | None
    code: str | None


class Failure(BaseModel):
    error: Problem


class Refusal(HTTPException):
    """An HTTP error that names a parameter, or has a code of its own."""

    def __init__(
        self, status: int, message: str, *, param: str | None = None, code: str | None = None
    ) -> None:
        super().__init__(status, message)
        self.param, self.code = param, code


HANDLED = (HeartlineError, HTTPException, RequestValidationError)
DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Failure, "description": "The request was refused."},
    "5XX": {"model": Failure, "description": "The model or the database failed."},
}


def invalid(errors: Sequence[Mapping[str, Any]]) -> Refusal:
    """The first of pydantic's complaints."""
    first = errors[0]
    if first["type"] == "json_invalid":
        return Refusal(400, "The request's body is not valid JSON.")
    param = storable(".".join(str(part) for part in first["loc"] if part != "body"))[:200]
    reason = first["msg"].removeprefix("Value error, ")
    return Refusal(400, f"The request is wrong at {param or 'its body'}: {reason}.", param=param or None)


def failure(request: Request, error: Exception) -> tuple[int, Failure]:
    if isinstance(error, RequestValidationError):
        error = invalid(error.errors())
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, HeartlineError):
        status, message = next((code for kind, code in _STATUSES if isinstance(error, kind)), 500), str(error)
    else:
        status, message = 500, "The server failed, and its log says why."
    if request.headers.get("accept-language", "").lower().startswith("zh"):
        message = with_chinese(message)
    param, code = (error.param, error.code) if isinstance(error, Refusal) else (None, None)
    kind = _TYPES.get(status, "invalid_request_error" if status < 500 else "server_error")
    problem = Problem(message=storable(message), type=kind, param=param, code=code or _CODES.get(status))
    return status, Failure(error=problem)


async def error_response(request: Request, error: Exception) -> JSONResponse:
    status, body = failure(request, error)
    own = error.headers if isinstance(error, HTTPException) else None
    return JSONResponse(body.model_dump(), status, {**_HEADERS.get(status, {}), **(own or {})})


async def wrong_method(request: Request, error: Exception) -> JSONResponse:
    """Starlette's Allow names only the first of the routes that share a path."""
    response = await error_response(request, error)
    for path, operations in request.app.openapi()["paths"].items():
        if compile_path(path)[0].match(request.scope["path"]):
            methods = [*operations, *(["head"] if "get" in operations else [])]
            response.headers["Allow"] = ", ".join(sorted(methods)).upper()
    return response
