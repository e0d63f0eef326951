import hashlib
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from aphash import InputError
from aphash.pipeline.download import fetch_archive

CONTENT = np.random.default_rng(0).bytes(400_000)


def archive():
    buffer, member = io.BytesIO(), tarfile.TarInfo("set/images/1.jpg")
    member.size = len(CONTENT)
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        tar.addfile(member, io.BytesIO(CONTENT))
    return buffer.getvalue()


ARCHIVE = archive()
EXPECTED = {"size": len(ARCHIVE), "sha256": hashlib.sha256(ARCHIVE).hexdigest()}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        asked = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        self.server.starts.append(asked)
        body = ARCHIVE[asked if self.server.ranges else 0 :]
        self.send_response(206 if self.server.ranges else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: self.server.cut])


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.starts, server.ranges, server.cut = [], True, None
        server.url = f"http://127.0.0.1:{server.server_port}/set.tar.gz"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_download_resumes(server, tmp_path, ranges):
    server.ranges, server.cut = ranges, 200_000
    with pytest.raises(InputError, match="again to resume"):
        fetch_archive(server.url, tmp_path / "set", **EXPECTED)
    assert not (tmp_path / "set").exists()
    server.cut = None
    fetch_archive(server.url, tmp_path / "set", **EXPECTED)
    assert server.starts[1] > 100_000
    assert (tmp_path / "set/set/images/1.jpg").read_bytes() == CONTENT
    assert [path.name for path in tmp_path.iterdir()] == ["set"]
    with pytest.raises(InputError, match="exists already"):
        fetch_archive(server.url, tmp_path / "set", **EXPECTED)


def test_a_wrong_checksum_leaves_nothing(server, tmp_path):
    with pytest.raises(InputError, match="checksum"):
        fetch_archive(server.url, tmp_path / "set", **EXPECTED | {"sha256": "0"})
    assert not list(tmp_path.iterdir())
