"""The HTTP API. `create_api(predictor)` is an ASGI app whose paths begin with /api; `server.site` guards it."""

import json
from importlib.metadata import version

from fastapi import FastAPI, Response
from starlette.concurrency import run_in_threadpool

from foretext.predict.predictor import Predictor
from foretext.serve.schema import MAX_BODY, Question, Suggestions


def create_api(predictor: Predictor) -> FastAPI:
    api = FastAPI(
        title="foretext",
        version=version("foretext"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        max_body_size=MAX_BODY,
    )
    measure = "score" if predictor.model.method.scores_only else "probability"

    def add(name: str) -> None:
        ask = getattr(predictor, name)

        async def answer(question: Question) -> Response:
            found = await run_in_threadpool(ask, question.text, question.k)
            return Response(
                json.dumps({"suggestions": [each._asdict() for each in found], "measure": measure}),
                media_type="application/json",
            )

        api.post(f"/api/{name}", response_model=Suggestions)(answer)

    for name in ("suggest", "predict", "phrases"):
        add(name)
    return api
