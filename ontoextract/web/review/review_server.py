"""The server behind `review --serve`: one static page, the queue as JSON, and a route for decisions."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import asdict
from http import HTTPStatus
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ontoextract.errors import OntoextractError, UsageError
from ontoextract.services.review import ReviewEntry
from ontoextract.services.review_cards import review_cards
from ontoextract.services.review_decisions import Decision, apply_decision
from ontoextract.store.db.ledger import require_store
from ontoextract.store.writer import StoreBusyError
from ontoextract.web.pages.rendering import ASSETS_FOLDER
from ontoextract.web.review.local_guard import API_PATH, LocalGuard
from ontoextract.web.server import listen, run_app

_LOOPBACK = "127.0.0.1"
_REVIEW_ASSETS = Path(__file__).with_name("assets")

ReadQueue = Callable[[], list[ReviewEntry]]


def serve_review(store: Path, read_queue: ReadQueue, port: int, on_listening: Callable[[str], None]) -> None:
    """Serve the queue until the process is told to stop. `on_listening` receives the URL, which holds the token."""
    require_store(store)
    token = secrets.token_urlsafe(24)
    listener = listen(_LOOPBACK, port)
    # A fragment is never sent, so the token reaches no log and no Referer.
    on_listening(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/#{token}")
    run_app(create_review_app(store, read_queue, token), listener)


def create_review_app(store: Path, read_queue: ReadQueue, token: str) -> Starlette:
    """Return the application. It opens the store anew for each request, and so holds no lock between them."""
    one_writer = threading.Lock()

    def page(_request: Request) -> Response:
        return FileResponse(_REVIEW_ASSETS / "review.html")

    def queue(_request: Request) -> Response:
        return JSONResponse([asdict(card) for card in review_cards(store, read_queue())])

    def write(decision: Decision) -> Response:
        with one_writer:
            report = apply_decision(store, decision)
        changes = [change.as_json() for change in report.changes]
        return JSONResponse({"number": report.number, "changes": changes, "warnings": report.warnings})

    async def decide(request: Request) -> Response:
        try:
            decision = Decision.from_json(await request.json())
        except ValueError as error:
            raise UsageError(f"the decision is not JSON: {error}") from None
        return await run_in_threadpool(write, decision)

    return Starlette(
        routes=[
            Route("/", page),
            Route(f"{API_PATH}queue", queue),
            Route(f"{API_PATH}decisions", decide, methods=["POST"]),
            Mount("/assets", StaticFiles(directory=ASSETS_FOLDER)),
            Mount("/review", StaticFiles(directory=_REVIEW_ASSETS)),
        ],
        middleware=[Middleware(LocalGuard, token=token)],
        exception_handlers={OntoextractError: _error_response},
    )


async def _error_response(_request: Request, error: Exception) -> Response:
    is_busy = isinstance(error, StoreBusyError)
    return JSONResponse({"error": str(error)}, HTTPStatus.SERVICE_UNAVAILABLE if is_busy else HTTPStatus.BAD_REQUEST)
