"""Why a download failed. Every address here is a socket of the test's own."""

import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lrml_weka.data.catalogue.download import download
from lrml_weka.errors import InputError


@pytest.fixture(autouse=True)
def without_settings(monkeypatch):
    for name in [name for name in os.environ if name.upper().endswith(("_PROXY", "_CA_BUNDLE"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def server():
    """It serves `/file`, and as a proxy it asks for a password."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/file" else 407)
            self.end_headers()
            self.wfile.write(b"content")

        do_CONNECT = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{running.server_port}"
        running.shutdown()


@pytest.fixture
def deaf():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_is_named_without_its_password(scheme, server, deaf, monkeypatch):
    causes = {f"http://me:secret@{deaf}": "cannot be reached", f"http://me:secret@{server}": "answered 407"}
    for proxy, cause in (causes | {f"gopher://me:secret@{deaf}": "address cannot be used"}).items():
        monkeypatch.setenv(f"{scheme.upper()}_PROXY", proxy)
        with pytest.raises(InputError, match=f"^the proxy.* {cause}; .*{scheme.upper()}_PROXY.*NO_PROXY") as caught:
            download(f"{scheme}://{server}/file")
        assert "secret" not in str(caught.value)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert download(f"http://{server}/file") == b"content"


@pytest.mark.parametrize("setting", ["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])
def test_a_wrong_file_of_certificates_is_named(setting, server, tmp_path, monkeypatch):
    monkeypatch.setenv(setting, str(path := tmp_path / "ca.pem"))
    with pytest.raises(InputError, match=rf"^{setting} names '.*ca\.pem', which does not exist"):
        download(f"https://{server}/file")
    path.write_text("no certificate")
    with pytest.raises(InputError, match=rf"^{setting} names '.*ca\.pem', from which no certificate can be read"):
        download(f"https://{server}/file")


def test_a_server_that_does_not_listen_is_no_connection(deaf):
    with pytest.raises(InputError, match=r"^no connection$"):
        download(f"http://{deaf}/file")
