"""Serve a workspace to the one browser that has its address."""

import html
import logging
import secrets
import signal
import tempfile
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.serving import make_server

from covey.editor.workspace import Workspace
from covey.messages.errors import CoveyError
from covey.output.folder import is_out_of_date
from covey.output.reopening import refresh

_HOST = "127.0.0.1"
_LARGEST_REQUEST = 2**22
_IDLE_SECONDS = 20  # after the last edit, before the tables are written again
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def application(workspace: Workspace, token: str, edited: threading.Event) -> Flask:
    """Return the web application. The token is in the path, since every port gets a cookie."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST

    @app.before_request
    def let_in_only_the_page() -> None:
        own_host = f"{_HOST}:{request.environ['SERVER_PORT']}"
        origin = request.headers.get("Origin", f"http://{own_host}" * (request.method == "GET"))
        has_token = secrets.compare_digest(request.path.split("/")[1].encode(), token.encode())
        if not (has_token and request.host == own_host and origin == f"http://{own_host}"):
            abort(403, "Open the address that `covey open` printed.")

    @app.after_request
    def with_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(CoveyError)
    @app.errorhandler(OSError)
    def refuse(error: Exception) -> Any:
        return {"error": str(error)}, 409

    @app.get("/<_>/")
    def page(_: str) -> str:
        with workspace.lock:
            return workspace.page()

    @app.post("/<_>/edit")
    def edit(_: str) -> Any:
        with workspace.lock:
            try:
                return workspace.edit(request.get_json())
            except LookupError, TypeError:
                abort(400, "This is not an edit.")
            finally:
                edited.set()

    @app.post("/<_>/question")
    def question(_: str) -> Any:
        with workspace.lock:
            return workspace.question()

    @app.post("/<_>/search")
    def search(_: str) -> Any:
        with workspace.lock:
            return {"texts": workspace.search(str(request.get_json().get("query", "")))}

    return app


def serve(folder: Path, port: int, opens_browser: bool) -> None:
    """Serve until interrupted. The tables and the report follow whenever the editing pauses."""
    if not 0 <= port < 2**16:
        raise CoveyError(f"There is no port {port}. Choose one up to 65535, or leave it out.")
    token, edited, workspace = secrets.token_urlsafe(24), threading.Event(), Workspace(folder)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its lines would hold the token
    server = make_server(_HOST, port, application(workspace, token, edited), threaded=True)
    address = f"http://{_HOST}:{server.server_port}/{token}/"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="covey-") as private, suppress(KeyboardInterrupt):
        print(f"Serving {folder} at {address}\nPress Ctrl+C to stop.", flush=True)
        if opens_browser:
            # Other users can read a browser's command line, but not this file.
            door = Path(private, "open.html")
            door.write_text(f'<meta http-equiv="refresh" content="0; url={html.escape(address)}">')
            threading.Thread(target=webbrowser.open, args=[door.as_uri()], daemon=True).start()
        while edited.wait():
            edited.clear()
            if not edited.wait(_IDLE_SECONDS) and is_out_of_date(folder):
                refresh(folder)
    server.shutdown()
    with workspace.lock:
        if is_out_of_date(folder):
            refresh(folder)
