"""The routes for the profile and for uploads. A public server has none of them.

They are plain requests, not Shiny inputs: Shiny sends its inputs again on reconnecting, and handles one at a time.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from fastapi import Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from foretext.corpus.decoding import passages
from foretext.corpus.sources import Source
from foretext.errors import ForetextError
from foretext.predict.predictor import Predictor
from foretext.profile.exchange import export_profile, import_profile
from foretext.serve.app.keeper import Keeper
from foretext.serve.app.predictors import Predictors
from foretext.serve.app.session import Text, Visit
from foretext.serve.app.uploads import limited, received, text_of, train

Name = Annotated[str, Query(min_length=1, max_length=255)]


class Action(BaseModel):
    action: Literal["list", "switch", "forget", "block", "allow", "erase"]
    value: Text = ""
    prefix: Text = ""


class Passage(BaseModel):
    before: Text
    text: Text


class Draft(BaseModel):
    id: str = Field(min_length=8)
    passages: list[Passage]


def local_routes(visits: Mapping[str, Visit], keeper: Keeper) -> FastAPI:
    """Each path begins with the secret id of an open session."""

    async def visit_of(session: str) -> Visit:
        if session not in visits:
            raise ForetextError("The page has lost its connection. Try again in a moment.")
        return visits[session]

    routes = FastAPI(
        openapi_url=None,
        dependencies=[Depends(visit_of)],
        exception_handlers=dict.fromkeys([ForetextError, RequestValidationError, ClientDisconnect], _refuse),
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )

    @routes.post("/{session}/profile")
    def profile(body: Action) -> dict[str, Any]:
        if body.action != "list":
            keeper.act(body.action, body.value)
        return keeper.listing(body.prefix)

    @routes.post("/{session}/draft")
    def draft(body: Draft) -> dict[str, int]:
        return {"words": keeper.learn([(each.before, each.text) for each in body.passages], body.id)}

    @routes.post("/{session}/export")
    def export() -> Response:
        if (opened := keeper.existing()) is None:
            raise ForetextError("There is no profile to export. Switch it on first.")
        return Response(export_profile(opened), media_type="application/json")

    @routes.post("/{session}/import")
    async def merge(request: Request, name: Name) -> dict[str, int]:
        async with received(request, name) as path:
            text = limited(passages(Source(path)), path)
            return {"words": await run_in_threadpool(import_profile, keeper.switched_on(), text, name)}

    @routes.post("/{session}/document")
    async def document(request: Request, name: Name, column: str = "") -> dict[str, int]:
        async with received(request, name) as path:
            lines = (line for passage in text_of(path, column) for line in passage.split("\n") if line.strip())
            return {"words": await run_in_threadpool(keeper.switched_on().learn_document, lines)}

    @routes.post("/{session}/corpus")
    async def corpus(request: Request, session: str, name: Name, column: str = "") -> None:
        async with received(request, name) as path:
            model = await run_in_threadpool(train, path, column)
        visit = await visit_of(session)
        await visit.use(Predictors(Predictor(model, offensive=visit.shared.first.offensive), keeper, name))

    @routes.post("/{session}/untrain")
    async def untrain(session: str) -> None:
        visit = await visit_of(session)
        await visit.use(visit.shared)

    return routes


async def _refuse(request: Request, error: Exception) -> Response:
    unreadable = "The page sent something that the server cannot read. Reload it."
    return JSONResponse({"detail": str(error) if isinstance(error, ForetextError) else unreadable}, 400)
