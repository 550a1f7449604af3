"""/v1/models and /v1/chat/completions."""

from fastapi import APIRouter, Request, Response
from starlette.responses import JSONResponse

from heartline.characters import Character
from heartline.server.chat import shapes
from heartline.server.chat.answering import answer, character_named
from heartline.server.chat.reading import read_ask
from heartline.server.chat.request import read_completion
from heartline.server.dependencies import CurrentCompanion
from heartline.server.events import EventStream, while_connected

# OpenAI describes these, so the page's own description leaves them out.
router = APIRouter(prefix="/v1", include_in_schema=False)


@router.get("/models")
def models(companion: CurrentCompanion) -> shapes.Json:
    characters = {one.id: one for one in (companion.character, *companion.characters())}
    return {"object": "list", "data": [_model(one) for one in characters.values()]}


@router.get("/models/{name}")
def model(name: str, companion: CurrentCompanion) -> shapes.Json:
    return _model(character_named(companion, name).character)


@router.post("/chat/completions")
async def complete(request: Request) -> Response:
    body = read_completion(await request.body())
    ask = read_ask(body, request.headers, request.state.caller)
    pieces = answer(request.state.companion, body, ask)
    slot = request.app.state.service.replies.hold(ask.user)
    if body.stream:
        return EventStream(shapes.chunks(body, pieces), holding=slot)
    with slot:
        return JSONResponse(await while_connected(request.receive, shapes.whole(body, pieces)))


def _model(character: Character) -> shapes.Json:
    return {
        "id": character.id,
        "object": "model",
        "created": 0,
        "owned_by": "heartline",
        "name": character.name,
    }
