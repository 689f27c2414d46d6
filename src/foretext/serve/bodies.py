"""Read a request's JSON within the size limit, and refuse a bad one without quoting it."""

import json
from collections.abc import Callable, Coroutine
from typing import Any, get_type_hints

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect

from foretext.serve.schema import MAX_BODY

_TOO_LARGE = f"The body is over {MAX_BODY:,} bytes. Send only the end of the text."


class JsonRoute(APIRoute):
    """A route for `async def endpoint(body: Model) -> Response`.

    FastAPI still writes the schema. Its own handler is not used, as it echoes a bad request, and its dependency
    solver takes longer than a query.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        endpoint, kind = self.endpoint, get_type_hints(self.endpoint)["body"]

        async def handle(request: Request) -> Response:
            response: Response = await endpoint(_parse(await _read(request), kind))
            return response

        return handle


async def _read(request: Request) -> bytes:
    if int(request.headers.get("content-length", 0)) > MAX_BODY:
        raise HTTPException(413, _TOO_LARGE)
    body = bytearray()
    try:
        async for chunk in request.stream():  # a chunked body declares no length
            body += chunk
            if len(body) > MAX_BODY:
                raise HTTPException(413, _TOO_LARGE)
    except ClientDisconnect:
        raise HTTPException(400, "The body was cut short.") from None
    return bytes(body)


def _parse(body: bytes, kind: type[BaseModel]) -> BaseModel:
    try:
        return kind.model_validate(json.loads(body))  # Pydantic's own parser refuses half of a surrogate pair
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] and first["loc"][0] in kind.model_fields:
            raise HTTPException(422, f"{first['loc'][0]}: {first['msg'].removeprefix('Value error, ')}.") from None
        raise HTTPException(422, f"Send a JSON object with only these keys: {', '.join(kind.model_fields)}.") from None
    except (ValueError, RecursionError):
        raise HTTPException(400, 'The body is not JSON in UTF-8. Send, for example, {"text": "I want to"}.') from None
