"""The HTTP API. `create_api(predictor)` is an ASGI app whose paths begin with /api; `server.site` guards it."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool

from foretext.errors import ForetextError
from foretext.predict.loading import included_languages
from foretext.predict.predictor import Predictor
from foretext.serve.bodies import JsonRoute
from foretext.serve.client import client_script, source
from foretext.serve.languages import Languages
from foretext.serve.schema import (
    MAX_BODY,
    MAX_CHECKED,
    MAX_SCORED,
    Board,
    Cursor,
    Edits,
    Health,
    Letters,
    Mistakes,
    Passage,
    Problem,
    Question,
    Ranking,
    Score,
    Start,
    Suggestions,
    Writing,
    listed,
)

_QUERIES = {
    "suggest": "Complete the word in progress, or else give the next word",
    "predict": "The word after a phrase, whether or not it ends in a space",
    "phrases": "Suggestions of several words, where the model is confident",
}
_REFUSALS = {
    400: "The body is not JSON",
    403: "The Host or the Origin is not allowed",
    409: "The server's model or profile cannot answer this",
    413: f"The body is over {MAX_BODY:,} bytes",
    422: "A field is missing, unknown or out of range",
}
_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE_END = re.compile(r"\r\n?|\n")


def create_api(predictor: Predictor) -> FastAPI:
    api = FastAPI(
        title="foretext",
        summary="Next-word prediction.",
        version=version("foretext"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # both pages would load from a CDN
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={ForetextError: _cannot_answer},
    )

    def post(name: str, summary: str, endpoint: Callable[..., Any], answer: type) -> None:
        api.router.add_api_route(
            f"/api/{name}",
            endpoint,
            methods=["POST"],
            operation_id=name,
            summary=summary,
            response_model=answer,
            responses={status: {"model": Problem, "description": why} for status, why in _REFUSALS.items()},
            route_class_override=JsonRoute,
        )

    languages = Languages(predictor)
    post(
        "edits", "What to offer at a cursor: words, corrections and phrases, ready to apply", _editing(languages), Edits
    )
    for name, summary in _QUERIES.items():
        post(name, summary, _suggesting(languages, name), Suggestions)
    post("letters", "The probability of each character coming next", _spelling(languages), Letters)
    post("rank", "Some given words, phrases or marks, likeliest first", _ranking(languages), Ranking)
    post("check", "The likely mistakes in a text, with their replacements", _checking(languages), Mistakes)
    post("score", "The probability of each line of a text", _scoring(languages), Score)

    @api.get("/api/health", operation_id="health", summary="That the server is up, and what it serves")
    async def health() -> Health:
        model, neural, profile = predictor.model, predictor.neural is not None, predictor.profile is not None
        codes = list(included_languages())
        return Health(order=model.order, method=str(model.method), neural=neural, profile=profile, languages=codes)

    script = f"(() => {{\n{client_script()}{source('textarea.js')}}})();\n"  # one scope, so that a page gains one name

    @api.get("/api/textarea.js", include_in_schema=False)
    async def textarea() -> Response:
        return Response(script, media_type="text/javascript")

    return api


def _suggesting(languages: Languages, name: str) -> Callable[[Question], Awaitable[Response]]:
    measure = "score" if languages.predictor([]).model.method.scores_only else "probability"

    async def endpoint(body: Question) -> Response:
        def ask(predictor: Predictor) -> Response:
            found = getattr(predictor, name)(_whole(body.text), body.k, _whole(body.context))
            return _json({"suggestions": [each._asdict() for each in found], "measure": measure})

        return await _answer(ask, languages, listed(body.language))

    return endpoint


def _editing(languages: Languages) -> Callable[[Cursor], Awaitable[Response]]:
    async def endpoint(body: Cursor) -> Response:
        def ask(predictor: Predictor) -> Response:
            found = predictor.edits(_whole(body.before), _whole(body.after), body.k, _whole(body.context))
            return _json({"edits": [each._asdict() for each in found]})

        return await _answer(ask, languages, listed(body.language))

    return endpoint


def _spelling(languages: Languages) -> Callable[[Start], Awaitable[Response]]:
    async def endpoint(body: Start) -> Response:
        def ask(predictor: Predictor) -> Response:
            return _json({"letters": predictor.letters(_whole(body.text), _whole(body.context))})

        return await _answer(ask, languages, listed(body.language))

    return endpoint


def _ranking(languages: Languages) -> Callable[[Board], Awaitable[Response]]:
    def ask(body: Board) -> Response:
        predictor, candidates = languages.predictor(listed(body.language)), list(map(_whole, body.candidates))
        found = predictor.rank(_whole(body.text), candidates, _whole(body.context))
        return _json({"ranking": [{"candidate": each, "probability": value} for each, value in found]})

    async def endpoint(body: Board) -> Response:
        return await run_in_threadpool(ask, body)  # Many phrases would hold up other requests.

    return endpoint


async def _answer(ask: Callable[[Predictor], Response], languages: Languages, codes: list[str]) -> Response:
    """A query of the model alone runs on the event loop, since threads that compete for the GIL are far slower.

    A neural model, a profile's database or the opening of another language could hold up other requests there.
    """
    own = languages.predictor([])
    if codes or own.neural is not None or own.profile is not None:
        return await run_in_threadpool(lambda: ask(languages.predictor(codes)))
    # Giving way before and after makes waiting requests run their queries back to back, with the CPU's caches warm.
    await asyncio.sleep(0)
    response = ask(own)
    await asyncio.sleep(0)
    return response


def _checking(languages: Languages) -> Callable[[Writing], Awaitable[Response]]:
    # Checks have threads of their own, so that however many wait, they never use up those that answer keys.
    threads = ThreadPoolExecutor(2)

    def check(text: str, codes: list[str]) -> Response:
        return _json({"mistakes": [each._asdict() for each in languages.predictor(codes).check(_whole(text))]})

    async def endpoint(body: Writing) -> Response:
        if len(body.text) > MAX_CHECKED:
            raise HTTPException(422, f"text: At most {MAX_CHECKED:,} characters are checked at once. Send it in parts.")
        return await asyncio.wrap_future(threads.submit(check, body.text, listed(body.language)))

    return endpoint


def _scoring(languages: Languages) -> Callable[[Passage], Awaitable[Response]]:
    def score(lines: list[str], codes: list[str]) -> list[float]:
        model, *others = languages.alone(codes).models
        if others:
            raise ForetextError("A score is one model's. Name one `language`.")
        return [model.score(line) for line in lines]

    async def endpoint(body: Passage) -> Response:
        if len(body.text) > MAX_SCORED:
            raise HTTPException(422, f"text: At most {MAX_SCORED:,} characters are scored at once. Send it in parts.")
        lines = _LINE_END.split(_whole(body.text))
        if len(lines) > 1 and not lines[-1]:
            lines.pop()
        scores = await run_in_threadpool(score, lines, listed(body.language))
        return _json({"log10_probability": sum(scores), "lines": scores})

    return endpoint


def _whole(text: str) -> str:
    """JavaScript can cut an emoji in half. Each half becomes U+FFFD, so offsets hold and the answer is valid UTF-8."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _json(content: object, status: int = 200) -> Response:
    return Response(to_json(content), status, media_type="application/json")


async def _cannot_answer(request: Request, error: Exception) -> Response:
    return _json({"detail": str(error)}, 409)
