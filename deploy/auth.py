"""Who may use a deployment. For another identity provider, change `authenticate` alone."""

import os

import jwt
from langgraph_sdk import Auth

SHORTEST_SECRET = 32

SECRET = os.environ.get("HEARTLINE_AUTH_SECRET", "")

auth = Auth()


@auth.authenticate
async def authenticate(headers: dict) -> Auth.types.MinimalUserDict:
    """A bearer JWT that your own sign-in service has signed. Its `sub` owns the memory."""
    # Refused here and not on import: Aegra would go on without an auth module that fails to load.
    if len(SECRET) < SHORTEST_SECRET:
        raise Auth.exceptions.HTTPException(
            401, f"The server needs HEARTLINE_AUTH_SECRET, of {SHORTEST_SECRET} characters or more."
        )
    # LangGraph's server gives the headers as bytes, and Aegra as text.
    header = headers.get("authorization") or headers.get(b"authorization", b"").decode("latin-1")
    token, key = header.partition(" ")[2], jwt.Key.from_secret(SECRET)
    try:
        claims = jwt.decode(token, key, ["HS256"], options={"require": ["exp", "sub"]})
    except jwt.InvalidTokenError:
        raise Auth.exceptions.HTTPException(401, "The bearer token is missing, wrong or expired.") from None
    if claims["sub"].strip() in ("", "anonymous"):
        raise Auth.exceptions.HTTPException(401, "The token names no user.")
    return {"identity": claims["sub"], "is_authenticated": True}


@auth.on
async def refuse_the_rest(ctx: Auth.types.AuthContext, value: dict) -> bool:
    """Crons, the store, and changes to assistants, which all users share."""
    return False


@auth.on.threads
async def own_threads_only(ctx: Auth.types.AuthContext, value: dict) -> Auth.types.FilterType:
    owned = {"owner": ctx.user.identity}
    if value.get("metadata") is None:
        value["metadata"] = {}
    value["metadata"].update(owned)  # In place: the server keeps its own reference.
    return owned


@auth.on(resources="assistants", actions=["read", "search"])
async def see_assistants(ctx: Auth.types.AuthContext, value: dict) -> bool:
    return True
