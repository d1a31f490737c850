"""Serves the demo with safe settings, whatever Gradio's environment variables say."""

from collections.abc import Mapping
from contextlib import suppress

from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse

from ..summarizer import Summarizer
from .api import Api
from .routes import build_routes
from .service import Service
from .uploads import MAX_FILE_BYTES

_MOST_REQUEST_BYTES = 2 * MAX_FILE_BYTES
_AT_ONCE = 16


def serve(models: Mapping[str, Summarizer], *, host: str, port: int | None) -> None:
    """Runs until it is interrupted. The first model is the default."""
    api = Api(service := Service(models))
    blocks = api.blocks().queue(default_concurrency_limit=_AT_ONCE, max_size=20 * _AT_ONCE)
    _, address, _ = blocks.launch(
        server_name=host,
        server_port=port,
        share=False,
        app_kwargs={
            "routes": build_routes(service, api),  # which come before Gradio's own
            "middleware": [Middleware(RequestBodyLimitMiddleware, max_body_size=_MOST_REQUEST_BYTES)],
            "exception_handlers": {ValueError: _explain, ClientDisconnect: _explain},
        },
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        mcp_server=False,
        quiet=True,
        prevent_thread_lock=True,
    )
    print(f"The demo is at {address} (Ctrl+C stops it)", flush=True)
    with suppress(KeyboardInterrupt):
        blocks.block_thread()


def _explain(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"error": str(error)}, 400)
