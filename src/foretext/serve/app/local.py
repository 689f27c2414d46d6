"""The owner's routes: for the profile, the settings and uploads. A public server has none of them.

They are plain requests, not Shiny inputs: Shiny sends its inputs again on reconnecting, and handles one at a time.
"""

from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Header, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from foretext.errors import ChoiceNeeded, ForetextError
from foretext.predict.predictor import Predictor
from foretext.profile.database import DamagedProfile
from foretext.profile.exchange import export_profile
from foretext.profile.settings import read_settings
from foretext.serve.app.messages import UNREADABLE, Action, Change, Draft, FileChoices
from foretext.serve.app.secret import Secret
from foretext.serve.app.session import PageSession
from foretext.serve.app.uploads import received
from foretext.serve.writer.predictors import Predictors
from foretext.serve.writer.profile import WriterProfile
from foretext.serve.writer.shared import Shared
from foretext.text.blocking import rule_key

_LISTED = 50
Choices = Annotated[FileChoices, Query()]


def local_routes(pages: Mapping[str, PageSession], shared: Shared, secret: Secret) -> FastAPI:
    """Each request has the token in its Authorization header. Those that concern one page name its `session`."""
    own_profile, offensive = shared.profile, shared.default.first.offensive

    async def as_owner(authorization: Annotated[str, Header()] = "") -> AsyncIterator[None]:
        if not secret.admits(authorization.removeprefix("Bearer ")):
            raise HTTPException(403, "Open the address that `foretext app` printed, with its token.")
        with own_profile.watching():
            yield

    def page_of(session: str) -> PageSession:
        if session not in pages:
            raise ForetextError("The page has lost its connection. Try again in a moment.")
        return pages[session]

    routes = FastAPI(
        openapi_url=None,
        dependencies=[Depends(as_owner)],
        exception_handlers=dict.fromkeys([ForetextError, RequestValidationError, ClientDisconnect], _refuse),
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )

    @routes.post("/profile")
    async def act(body: Action, session: str) -> dict[str, Any]:
        page = page_of(session)
        ticket = await run_in_threadpool(_act, own_profile, body)
        if body.action == "erase":
            for each in list(pages.values()):
                await each.use(None)
        return await run_in_threadpool(_listing, own_profile, page, body.prefix) | {"ticket": ticket}

    @routes.post("/draft")
    def draft(body: Draft) -> dict[str, int]:
        return {"words": own_profile.learn([(each.before, each.text, each.after) for each in body.passages], body.id)}

    @routes.post("/export")
    def export() -> Response:
        if (opened := own_profile.existing()) is None:
            raise ForetextError("There is no profile to export. Switch it on first.")
        return Response(export_profile(opened), media_type="application/json")

    @routes.post("/import")
    async def merge(request: Request, choices: Choices) -> dict[str, int]:
        async with received(request, choices) as upload:
            return {"words": await run_in_threadpool(upload.merge, own_profile.switched_on())}

    @routes.post("/document")
    async def document(request: Request, choices: Choices) -> dict[str, int | str]:
        async with received(request, choices) as upload:
            words = await run_in_threadpool(upload.teach, own_profile.switched_on())
        return {"words": words, "omissions": upload.omissions}

    @routes.post("/corpus")
    async def corpus(request: Request, choices: Choices) -> dict[str, int | str]:
        async with received(request, choices) as upload:
            model = await run_in_threadpool(upload.train)
        await page_of(choices.session).use(Predictors(Predictor(model, offensive=offensive), choices.name))
        return {"words": model.vocabulary.size, "omissions": upload.omissions}

    @routes.post("/untrain")
    async def untrain(session: str) -> None:
        await page_of(session).use(None)

    @routes.post("/settings")
    async def settings(body: Change, session: str = "") -> dict[str, Any]:
        """Gives the open invitations, and the state of the neural model, which the page polls while it loads."""
        if changes := {name: value for name, value in body if name not in ("neural", "neural_size") and value}:
            await run_in_threadpool(shared.change_settings, **changes)
            if body.languages and session in pages:  # or the model of an upload would go on hiding them
                pages[session].writer.upload = None
            for each in list(pages.values()):
                await each.follow_settings()
        return await run_in_threadpool(_switch_neural, shared, body)

    return routes


def _switch_neural(shared: Shared, body: Change) -> dict[str, Any]:
    if body.neural_size and not shared.overrides.neural:
        shared.neural.choose(body.neural_size)
    if body.neural is not None and not shared.overrides.neural:
        shared.neural.switch(body.neural)
    settings = read_settings()
    return {"neural": shared.neural.status(settings), "invitations": shared.invitations(settings)}


def _act(own_profile: WriterProfile, body: Action) -> str | None:
    """A removal gives a ticket, which "undo" takes."""
    if body.action in ("forget", "remove"):
        return own_profile.remove(body.value, entry=body.action == "remove")
    if body.action == "undo":
        own_profile.undo(body.value)
    elif body.action == "switch":
        own_profile.switch(body.value)
    elif body.action == "erase":
        own_profile.erase()
    elif body.action == "add":
        own_profile.add(body.value, body.shortcut)
    elif body.action == "keep":
        own_profile.keep(body.value)
    elif body.action != "list":
        own_profile.change(body.action, body.value)
    return None


def _listing(own_profile: WriterProfile, page: PageSession, prefix: str) -> dict[str, Any]:
    """What the Profile page shows. Of words and entries it gives one more than are listed, to show that there are."""
    listing: dict[str, Any] = {"listed": _LISTED, "words": [], "waiting": [], "rules": [], "entries": []}
    with suppress(DamagedProfile), own_profile.watching():
        if profile := own_profile.existing():
            rules, why_not, sought = profile.rules(), page.writer.predictor().why_not, prefix.casefold()
            entries = [each for each in profile.entries() if sought in f"{each.text} {each.shortcut or ''}".casefold()]
            words = [
                {"word": word, "uses": uses, "blocked": rules.get(rule_key(word)) is False, "reason": why_not(word)}
                for word, uses in profile.words(_LISTED + 1, prefix)
            ]
            listing |= {"words": words, "rules": sorted(rules.items()), "entries": entries[: _LISTED + 1]}
            listing["waiting"] = page.writer.predictor().waiting()[: _LISTED + 1]
    return listing | {"state": own_profile.state}


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, ChoiceNeeded):
        return JSONResponse({"detail": error.problem, "option": error.option, "choices": error.choices}, 400)
    return JSONResponse({"detail": str(error) if isinstance(error, ForetextError) else UNREADABLE}, 400)
