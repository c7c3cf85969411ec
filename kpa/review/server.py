"""The server behind `kpa review`. Its handlers never yield while they work, so changes are taken one at a time."""

import gc
import secrets
import socket
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from kpa.errors import KpaError
from kpa.review import views
from kpa.review.changes import Posted, steps_for
from kpa.review.desk import Desk

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class _Asked(msgspec.Struct, forbid_unknown_fields=True):
    """What a view may be asked for."""

    code: str = ""
    row: int = 0
    unmatched: bool = False
    blind: bool = False
    skipped: dict[str, list[int]] = msgspec.field(default_factory=dict)


_VIEWS: dict[str, Callable[[Desk, _Asked], views.View]] = {
    "texts": lambda desk, _: views.texts(desk),
    "counts": lambda desk, asked: views.counts(desk, asked.code),
    "comments": lambda desk, asked: views.comments(desk, asked.code, asked.unmatched),
    "codes": lambda desk, asked: views.codes_of(desk, asked.row),
    "offers": lambda desk, _: views.offered(desk),
    "question": lambda desk, asked: views.question(desk, asked.code, asked.skipped),
    "audit": lambda desk, asked: views.next_audit(desk, asked.blind),
}


def make_ready(desk: Desk) -> None:
    """Do now what the analyst would otherwise wait for between two questions."""
    views.counts(desk)
    views.question(desk)
    # A full collection of garbage visits several objects for each comment: a third of a second at 100,000.
    gc.freeze()


class Server:
    """It listens from the start, on loopback only. Every path begins with a token that only `address` tells."""

    def __init__(self, desk: Desk, port: int) -> None:
        try:
            self._socket = socket.create_server((HOST, port))
        except (OSError, OverflowError) as error:
            raise KpaError(f"Cannot listen on port {port}: {error}. Name another --port, or leave it out.") from None
        self._desk, self._token, self._port = desk, secrets.token_urlsafe(24), self._socket.getsockname()[1]
        self.address = f"http://{HOST}:{self._port}/{self._token}/"

    def run(self) -> None:
        """Until Ctrl-C or SIGTERM."""
        app = web.Application(middlewares=[self._guard])
        app.router.add_get("/{token}/", self._page)
        app.router.add_get("/{token}/{package:report|review}/scripts/{name:[a-z]+}.js", self._script)
        app.router.add_post(f"/{{token}}/{{view:{'|'.join(_VIEWS)}}}", self._view)
        app.router.add_post("/{token}/change", self._change)
        app.router.add_post("/{token}/save", self._save)
        web.run_app(app, sock=self._socket, print=None, access_log=None, shutdown_timeout=1)

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host, token = request.headers.get("Host"), request.path.lstrip("/").partition("/")[0]
        response: web.StreamResponse
        if host not in (f"{HOST}:{self._port}", f"localhost:{self._port}"):
            response = _error(403, "This server answers only at the address that kpa review printed.")
        elif request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            response = _error(403, "This server answers only its own page.")
        elif not secrets.compare_digest(token.encode(errors="replace"), self._token.encode()):
            response = _error(403, "The address lacks its token. Open the whole address that kpa review printed.")
        else:
            response = await self._with_errors(request, handler)
        response.headers.update(_HEADERS)
        return response

    async def _page(self, _: web.Request) -> web.Response:
        return web.Response(body=views.page(self._desk).encode(errors="replace"), content_type="text/html")

    async def _script(self, request: web.Request) -> web.Response:
        file = files(f"kpa.{request.match_info['package']}") / "scripts" / f"{request.match_info['name']}.js"
        if not file.is_file():
            raise web.HTTPNotFound
        return web.Response(body=file.read_bytes(), content_type="text/javascript")

    async def _view(self, request: web.Request) -> web.Response:
        asked = msgspec.json.decode(await request.read(), type=_Asked)
        return self._answer(_VIEWS[request.match_info["view"]](self._desk, asked))

    async def _change(self, request: web.Request) -> web.Response:
        posted, desk = msgspec.json.decode(await request.read(), type=Posted), self._desk
        with desk.held():
            if posted.version != desk.version:
                return self._answer({"error": "This review has changed since that version."}, 409)
            desk.take(*steps_for(posted.change, desk))
        return self._answer({})

    async def _save(self, _: web.Request) -> web.Response:
        self._desk.save()
        make_ready(self._desk)
        return self._answer({})

    def _answer(self, view: dict[str, Any], status: int = 200) -> web.Response:
        """By the version, a page tells that it was refused for being out of date."""
        return web.json_response(view | {"version": self._desk.version}, status=status)

    async def _with_errors(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except (KpaError, msgspec.DecodeError, UnicodeError) as error:
            return self._answer({"error": str(error)}, 400)
        except OSError as error:
            return _error(507, f"The files were not written: {error}. They are as they were, and no decision is lost.")


def _error(status: int, message: str) -> web.Response:
    return web.json_response({"error": message}, status=status)
