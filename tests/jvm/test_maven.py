"""The build's downloads, against a loopback server."""

import hashlib
import importlib.util
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import trustme

spec = importlib.util.spec_from_file_location("maven", Path(__file__).parents[2] / "java" / "maven.py")
maven = importlib.util.module_from_spec(spec)
spec.loader.exec_module(maven)
JAR = b"the whole jar"
SHA256 = hashlib.sha256(JAR).hexdigest()
AUTHORITY = trustme.CA()


@pytest.fixture
def answers(monkeypatch, request):
    """The statuses and bodies that the repository gives, in turn."""
    queue, scheme = [], getattr(request, "param", "http")

    class Repository(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = queue.pop(0) if self.path == "/a/b/c/1/c-1.jar" else (404, b"")
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Repository) as server:
        if scheme == "https":
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            AUTHORITY.issue_cert("127.0.0.1").configure_cert(tls)
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("LRML_MAVEN_URL", f"{scheme}://127.0.0.1:{server.server_port}/")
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


@pytest.mark.parametrize("answers", ["https"], indirect=True)
@pytest.mark.parametrize("knows", ["certifi", "system"])
def test_an_authority_that_certifi_or_the_system_knows_is_trusted(answers, knows, tmp_path, monkeypatch):
    monkeypatch.setattr(maven, "ATTEMPTS", 1)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path / "none"))
    answers += [(200, JAR)]
    with pytest.raises(maven.BuildError, match="CERTIFICATE_VERIFY_FAILED"):
        maven.fetch("a.b:c:1", SHA256, tmp_path)
    AUTHORITY.cert_pem.write_to_path(pem := str(tmp_path / "authority.pem"))
    if knows == "certifi":
        monkeypatch.setattr(maven.certifi, "where", lambda: pem)
    else:
        monkeypatch.setenv("SSL_CERT_FILE", pem)
    assert maven.fetch("a.b:c:1", SHA256, tmp_path).read_bytes() == JAR
