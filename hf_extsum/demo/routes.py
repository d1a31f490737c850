"""The addresses that the demo adds to Gradio's, and those of Gradio's that it closes."""

from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from anyio import from_thread, to_thread
from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from ..display.highlight import STYLE
from ..readers.formats import FORMATS
from ..text.language_table import LANGUAGES
from .api import PARAMETERS, Api
from .examples import load_examples
from .form import Form
from .rendering import render
from .service import MAX_CHARACTERS, MAX_DOCUMENTS, Service
from .uploads import MAX_FILE_BYTES, TOO_LARGE, read_upload
from .views import show

# The browser itself refuses any other host, and any script that is not one of our files.
_POLICY = {"Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'"}
# These store files, serve them and fetch addresses. The demo does none of that.
_CLOSED = "upload", "deep_link", "process_recording", "file={rest:path}", "file/{rest:path}", "proxy={rest:path}"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def build_routes(service: Service, api: Api) -> list[BaseRoute]:
    router = APIRouter()
    limits = {"characters": MAX_CHARACTERS, "files": MAX_DOCUMENTS, "bytes": MAX_FILE_BYTES, "tooLarge": TOO_LARGE}
    languages = sorted((language.name, code) for code, language in LANGUAGES.items())
    setup = {"examples": load_examples(), "limits": limits}
    page_html = render("page.html", service=service, formats=FORMATS, languages=languages, setup=setup)
    paths = (path for path in Path(__file__).with_name("static").iterdir() if path.suffix in _TYPES)
    assets = {path.name: path.read_text("utf-8") for path in paths} | {"highlight.css": STYLE}

    @router.get("/")
    def page(view: str = "") -> Response:
        """`?view=api` is where Gradio's users look for the API."""
        return RedirectResponse("api") if view == "api" else HTMLResponse(page_html, headers=_POLICY)

    @router.get("/api")
    def api_page() -> Response:
        return HTMLResponse(render("api.html", service=service, parameters=PARAMETERS, limits=limits), headers=_POLICY)

    router.post("/api/summarize")(api.post)

    @router.post("/page/read")
    async def read(request: Request) -> dict[str, Any]:
        """The file's name comes in a header, since a proxy may log an address."""
        return await to_thread.run_sync(
            read_upload, unquote(request.headers.get("file-name", "")), await request.body()
        )

    @router.post("/page/show")
    def view(form: Form, request: Request) -> dict[str, str]:
        is_gone = partial(from_thread.run, request.is_disconnected)
        return show(service, form, lambda: not is_gone())

    @router.get("/static/{name}")
    def static(name: str) -> Response:
        """Without a date, a browser keeps no old script after an upgrade."""
        if name not in assets:
            raise HTTPException(404)
        return Response(assets[name], media_type=_TYPES[Path(name).suffix])

    closed = [Route(f"/gradio_api/{path}", _refuse, methods=["GET", "POST"]) for path in _CLOSED]
    return [*router.routes, *closed]


def _refuse(request: Request) -> Response:
    raise HTTPException(404, "The demo stores, serves and fetches no files.")
