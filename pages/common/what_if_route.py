"""Scores a row as it is edited. A rerun for each keystroke would take several times as long."""

import json
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from engine.errors import InputError

_MOST_BYTES = 100_000


@dataclass(eq=False)
class Endpoint:
    """Answers whoever has its unguessable token, for as long as a session holds it. It changes nothing."""

    answer: Callable[[Mapping[str, str]], str]
    token: str = field(default_factory=secrets.token_urlsafe)

    def __post_init__(self) -> None:
        _endpoints[self.token] = self


_endpoints: WeakValueDictionary[str, Endpoint] = WeakValueDictionary()


async def reply(request: Request) -> Response:
    if (endpoint := _endpoints.get(request.path_params["token"])) is None:
        return Response(status_code=404)
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or int(length) > _MOST_BYTES:
        return Response(status_code=413)
    try:
        entered = json.loads(await request.body())
    except ValueError:
        entered = None
    if not isinstance(entered, dict) or not all(isinstance(text, str) for text in entered.values()):
        return Response(status_code=400)
    try:
        return JSONResponse({"text": await run_in_threadpool(endpoint.answer, entered)})
    except InputError as error:
        return JSONResponse({"text": str(error), "isRefused": True})
