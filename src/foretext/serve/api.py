"""The HTTP API. `create_api(predictor)` is an ASGI app whose paths begin with /api; `server.site` guards it."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool

from foretext.errors import ForetextError
from foretext.predict.predictor import Predictor
from foretext.predict.suggestion import Suggestion
from foretext.serve.bodies import JsonRoute
from foretext.serve.schema import MAX_BODY, MAX_SCORED, Health, Passage, Problem, Question, Score, Suggestions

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

    for name, summary in _QUERIES.items():
        post(name, summary, _suggesting(predictor, name), Suggestions)
    post("score", "The probability of each line of a text", _scoring(predictor), Score)

    @api.get("/api/health", operation_id="health", summary="That the server is up, and what it serves")
    async def health() -> Health:
        model, neural, profile = predictor.model, predictor.neural is not None, predictor.profile is not None
        return Health(order=model.order, method=str(model.method), neural=neural, profile=profile)

    script = files("foretext.serve").joinpath("textarea.js").read_bytes()

    @api.get("/api/textarea.js", include_in_schema=False)
    async def textarea() -> Response:
        return Response(script, media_type="text/javascript")

    return api


def _suggesting(predictor: Predictor, name: str) -> Callable[[Question], Awaitable[Response]]:
    ask, measure = getattr(predictor, name), "score" if predictor.model.method.scores_only else "probability"
    # One query of the n-grams costs less than the trip to a thread. Anything else could hold up other requests.
    quick = predictor.neural is None and predictor.profile is None and name != "phrases"
    run = _run_in_turn if quick else run_in_threadpool

    async def endpoint(body: Question) -> Response:
        text = _whole(body.text)
        found = await run(ask, text, body.k)
        return _json({"suggestions": [each._asdict() for each in found], "measure": measure})

    return endpoint


async def _run_in_turn(ask: Callable[[str, int], list[Suggestion]], text: str, k: int) -> list[Suggestion]:
    """Giving way before and after makes waiting requests run their queries back to back, with the CPU's caches warm."""
    await asyncio.sleep(0)
    found = ask(text, k)
    await asyncio.sleep(0)
    return found


def _scoring(predictor: Predictor) -> Callable[[Passage], Awaitable[Response]]:
    async def endpoint(body: Passage) -> Response:
        if len(body.text) > MAX_SCORED:
            raise HTTPException(422, f"text: At most {MAX_SCORED:,} characters are scored at once. Send it in parts.")
        lines = _LINE_END.split(_whole(body.text))
        if len(lines) > 1 and not lines[-1]:
            lines.pop()
        # `score_many` would have the first request wait for Numba.
        scores = await run_in_threadpool(list, map(predictor.model.score, lines))
        return _json({"log10_probability": sum(scores), "lines": scores})

    return endpoint


def _whole(text: str) -> str:
    """JavaScript can cut an emoji in half. Each half becomes U+FFFD, so offsets hold and the answer is valid UTF-8."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _json(content: object, status: int = 200) -> Response:
    return Response(to_json(content), status, media_type="application/json")


async def _cannot_answer(request: Request, error: Exception) -> Response:
    return _json({"detail": str(error)}, 409)
