"""The web app of `class review`. It listens on the loopback address, and needs its token."""

import logging
import secrets
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

import flask
import msgspec
from flask import Response, request
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct
from werkzeug.serving import make_server

from autograder.classroom.gradebook.folder import ATTACHMENTS
from autograder.classroom.marking.documents import PICTURES
from autograder.errors import AutograderError, InputError
from autograder.review import saving, views
from autograder.review.actions import AnyAction
from autograder.review.compare import side_by_side
from autograder.review.store import Store
from autograder.text import printable

ADDRESS = "127.0.0.1"
# An answer is kept for the window that shows it, until that window has been silent for this long.
_HOLD_SECONDS = 90
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_Name = Annotated[str, Meta(max_length=100)]


class _Request(Struct):
    marker: _Name
    window: _Name
    do: AnyAction


class _Saving(Struct):
    group: str
    note: str


def make_app(store: Store, token: str, port: int) -> flask.Flask:
    """The token begins every path. A cookie would also be sent to this machine's other ports."""
    app = flask.Flask(__name__, static_url_path=f"/{token}/static")
    app.config["MAX_CONTENT_LENGTH"] = 2**20

    @app.before_request
    def admit() -> ResponseReturnValue | None:
        origin = f"http://{request.host}"
        # Without an Origin, a browser still says whether another site made it ask.
        site = request.headers.get("Sec-Fetch-Site", "none")
        if (
            secrets.compare_digest(request.path.split("/")[1].encode(), token.encode())
            and request.host in (f"{ADDRESS}:{port}", f"localhost:{port}")
            and request.headers.get("Origin", origin) == origin
            and (site in ("none", "same-origin") or request.endpoint == "page")
        ):
            return None
        return Response("Open the address that `class review` printed.", 403, mimetype="text/plain")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(AutograderError)
    @app.errorhandler(msgspec.MsgspecError)
    @app.errorhandler(OSError)
    def refuse(error: Exception) -> ResponseReturnValue:
        return {"error": str(error)}, 400

    @app.get(f"/{token}/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get(f"/{token}/attachments/<name>")
    def attachment(name: str) -> Response:
        folder, shown = store.out.resolve() / ATTACHMENTS, name.endswith(PICTURES)
        kind = None if shown else "application/octet-stream"
        return flask.send_from_directory(folder, name, mimetype=kind, as_attachment=not shown)

    app.register_blueprint(_api(store), url_prefix=f"/{token}/api")
    return app


def _api(store: Store) -> flask.Blueprint:
    api = flask.Blueprint("api", __name__)
    # By window: the question and the student that it shows, and when it was last heard from.
    showing: dict[str, tuple[str, str]] = {}
    heard: dict[str, float] = {}

    @api.get("/overview")
    def overview() -> views.View:
        heard[request.args.get("window", "")] = time.monotonic()
        status = {"marker": store.marker, "problem": store.problem, "unwritten": store.unwritten}
        return views.overview(store.now) | status

    @api.get("/question")
    def question() -> views.View:
        """The answer with this `handle`, or else the next one to mark `after` that one."""
        now, id, window = store.now, request.args["id"], request.args.get("window", "")
        if not now.teams:
            raise InputError("Nobody has handed anything in.")
        if handle := request.args.get("handle"):
            student = now.student(handle)
        else:
            after = now.student(request.args["after"]) if request.args.get("after") else None
            taken = [
                student
                for other, (about, student) in list(showing.items())
                if other != window and about == id
                if time.monotonic() - heard[other] < _HOLD_SECONDS
            ]
            student = views.next_left(now, id, after, taken) or after or next(iter(now.teams))
        heard[window], showing[window] = time.monotonic(), (id, student)
        return views.question(now, id, student)

    @api.get("/groups")
    def groups() -> views.View:
        return views.groups(store.now)

    @api.get("/group")
    def group() -> views.View:
        now, handle = store.now, request.args.get("handle")
        return views.group(now, request.args["id"], now.student(handle) if handle else None)

    @api.get("/pairs")
    def pairs() -> views.View:
        return views.pairs(store.now)

    @api.get("/pair")
    def pair() -> views.View:
        now = store.now
        return side_by_side(now, *(now.student(request.args[key]) for key in ("id", "handle")))

    @api.get("/history")
    def history() -> views.View:
        return views.history(store.now, request.args.get("id", type=int))

    @api.post("/change")
    def change() -> views.View:
        asked = msgspec.json.decode(request.get_data(), type=_Request)
        marker = printable(asked.marker.strip()) or store.marker
        edits = store.change(marker, asked.window, lambda now: asked.do.edits(now, asked.window))
        return {"did": views.describe(store.now, edits)}

    @api.post("/reports")
    def reports() -> views.View:
        store.write_reports()
        return {"did": store.problem or f"Wrote the reports in {store.out}."}

    @api.post("/mistake")
    def mistake() -> views.View:
        asked = msgspec.json.decode(request.get_data(), type=_Saving)
        return {"did": saving.save(store.now, asked.group, asked.note)}

    return api


def serve(store: Store, port: int, announce: Callable[[str], None]) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    try:
        listener = socket.create_server((ADDRESS, port))
    except OSError as error:
        raise InputError(f"Cannot use port {port}: {error.strerror}. Leave out --port.") from None
    token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
    logging.getLogger("werkzeug").disabled = True  # it would print the token for each request
    app = make_app(store, token, port)
    server = make_server(ADDRESS, port, app, threaded=True, fd=listener.fileno())
    stop = threading.Event()
    tender = threading.Thread(target=store.tend, args=[stop], daemon=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listener, suppress(KeyboardInterrupt):
        tender.start()
        announce(f"http://{ADDRESS}:{port}/{token}/")
        server.serve_forever()
    stop.set()
    tender.join()
