"""The build's downloads, against a loopback server."""

import hashlib
import importlib.util
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

spec = importlib.util.spec_from_file_location("maven", Path(__file__).parents[2] / "java" / "maven.py")
maven = importlib.util.module_from_spec(spec)
spec.loader.exec_module(maven)
JAR = b"the whole jar"
SHA256 = hashlib.sha256(JAR).hexdigest()


@pytest.fixture
def answers(monkeypatch):
    """The statuses and bodies that the repository gives, in turn."""
    queue = []

    class Repository(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = queue.pop(0) if self.path == "/a/b/c/1/c-1.jar" else (404, b"")
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Repository) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("LRML_MAVEN_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield queue
        server.shutdown()


@pytest.mark.slow
def test_a_damaged_jar_is_fetched_again_until_it_is_whole(answers, tmp_path):
    (tmp_path / "c-1.jar").write_bytes(JAR[:3])
    answers += [(503, b""), (200, JAR[:5]), (200, JAR)]
    assert maven.fetch("a.b:c:1", SHA256, tmp_path).read_bytes() == JAR
    assert not answers
    assert maven.fetch("a.b:c:1", SHA256, tmp_path).read_bytes() == JAR


@pytest.mark.slow
def test_a_failing_repository_gets_one_sentence(answers, tmp_path):
    answers += [(503, b"")] * maven.ATTEMPTS
    with pytest.raises(maven.BuildError, match=r"^Cannot fetch a.b:c:1 from .*Unavailable.*LRML_MAVEN_URL.*mirror\.$"):
        maven.fetch("a.b:c:1", SHA256, tmp_path)
    assert not list(tmp_path.iterdir())
