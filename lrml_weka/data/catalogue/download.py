"""Fetch one file over HTTP, and say in plain words why that failed."""

import os
import re

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from lrml_weka.data import limits
from lrml_weka.errors import InputError

TIMEOUT_SECONDS = 20
#: Their values are never shown, since a proxy's address can hold a password.
_PROXY_SETTINGS = "check HTTPS_PROXY and HTTP_PROXY, or name the server in NO_PROXY"
#: A busy server is asked again after 0, 1 and 2 seconds. One that cannot be reached is not.
RETRY = Retry(
    status=3,
    connect=0,
    read=0,
    other=0,
    status_forcelist=(429, 500, 502, 503, 504),
    backoff_factor=0.5,
    respect_retry_after_header=False,
    raise_on_status=False,
)


def download(address: str) -> bytes:
    content = bytearray()
    try:
        with requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=RETRY))
            response = session.get(address, timeout=TIMEOUT_SECONDS, stream=True)
            response.raise_for_status()
            for chunk in response.iter_content(2**16):
                content += chunk
                if len(content) > limits.MAX_FILE_BYTES:
                    break
    except (OSError, ValueError) as error:
        raise InputError(_failure(error)) from error
    limits.check_file_size(len(content))
    return bytes(content)


def _failure(error: Exception) -> str:
    match error:
        case requests.HTTPError(response=response) if response is not None and response.status_code == 407:
            return f"the proxy answered 407; {_PROXY_SETTINGS}"
        case requests.HTTPError(response=response) if response is not None:
            return f"the server answered {response.status_code}"
        case requests.exceptions.ProxyError():
            answer = re.search(r"Tunnel connection failed: ([0-9]{3})", str(error))
            fault = f"answered {answer[1]}" if answer else "cannot be reached"
            return f"the proxy {fault}; {_PROXY_SETTINGS}"
        case OSError() if "TLS CA certificate bundle" in str(error):
            return f"{_bundle_setting()}, which does not exist"
        case requests.exceptions.SSLError() if re.search(r"NO_CERTIFICATE_OR_CRL_FOUND|PEM lib|Errno 13", str(error)):
            return f"{_bundle_setting()}, from which no certificate can be read"
        case requests.exceptions.SSLError() if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return "TLS failed: the server's certificate is not trusted; REQUESTS_CA_BUNDLE can name your own authority"
        case requests.exceptions.SSLError():
            return "TLS failed: no secure connection could be set up"
        case requests.exceptions.ChunkedEncodingError():
            return "the connection broke off"
        case ValueError() if re.search("proxy|socks", f"{type(error).__name__} {error}", re.IGNORECASE):
            return f"the proxy's address cannot be used; {_PROXY_SETTINGS}"
        case ValueError():
            return "not an http or https address"
    return "no connection"


def _bundle_setting() -> str:
    name = next((name for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE") if os.environ.get(name)), None)
    return f"{name} names {os.environ[name]!r}" if name else "certifi names a file of certificates"
