"""Serves the explorer's scripts, and its scores, which are too bulky to send with every rerun of the page."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from engine.views.explorer import assets

from . import what_if_route

FOLDER = "explorer-files"
# Compressing megabytes for every request takes longer than sending them.
_UNCOMPRESSED = {"Content-Encoding": "identity"}


@dataclass(frozen=True, eq=False)
class Offer:
    """Scores that can be fetched with an unguessable token, for as long as a session holds the offer."""

    pack: Callable[[], bytes]
    token: str = field(default_factory=secrets.token_urlsafe)

    def __post_init__(self) -> None:
        _offers[self.token] = self


_offers: WeakValueDictionary[str, Offer] = WeakValueDictionary()


def script_address(name: str) -> str:
    """Relative to a page, so that it holds under any base path."""
    return f"{FOLDER}/scripts/{assets.version()}/{name}"


def loader(name: str) -> str:
    """A component's script, which hands over to that module's `render`.

    Calls that wait for the same module may resume in any order, so each draws the latest data and not its own.
    """
    return f"""
export default async function (component) {{
  component.parentElement.latestCall = component;
  const {{ render }} = await import(new URL("{script_address(name)}", location.href));
  render(component.parentElement.latestCall);
}}
"""


def _script(request: Request) -> Response:
    path = {**assets.modules(), "plotly.js": assets.PLOTLY_BUNDLE}.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", **_UNCOMPRESSED}
    return FileResponse(path, media_type="text/javascript", headers=headers)


def _scores(request: Request) -> Response:
    offer = _offers.get(request.path_params["token"])
    if offer is None:
        return Response(status_code=404)
    headers = {"Cache-Control": "no-store", **_UNCOMPRESSED}
    return Response(offer.pack(), media_type="application/octet-stream", headers=headers)


ROUTES = [
    Route(f"/{{base:path}}{FOLDER}/scripts/{{version}}/{{name}}", _script),
    Route(f"/{{base:path}}{FOLDER}/scores/{{token}}", _scores),
    Route(f"/{{base:path}}{FOLDER}/what-if/{{token}}", what_if_route.reply, methods=["POST"]),
]
