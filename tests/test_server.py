"""The real server on loopback, and its page in headless Chromium."""

import base64
import shutil
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import psutil
import pytest
import requests
from conftest import paint
from playwright.sync_api import expect, sync_playwright

from aphash import build_index

MARKUP = "<img src=x onerror=document.title='run'>"
GIVE = """([kind, data]) => {
    const files = new DataTransfer();
    files.items.add(new File([Uint8Array.from(atob(data), c => c.charCodeAt(0))], "a.jpg"));
    document.dispatchEvent(kind == "drop"
        ? new DragEvent(kind, {dataTransfer: files})
        : new ClipboardEvent(kind, {clipboardData: files}));
}"""


@pytest.fixture(scope="module")
def served(model, album, tmp_path_factory):
    photos = shutil.copytree(album, tmp_path_factory.mktemp("served") / "photos")
    paint(photos / MARKUP / "<b>&amp;.jpg", 30)
    build_index(model, photos, photos.with_name("index"))
    paint(photos / "private.jpg", 31)
    command = [sys.executable, "-m", "aphash", "serve", photos.with_name("index"), "--port", "0"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[1], photos, server
        finally:
            server.terminate()


def test_the_api_searches_by_upload_and_by_result(served):
    address, photos, _ = served
    query = photos / "test/red/6.jpg"
    answer = requests.post(f"{address}api/search?k=3", query.read_bytes()).json()
    assert len(answer["results"]) == 3 and answer["results"][0]["path"] == str(query)
    assert max(map(max, answer["attention"])) == 1
    assert requests.get(f"{address}api/search/{answer['results'][0]['id']}?k=3").json() == answer
    refused = requests.post(f"{address}api/search", b"no image")
    assert refused.status_code == 400 and "not an image" in refused.json()["detail"]


def test_it_is_on_loopback_and_serves_only_indexed_photos(served):
    address, _, server = served
    assert {c.laddr.ip for c in server.net_connections() if c.status == "LISTEN"} == {"127.0.0.1"}
    assert requests.get(f"{address}api/thumbnail/24").headers["content-type"] == "image/jpeg"
    for path in ("api/thumbnail/25", "api/thumbnail/-1", "private.jpg", "..%2Fserver.py"):
        assert requests.get(address + path).status_code == 404
    assert requests.get(address, headers={"Host": "elsewhere.invalid"}).status_code == 400


def test_an_oversized_upload_is_refused(served):
    address = served[0]
    with socket.create_connection(("127.0.0.1", urlsplit(address).port)) as connection:
        connection.sendall(b"POST /api/search HTTP/1.1\r\nHost: localhost\r\n")
        connection.sendall(b"Content-Length: 100000001\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 413"
    undeclared = (bytes(10**6) for _ in range(101))
    assert requests.post(f"{address}api/search", undeclared).status_code == 413


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_the_page(served):
    address, photos, _ = served
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address)
        first = page.locator("#results li").first

        page.set_input_files("#file", photos / MARKUP / "<b>&amp;.jpg")
        expect(first.locator("strong")).to_have_text(MARKUP)
        expect(first.locator(".name")).to_have_text("<b>&amp;.jpg")
        expect(page.locator("#looked canvas")).to_be_visible()
        expect(first.locator("img")).to_have_js_property("naturalWidth", 120)
        assert page.title() == "aphash"

        for kind, label in (("drop", "blue"), ("paste", "red")):
            data = base64.b64encode((photos / f"test/{label}/6.jpg").read_bytes()).decode()
            page.evaluate(GIVE, [kind, data])
            expect(first.locator("strong")).to_have_text(label)

        other = page.locator("#results button").nth(12)
        title = other.get_attribute("title")
        other.click()
        expect(first.locator("button")).to_have_attribute("title", title)

        page.evaluate(GIVE, ["drop", "AAAA"])
        expect(page.locator("#status")).to_contain_text("not an image")
