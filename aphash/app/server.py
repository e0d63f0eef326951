"""`aphash serve`: the page and its JSON API, on loopback."""

import asyncio
import base64
import io
import json
import os
import socket
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Annotated

import uvicorn
from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.staticfiles import StaticFiles
from PIL import Image

from aphash.app.searching import PhotoIndex
from aphash.data.images import load_image
from aphash.errors import InputError

UPLOAD_LIMIT = 100 * 10**6  # bytes; a 200-megapixel JPEG takes about half
THUMBNAIL = 320
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",  # other sites may not embed the thumbnails
    "Cache-Control": "no-store",  # an id names another photo once the index is updated
    "X-Content-Type-Options": "nosniff",
}
Count = Annotated[int, Query(ge=1, le=1000)]


def _jpeg(image: Image.Image) -> bytes:
    image.thumbnail((THUMBNAIL, THUMBNAIL))
    image.save(buffer := io.BytesIO(), "JPEG", quality=85)
    return buffer.getvalue()


def _json(content: object, status: int = 200) -> Response:
    # FastAPI's own encoder fails on a file name that is not valid Unicode.
    return Response(json.dumps(content), status, media_type="application/json")


async def _upload(request: Request) -> IO[bytes]:
    too_large = HTTPException(413, f"the upload is over the limit of {UPLOAD_LIMIT // 10**6} MB")
    if int(request.headers.get("content-length", 0)) > UPLOAD_LIMIT:
        raise too_large
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "send the image itself as the body: curl --data-binary @photo.jpg")
    body = io.BytesIO()
    async for chunk in request.stream():
        body.write(chunk)
        if body.tell() > UPLOAD_LIMIT:
            raise too_large
    return body


def create_app(path: Path) -> FastAPI:
    app = FastAPI(openapi_url=None)
    # Against a site that points its own name at 127.0.0.1 to read the photos.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    # All torch work on one thread: each other one would start workers that compete for the cores.
    searcher = ThreadPoolExecutor(1)
    index = searcher.submit(PhotoIndex, path).result()
    searcher.submit(index.search, Image.new("RGB", (64, 64))).result()

    def indexed(photo: int) -> Path:
        if not 0 <= photo < len(index):
            raise HTTPException(404, f"the index has no photo {photo}")
        return index.path(photo)

    def answer(source: Path | IO[bytes], k: int) -> Response:
        image = index.load(source)
        matches, attention = index.search_and_explain(image, k)
        preview = f"data:image/jpeg;base64,{base64.b64encode(_jpeg(image)).decode()}"
        scaled = (attention / attention.max(initial=1e-12)).astype(float).round(3).tolist()
        results = [match.as_json() for match in matches]
        return _json({"results": results, "attention": scaled, "preview": preview})

    @app.middleware("http")
    async def protect(
        request: Request, go_on: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        response = await go_on(request)
        response.headers.update(HEADERS)
        return response

    @app.exception_handler(InputError)
    def refuse(_request: Request, error: InputError) -> Response:
        return _json({"detail": str(error)}, 400)

    @app.get("/api/index")
    def describe() -> Response:
        return _json({"photos": len(index), "bits": index.viewer.bits, "limit": UPLOAD_LIMIT})

    @app.post("/api/search")
    async def search_by_upload(request: Request, k: Count = 10) -> Response:
        return await asyncio.wrap_future(searcher.submit(answer, await _upload(request), k))

    @app.get("/api/search/{photo}")
    async def search_by_indexed(photo: int, k: Count = 10) -> Response:
        return await asyncio.wrap_future(searcher.submit(answer, indexed(photo), k))

    @app.get("/api/thumbnail/{photo}")
    def show(photo: int) -> Response:
        return Response(
            _jpeg(load_image(indexed(photo), at_least=THUMBNAIL)), media_type="image/jpeg"
        )

    app.mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True))
    return app


def serve(index: Path, port: int) -> None:
    app = create_app(index)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(
            f"port {port}: {os.strerror(error.errno or 0)}; try another --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
    print(f"Open http://127.0.0.1:{listener.getsockname()[1]}/ (Ctrl-C stops it)", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
