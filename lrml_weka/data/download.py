"""Fetch one file over HTTP, and say in plain words why that failed."""

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from lrml_weka.data import limits
from lrml_weka.errors import InputError

TIMEOUT_SECONDS = 20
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
        case requests.HTTPError(response=response) if response is not None:
            return f"the server answered {response.status_code}"
        case requests.exceptions.SSLError() if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return "TLS failed: the server's certificate is not trusted; REQUESTS_CA_BUNDLE can name your own authority"
        case requests.exceptions.SSLError():
            return "TLS failed: no secure connection could be set up"
        case requests.exceptions.ChunkedEncodingError():
            return "the connection broke off"
        case ValueError():
            return "not an http or https address"
    return "no connection"
