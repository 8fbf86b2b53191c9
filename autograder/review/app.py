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
from werkzeug.utils import secure_filename

from autograder import markup
from autograder.classroom.gradebook.folder import ATTACHMENTS
from autograder.classroom.marking.documents import PICTURES
from autograder.errors import AutograderError, InputError
from autograder.review import pdf, views
from autograder.review.actions import AnyAction
from autograder.review.compare import side_by_side
from autograder.review.snapshot import Snapshot
from autograder.review.store import Store
from autograder.text import printable

ADDRESS = "127.0.0.1"
# An answer is kept for the window that shows it, until that window has been silent for this long.
_HOLD_SECONDS = 90
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "style-src-attr 'unsafe-inline'; "  # formulas are laid out with it
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# An SVG file may hold a script, which must not run even if the file is opened by itself.
_ATTACHMENT_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_Name = Annotated[str, Meta(max_length=100)]


class _Request(Struct):
    marker: _Name
    window: _Name
    # The last row of the log that the page had taken in.
    seen: int
    do: AnyAction


def make_app(store: Store, token: str, port: int) -> flask.Flask:
    """Make the app, in which every path begins with the token.

    A cookie would not do, since it is also sent to this machine's other ports.
    """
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
        if request.endpoint == "attachment":
            response.headers["Content-Security-Policy"] = _ATTACHMENT_POLICY
        return response

    @app.errorhandler(AutograderError)
    @app.errorhandler(msgspec.MsgspecError)
    @app.errorhandler(OSError)
    def refuse(error: Exception) -> ResponseReturnValue:
        return {"error": str(error)}, 400

    @app.get(f"/{token}/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get(f"/{token}/markup.css")
    def style() -> Response:
        return Response(markup.style(), mimetype="text/css")

    @app.get(f"/{token}/attachments/<name>")
    def attachment(name: str) -> Response:
        shown, suffix = name.endswith(PICTURES), name.rpartition(".")[2]
        kind = "image/svg+xml" if suffix == "svg" else f"image/{suffix}"
        return flask.send_from_directory(
            store.out.resolve() / ATTACHMENTS,
            name,
            mimetype=kind if shown else "application/octet-stream",
            as_attachment=not shown,
            download_name=" ".join(request.args.get("as", name).split()),
        )

    app.register_blueprint(_api(store), url_prefix=f"/{token}/api")
    return app


def _api(store: Store) -> flask.Blueprint:
    api = flask.Blueprint("api", __name__)
    # By window: the question and the student that it shows, and when it was last heard from.
    showing: dict[str, tuple[str, str]] = {}
    heard: dict[str, float] = {}

    def page(view: Callable[[Snapshot], views.View]) -> Callable[[Snapshot], views.View]:
        """Serve a view under its name, with the last row of the log that it takes in."""

        def reply() -> views.View:
            now = store.now
            return view(now) | {"seen": now.state.rows[-1].id if now.state.rows else 0}

        api.add_url_rule(f"/{view.__name__}", view.__name__, reply)
        return view

    @page
    def overview(now: Snapshot) -> views.View:
        heard[request.args.get("window", "")] = time.monotonic()
        status = {"marker": store.marker, "problem": store.problem, "unwritten": store.unwritten}
        return views.overview(now) | status | {"revision": store.revision}

    @page
    def question(now: Snapshot) -> views.View:
        """Show the answer with this `handle`, or else the next one to mark `after` that one."""
        id, window = request.args["id"], request.args.get("window", "")
        if not now.teams:
            raise InputError("Nobody has handed anything in.")
        taken = [
            student
            for other, (about, student) in list(showing.items())
            if other != window and about == id
            if time.monotonic() - heard[other] < _HOLD_SECONDS
        ]
        if handle := request.args.get("handle"):
            student = now.student(handle)
        else:
            after = now.student(request.args["after"]) if request.args.get("after") else None
            student = views.next_left(now, id, after, taken) or after or next(iter(now.teams))
        heard[window], showing[window] = time.monotonic(), (id, student)
        return views.question(now, id, student)

    @page
    def answer(now: Snapshot) -> views.View:
        return views.answer(now, request.args["id"], now.student(request.args["handle"]))

    @page
    def more(now: Snapshot) -> views.View:
        return views.more(now, request.args["id"], now.student(request.args["handle"]))

    @page
    def pages(now: Snapshot) -> views.View:
        path = store.out / ATTACHMENTS / secure_filename(request.args["id"])
        return {"pages": pdf.pages(path), "most": pdf.MAX_PAGES}

    @page
    def group(now: Snapshot) -> views.View:
        handle = request.args.get("handle")
        return views.group(now, request.args["id"], now.student(handle) if handle else None)

    @page
    def pair(now: Snapshot) -> views.View:
        first, second = (now.student(request.args[key]) for key in ("id", "handle"))
        return side_by_side(now, first, second, names="names" in request.args)

    @page
    def history(now: Snapshot) -> views.View:
        return views.history(now, request.args.get("id", type=int))

    for listing in (views.groups, views.pairs, views.comments):
        page(listing)

    @api.post("/change")
    def change() -> views.View:
        asked = msgspec.json.decode(request.get_data(), type=_Request)
        marker = printable(asked.marker.strip()) or store.marker
        return {"did": store.change(marker, asked.window, asked.seen, asked.do)}

    @api.post("/reports")
    def reports() -> views.View:
        store.write_reports()
        return {"did": store.problem or f"Wrote the reports in {store.out}."}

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
    updater = threading.Thread(target=store.keep_up_to_date, args=[stop], daemon=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listener, suppress(KeyboardInterrupt):
        updater.start()
        announce(f"http://{ADDRESS}:{port}/{token}/")
        server.serve_forever()
    stop.set()
    updater.join()
