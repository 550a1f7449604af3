"""What a route may ask for. They are coroutines so that none costs a trip to a thread."""

from typing import Annotated, cast

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from heartline.companion import Companion
from heartline.server.access import Caller
from heartline.server.errors import Refusal
from heartline.server.service import Service

# The guard checks keys. This only tells the OpenAPI description about them.
BEARER = Depends(HTTPBearer(auto_error=False, description="Needed once any key has been made."))


async def _caller(request: Request) -> Caller:
    return cast(Caller, request.state.caller)


async def _owner(request: Request) -> Caller:
    if not (caller := await _caller(request)).is_owner:
        raise Refusal(403, "Only the server's owner may do this.")
    return caller


async def _companion(request: Request) -> Companion:
    return cast(Companion, request.state.companion)


async def _service(request: Request) -> Service:
    return cast(Service, request.app.state.service)


CurrentCaller = Annotated[Caller, Depends(_caller)]
Owner = Annotated[Caller, Depends(_owner)]
CurrentCompanion = Annotated[Companion, Depends(_companion)]
CurrentService = Annotated[Service, Depends(_service)]
